package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
)

// origin says how to read a task again.
func origin(name, digest string, options datasets.Options, columns *datasets.Columns) records.TaskOrigin {
	o := records.TaskOrigin{Digest: digest, MaxTexts: options.MaxTexts, Strip: options.Strip}
	if columns == nil {
		o.BuiltIn = name
		return o
	}
	o.Path, o.Columns = name, map[string]string{}
	for key, field := range columnsByKey(columns) {
		if *field != "" {
			o.Columns[key] = *field
		}
	}
	return o
}

// Reread reads a task of a stored run again, since the run holds none of its
// texts. It refuses a task that has changed. A path that is not "" takes the
// place of the one that the run read, and so does a test file.
func Reread(ctx context.Context, store datasets.Store, run *records.Manifest, t records.Task, path, testFile string) (*datasets.Task, error) {
	o := t.Origin
	if o.Digest == "" { // the first release listed only names and digests
		i := slices.IndexFunc(run.Data, func(d records.Dataset) bool { return d.Name == t.Name && d.Kind == taskData })
		if i < 0 {
			return nil, fmt.Errorf("the run does not say where %s came from; repeat it", t.Name)
		}
		o = records.TaskOrigin{Digest: run.Data[i].Digest, Path: t.Name}
		if datasets.IsBuiltIn(t.Name) {
			o.BuiltIn = t.Name
		}
	}
	if o.BuiltIn != "" && path == "" {
		item, err := store.Describe(o.BuiltIn)
		if err != nil {
			return nil, err
		}
		if item.Digest != o.Digest {
			return nil, fmt.Errorf("the built-in %s is not the one that the run scored; repeat the run", o.BuiltIn)
		}
		return store.Task(ctx, o.BuiltIn, datasets.Options{Strip: o.Strip, MaxTexts: o.MaxTexts})
	}

	var columns datasets.Columns
	for key, field := range columnsByKey(&columns) {
		*field = o.Columns[key]
	}
	columns.TestFile = cmp.Or(testFile, columns.TestFile)
	path = cmp.Or(path, o.Path)
	own, err := kind.ReadTask(path, columns)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; a run holds no texts, so work in the folder where it was made, or give the task's --file", err)
	} else if err != nil {
		return nil, err
	}
	if own, err = own.Capped(o.MaxTexts); err != nil {
		return nil, err
	}
	if own.Digest() != o.Digest {
		return nil, fmt.Errorf("%s has changed since the run, so its texts would not match the scores; repeat the run", path)
	}
	return own, nil
}
