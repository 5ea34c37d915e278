package experiments

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/harness/study"
	"sentbench/internal/inputerr"
	"sentbench/internal/parallel"
	"sentbench/internal/unpack"
)

// inventory is what all the studies of a run read.
type inventory struct {
	store datasets.Store
	cache *harness.Cache

	data      []records.Dataset
	builtIn   map[string]datasets.Item
	unpinned  []string // built-in corpora whose digest is that of the file at hand
	generated bool
	reading   []*harness.Step // the steps that read it all
	check     checkJob
	models    []records.Model
	notes     []string
}

// datum is a built-in item, or a user's file in its place.
type datum struct {
	datasets.Item
	path  string // "" if it is built in
	bytes int64  // of a user's file or folder

	downloads map[string]int64 // for a step that reads it
}

// describe looks up a built-in item and notes that the run uses it.
func (inv *inventory) describe(ctx context.Context, name string, kinds ...datasets.Kind) (datasets.Item, error) {
	if item, ok := inv.builtIn[name]; ok {
		return item, nil
	}
	item, err := inv.store.Describe(name, kinds...)
	if err != nil {
		return item, err
	}
	if item.Digest == "" {
		if item.Digest, err = inv.digestUnpinned(ctx, name); err != nil {
			return item, err
		}
	}
	inv.builtIn[name], inv.generated = item, inv.generated || item.Generated
	inv.list(item)
	return item, nil
}

// digestUnpinned takes the file as it is. The step that reads it checks it.
func (inv *inventory) digestUnpinned(ctx context.Context, name string) (string, error) {
	inv.unpinned = append(inv.unpinned, name)
	holding, err := inv.store.Find(name)
	if err != nil || holding.Path == "" {
		return "not downloaded yet", err
	}
	return inv.cache.FileDigest(ctx, holding.Path)
}

// errRefetched says that the plan was made for another file than the one that has arrived.
var errRefetched = errors.New("the file changed after the run was planned")

// corpusPath is the store's Corpus, but never gives a file that the plan's keys do not describe.
func (inv *inventory) corpusPath(ctx context.Context, name string) (string, error) {
	path, err := inv.store.Corpus(ctx, name)
	if err != nil || !slices.Contains(inv.unpinned, name) {
		return path, err
	}
	digest, err := inv.cache.FileDigest(ctx, path)
	if err == nil && digest != inv.builtIn[name].Digest {
		err = errRefetched
	}
	return path, err
}

// list adds an item to the manifest. Files of one name and other content are numbered.
func (inv *inventory) list(item datasets.Item) {
	d := records.Dataset{Name: item.Name, Kind: string(item.Kind), Digest: item.Digest, Credit: item.Credit, Terms: item.Terms}
	if item.Kind.IsTask() {
		d.Kind = "task"
	}
	for n := 2; !slices.Contains(inv.data, d); n++ {
		if !slices.ContainsFunc(inv.data, func(other records.Dataset) bool { return other.Name == d.Name && other.Kind == d.Kind }) {
			inv.data = append(inv.data, d)
			return
		}
		d.Name = fmt.Sprintf("%s #%d", item.Name, n)
	}
}

// find resolves the name of a built-in item, or else a path. files, which may
// be nil, lists every file that is read for a path.
func (inv *inventory) find(ctx context.Context, v study.Value, kind datasets.Kind, files func(path string) ([]string, error)) (datum, error) {
	names := datasets.Names(kind)
	if slices.Contains(names, v.Text) {
		item, err := inv.describe(ctx, v.Text, kind)
		if err != nil {
			return datum{}, err
		}
		holding, err := inv.store.Find(item.Name)
		return datum{Item: item, downloads: map[string]int64{strings.Join(holding.Files, " "): holding.DownloadBytes}}, err
	}
	path, err := existing(v, string(kind), names)
	if err != nil {
		return datum{}, err
	}
	paths := []string{path}
	if files != nil {
		if paths, err = files(path); err != nil {
			return datum{}, err
		}
	}
	return inv.own(ctx, path, kind, paths)
}

// own describes a user's data, which is read from the given files.
func (inv *inventory) own(ctx context.Context, path string, kind datasets.Kind, files []string) (datum, error) {
	d := datum{Item: datasets.Item{Name: filepath.Base(path), Kind: kind}, path: path}
	_, member := unpack.Split(path)
	digests, sizes := make([]string, len(files)), make([]int64, len(files))
	err := parallel.For(ctx, len(files), func(i int) error {
		file, _ := unpack.Split(files[i])
		info, err := os.Stat(file)
		if err == nil {
			sizes[i] = info.Size()
			digests[i], err = inv.cache.FileDigest(ctx, file)
		}
		return err
	})
	if err != nil {
		return d, err
	}
	for _, size := range sizes {
		d.bytes += size
	}
	if d.Digest = strings.Join(digests, " ") + member; len(digests) != 1 || member != "" {
		d.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(d.Digest)))
	}
	inv.list(d.Item)
	return d, nil
}

// existing returns a value as the path of something that exists. A bare word
// that names nothing is taken for a mistyped built-in name.
func existing(v study.Value, kind string, builtIn []string) (string, error) {
	path := v.Path()
	file, _ := unpack.Split(path)
	_, err := os.Stat(file)
	switch {
	case err == nil && v.Text != "":
		return path, nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", v.Errorf("%w", err)
	}
	group, _, _ := strings.Cut(v.Text, "/")
	if len(builtIn) > 0 && (!strings.ContainsAny(v.Text, `./\`) || slices.Contains(builtIn, group)) {
		return "", v.Errorf("%w", inputerr.Unknown(kind, v.Text, builtIn))
	}
	return "", v.Errorf("%s: no such file or folder", path)
}

// locator returns a way to the datum's file. fetch is the store's for its kind.
func (d datum) locator(fetch func(ctx context.Context, name string) (string, error)) locator {
	return func(ctx context.Context) (string, error) {
		if d.path != "" {
			return d.path, nil
		}
		return fetch(ctx, d.Name)
	}
}

// reads completes a step that reads data, and so runs before any training.
func (inv *inventory) reads(step harness.Step, j job) *harness.Step {
	complete := withJob(step, j)
	inv.reading = append(inv.reading, complete)
	return complete
}

// frequencies returns the step that reads a built-in list or a user's.
func (inv *inventory) frequencies(ctx context.Context, v study.Value) (*harness.Step, error) {
	d, err := inv.find(ctx, v, datasets.FrequencyList, nil)
	if err != nil {
		return nil, err
	}
	bytes := max(d.bytes, 16*int64(d.Words))
	return inv.reads(harness.Step{
		Kind: "frequencies", Label: d.Name, Code: []string{"experiments/task.go"},
		Memory: 15 * bytes, Disk: bytes, Seconds: 5e-8 * float64(bytes),
	}, frequenciesJob{Digest: d.Digest, store: inv.store, builtIn: d.Name, path: d.path}), nil
}

// describeModel adds a row to the table of models, once.
func (inv *inventory) describeModel(m records.Model) {
	if m.Loss != "" && !slices.Contains(inv.models, m) {
		inv.models = append(inv.models, m)
	}
}
