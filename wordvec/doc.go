// Package wordvec holds word vectors: how they are looked up, read and written.
// Package models trains them, and package wordscore scores them.
//
// [Load] reads the files of word2vec, GloVe, fastText and NumPy, and can keep
// only the words that a task needs. [Save] writes files that those tools open,
// and puts what their formats cannot hold in side files.
package wordvec
