// Package sentvec turns texts into vectors, given a vector for each word.
//
// [Parse] checks a method's name and settings, such as "sif+pcr". [NewBags]
// looks tokenised texts up in word vectors. [Method.Fit] learns what the method
// needs from training texts, and the resulting [Fitted] encodes any texts, or
// is saved for later. [Embed] does both for many methods at once, and shares
// the work of a sweep over λ.
//
// Every encoder keeps these promises. A text with no known word is the zero
// vector. A text's vector depends on neither the order of its words, the texts
// around it, the number of cores, nor which unused words the word vectors hold.
// Only [Native] heeds order, where a model's library cuts a long text short.
//
// An encoder is one file that calls [Register], and package sentvectest checks
// these promises.
//
// In formulas, hᵂ and h′ᵂ are a word's input and output vectors, S is a text's
// known tokens with repeats, and s is the logistic function.
package sentvec
