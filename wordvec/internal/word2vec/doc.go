// Package word2vec trains skip-gram and CBoW vectors with negative sampling, on
// many cores and with the same bytes on any number of them.
//
// For a hidden vector h, each of its n target words t and noise words u, it ascends
//
//	Σₜ ln s(h·h′ₜ) + n·k·E[ln s(−h·h′ᵤ)]
//
// In skip-gram, h is a word's input vector and the targets are its context. In
// CBoW, h is the mean of the context's input vectors and the target is the word.
//
// The text is cut up by the data alone:
//
//   - A run is a few neighbouring positions, with the context words of their
//     windows. One small matrix product serves them all.
//   - A group is some runs from unrelated parts of the corpus, whose rows fit a core's cache.
//   - A cohort is one position from each of a group's runs. Each takes
//     the others' words, reweighted, as its noise words, so noise costs no further
//     memory traffic. A word is then pulled by its context and pushed as noise in
//     the same step. The two nearly cancel along the vectors' common direction,
//     which keeps that direction as long as word2vec makes it.
//   - A batch is the groups whose gradients are all found from the same weights.
//     Each word's gradients are added in a fixed order, with a step that is
//     shortened where their sum would move its scores too far.
//
// The columns are cut into two lanes, and a score is the sum of the lanes' parts.
// Two cores take a lane each, since passing rows between cores can cost as much as
// training on them. More cores share out the groups. The arithmetic is the same.
package word2vec
