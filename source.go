// Package sentbench holds the project's own source, from which the step cache
// takes the version of the code behind each result. The Go API is in the
// folders below: start with wordvec, sentvec and stats.
package sentbench

import "embed"

// Source holds the packages that a cached step can reach, and the data that
// they embed. No pattern may match a folder or a kind of data file, or users'
// own files would end up in the binary. The reports are not here, so each new
// build draws them again.
//
//go:embed configs/*/*.go datasets/*.go datasets/*/*.go experiments/*/*.go experiments/*/*/*.go harness/*/*.go internal/*/*.go
//go:embed sentvec/*.go sentvec/*/*.go stats/*.go stats/*/*.go wordvec/*.go wordvec/*/*.go wordvec/*/*/*.go
//go:embed internal/kernel/*.s
//go:embed datasets/store/catalogue.yaml
var Source embed.FS
