// Package logreg is one-vs-rest logistic regression, with its settings chosen
// by cross-validation. For each class it minimises
//
//	½‖w‖² + C·Σᵢ ln(1 + exp(−yᵢ·(w·xᵢ + b)))
//
// until the gradient's largest entry, over C·n, is below a tolerance. Two
// classes share one such problem.
//
// All folds of several classes advance together, so that a pass over the
// features is a matrix product. Each takes L-BFGS steps, preconditioned by its
// class's Hessian, and starts from its solution at the C before.
//
// Sparse features have a solver of their own, whose vectors are as long as the
// texts are many, however many features there are. [FitMultinomial] is the
// softmax classifier that MTEB uses.
package logreg
