// Package sentbench holds the project's own source, from which the step cache
// takes the version of the code behind each result. The Go API is in the
// folders below: start with wordvec, sentvec and stats.
package sentbench

import (
	"embed"
	"runtime"
	"strings"
)

// Source holds every package that a cached step can reach.
//
//go:embed go.mod source.go cmd/sentbench/cli configs datasets experiments harness internal reports sentvec stats wordvec
var Source embed.FS

// SourceRoot returns what runtime.Caller puts before a path in Source.
func SourceRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return strings.TrimSuffix(file, "source.go")
}
