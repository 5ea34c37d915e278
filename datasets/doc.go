// Package datasets finds and reads the data that sentbench knows: its
// built-in tasks, corpora, word vectors and frequency lists by name.
// [Resolve] tells such a name from the path of a user's file.
//
// [Lookup], [Expand] and [Store.Describe] answer from the catalogue alone, so a
// study is validated and keyed before any data is read. A [Store] takes each
// file from a mirror, its cache or the network, and checks it whenever it is read.
package datasets
