// Package step is all that a cached computation sees of the engine, which is
// in package harness.
//
// A step's key is the hash of its job's type, the values of the job's fields
// and the code that the job's package imports. The job has no other way to
// receive settings or code, so equal keys mean equal results.
package step

import "context"

// Job is a struct of plain settings whose method computes files from them.
//
// Its fields must be exported, and made of booleans, numbers, strings, slices,
// arrays, maps, structs and pointers. Three kinds of field are special:
//
//   - A *[Step] is an input, which is computed first. It counts by its key.
//   - A [File] counts by its content.
//   - A field with the tag `step:"location"` does not count. It may only hold
//     or locate data that other fields pin, or name it in an error.
//
// A job may have two more methods:
//
//	Uses() []string
//	Needs(w *Work) (memory, disk int64, err error)
//
// Uses names the source files of the models and encoders that the job looks up
// in a registry. The files of the others then play no part in its key. Needs
// estimates the job's bytes from its finished inputs, so that a job that cannot
// fit is refused before it starts.
type Job interface {
	// Run writes the step's files. Its context carries the budget of cores.
	Run(ctx context.Context, w *Work) error
}

// Step is a job, with a name and estimates that are no part of its key.
type Step struct {
	Job Job

	Kind  string // such as "train"
	Label string // tells people which one, such as "skipgram on text8"

	Memory  int64   // estimated peak, in bytes
	Disk    int64   // estimated size of its files, in bytes
	Seconds float64 // estimated CPU time
	// Downloads is the size of each file, by name, that it has yet to fetch. Steps share them.
	Downloads map[string]int64
}

func (s *Step) String() string {
	if s.Label == "" {
		return s.Kind
	}
	return s.Kind + " " + s.Label
}

// Work is where a running job reads and writes.
type Work struct {
	// Dir starts empty, and becomes the step's entry if Run succeeds. It is
	// moved then, so no file may record its path.
	Dir string
	// Scratch keeps its files until the step succeeds, through errors and
	// crashes. It has no checksums: a checkpoint must carry its own. It starts
	// empty for a job that has a File, since that may have changed meanwhile.
	Scratch string
	// Input returns the read-only folder of a step that is in the job's fields.
	Input func(*Step) string
}

// File is a user's file or folder, as harness.Cache.File found it. If it has
// changed by the time that a job has read it, the job's result is thrown away.
type File struct {
	Path   string
	Digest string // of the content of all its parts
	Bytes  int64  // of all its parts

	Parts   []Part // the files on disk that are read for it
	Listing string // the digest of the names in it, if it is a folder
}

// Part is one file on disk, with its SHA-256.
type Part struct{ Path, Digest string }
