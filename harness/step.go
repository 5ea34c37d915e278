package harness

import (
	"context"
	"fmt"
)

// Step is a computation whose files depend on nothing but its Kind, Code,
// Settings and Inputs. The other fields are no part of its key.
type Step struct {
	Kind  string // such as "train"
	Label string // tells people which one, such as "skipgram on text8"

	// Code names the source files that compute the step, relative to the
	// repository or as runtime.Caller gives them. Whatever their declarations
	// use counts too, so the fewer they declare, the less an edit recomputes.
	// Code that is found through a registry must be named. With no files, or
	// files from another module, the whole executable counts.
	Code []string
	// Settings is canonical, and holds the digests of any outside files.
	Settings []byte
	Inputs   []*Step

	Memory  int64   // estimated peak, in bytes
	Disk    int64   // estimated size of its files, in bytes
	Seconds float64 // estimated CPU time
	// Downloads is the size of each file, by name, that it has yet to fetch. Steps share them.
	Downloads map[string]int64

	// Run writes the step's files. Its context carries the budget of cores and
	// a listener for progress.Report.
	Run func(ctx context.Context, w *Work) error
}

func (s *Step) String() string {
	if s.Label == "" {
		return s.Kind
	}
	return s.Kind + " " + s.Label
}

// Work is where a running step reads and writes.
type Work struct {
	// Dir starts empty, and becomes the step's entry if Run succeeds. It is
	// moved then, so no file may record its path.
	Dir string
	// Scratch keeps its files until the step succeeds, through errors and
	// crashes. It has no checksums: a checkpoint must carry its own.
	Scratch string

	inputs map[*Step]string
}

// Input returns the read-only folder of one of the step's Inputs.
func (w *Work) Input(step *Step) string {
	dir, ok := w.inputs[step]
	if !ok {
		panic(fmt.Sprintf("harness: %v is not among the step's inputs", step))
	}
	return dir
}
