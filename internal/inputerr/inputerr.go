// Package inputerr formats the errors that bad input causes: where it is, and
// what was probably meant.
package inputerr

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Error is a fault at a place in a file.
type Error struct {
	File string
	Line int // from 1; 0 when the fault is the whole file's
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// At formats a cause, as fmt.Errorf does, and places it in a file.
func At(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

const (
	mostListed  = 16
	longestName = 80
)

// Unknown says that name is no valid kind of thing, such as "method", and
// offers the nearest valid name.
func Unknown(kind, name string, valid []string) error {
	name = name[:min(len(name), longestName)]
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q; none is accepted here", kind, name)
	}
	choices := ""
	if len(valid) > 1 && len(valid) <= mostListed {
		choices = " (valid: " + strings.Join(valid, ", ") + ")"
	}
	return fmt.Errorf("unknown %s %q; did you mean %q?%s", kind, name, nearest(name, valid), choices)
}

func nearest(name string, valid []string) string {
	best, least := "", 0
	for i, candidate := range valid {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if i == 0 || distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// Range checks that a flag or a key lies between two bounds, both included.
func Range(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s: must be between %d and %d, not %d", name, least, most, value)
	}
	return nil
}
