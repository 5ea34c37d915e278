package datasets

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

// Reference is what a name stands for: built-in data, or a user's file or folder.
type Reference struct {
	BuiltIn bool
	Path    string // of a user's data
	Note    string // for the user, if the built-in name hides a file
}

// Resolve decides what a name means, by one rule for every command and study. A
// built-in name of one of the kinds always means the built-in data, so that
// results do not depend on the working folder; "./name" means the file. path is
// where the name points as a file, and may lead into a zip archive.
func Resolve(name, path string, kinds ...Kind) (Reference, error) {
	builtIn, wanted := Names(kinds...), describeKinds(kinds)
	if slices.ContainsFunc(kinds, Kind.IsTask) {
		builtIn = append(TaskNames(), builtIn...)
	}
	file, _ := unpack.Split(path)
	info, err := os.Stat(file)
	group, _, _ := strings.Cut(name, "/")
	switch {
	case slices.Contains(builtIn, name) && err == nil && info.Mode().IsRegular():
		return Reference{BuiltIn: true, Note: fmt.Sprintf("%s means the built-in %s; for your file of that name, write ./%[1]s", name, wanted)}, nil
	case slices.Contains(builtIn, name):
		return Reference{BuiltIn: true}, nil
	case err == nil && name != "":
		return Reference{Path: path}, nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Reference{}, err
	case len(builtIn) > 0 && (!strings.ContainsAny(name, `./\`) || slices.Contains(builtIn, group)):
		// A bare word that names nothing is taken for a mistyped built-in name.
		return Reference{}, inputerr.Unknown(wanted, name, slices.Compact(slices.Sorted(slices.Values(builtIn))))
	}
	return Reference{}, fmt.Errorf("%s: no such file or folder", path)
}

// describeKinds names what was asked for, in a message.
func describeKinds(kinds []Kind) string {
	switch {
	case len(kinds) == 0:
		return "data set"
	case kinds[0].IsTask():
		return "task"
	}
	return string(kinds[0])
}
