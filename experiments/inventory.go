package experiments

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets"
	"sentbench/experiments/steps/train"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/harness/study"
)

// taskData is the kind under which the manifest lists a task of any shape.
const taskData = "task"

// inventory is what all the studies of a run read and train.
type inventory struct {
	store datasets.Store
	cache *harness.Cache

	listed    []records.Dataset
	builtIn   map[string]datasets.Item
	unpinned  []string // built-in corpora that change upstream
	generated bool
	reading   []*step.Step // the steps that read it all
	trained   []*source
	models    []records.Model
	notes     []string
}

// data is a built-in item, or a user's file in its place.
type data struct {
	datasets.Item
	own       bool
	input     train.Data
	downloads map[string]int64 // for the step that reads it
}

// resolve tells a built-in name from a path.
func (inv *inventory) resolve(v study.Value, kinds ...datasets.Kind) (datasets.Reference, error) {
	ref, err := datasets.Resolve(v.Text, v.Path(), kinds...)
	if err != nil {
		return ref, v.Errorf("%w", err)
	}
	inv.note(ref.Note)
	return ref, nil
}

func (inv *inventory) note(text string) {
	if text != "" && !slices.Contains(inv.notes, text) {
		inv.notes = append(inv.notes, text)
	}
}

// find describes the data that a value names. files, which may be nil, lists
// every file that is read for a path.
func (inv *inventory) find(ctx context.Context, v study.Value, kind datasets.Kind, files func(path string) ([]string, error)) (data, error) {
	ref, err := inv.resolve(v, kind)
	if err != nil {
		return data{}, err
	}
	if ref.BuiltIn {
		return inv.builtInData(ctx, v.Text, string(kind))
	}
	var parts []string
	if files != nil {
		if parts, err = files(ref.Path); err != nil {
			return data{}, err
		}
	}
	return inv.ownData(ctx, ref.Path, kind, parts...)
}

// builtInData describes a built-in item, and lists it in the manifest under a kind.
func (inv *inventory) builtInData(ctx context.Context, name, kind string) (data, error) {
	item, err := inv.store.Describe(name)
	if err != nil {
		return data{}, err
	}
	holding, err := inv.store.Find(name)
	if err != nil {
		return data{}, err
	}
	d := data{
		Item: item, input: train.Data{BuiltIn: name, Digest: item.Digest, Store: inv.store},
		downloads: map[string]int64{strings.Join(holding.Files, " "): holding.DownloadBytes},
	}
	if item.Digest == "" {
		// It counts as a user's file would. Plan.Run fetches it, and then plans again.
		inv.unpinned = append(inv.unpinned, name)
		if holding.Path != "" {
			file, err := inv.cache.File(ctx, holding.Path)
			if err != nil {
				return data{}, err
			}
			d.input = train.Data{File: file}
			d.Digest = file.Digest
		}
	}
	inv.builtIn[name] = item
	inv.generated = inv.generated || item.Generated
	inv.list(d.Item, kind)
	return d, nil
}

// ownData describes a user's file or folder, and lists it in the manifest.
func (inv *inventory) ownData(ctx context.Context, path string, kind datasets.Kind, parts ...string) (data, error) {
	file, err := inv.cache.File(ctx, path, parts...)
	if err != nil {
		return data{}, err
	}
	d := data{Item: datasets.Item{Name: filepath.Base(path), Kind: kind, Digest: file.Digest}, own: true, input: train.Data{File: file}}
	inv.list(d.Item, string(kind))
	return d, nil
}

// unpackedBytes guesses how much text a user's file holds.
func (d data) unpackedBytes() int64 {
	file := d.input.File
	if slices.Contains([]string{".gz", ".zst", ".bz2", ".xz", ".zip", ".parquet", ".xlsx"}, strings.ToLower(filepath.Ext(file.Path))) {
		return 3 * file.Bytes
	}
	return file.Bytes
}

// list adds an item to the manifest. Files of one name and other content are numbered.
func (inv *inventory) list(item datasets.Item, kind string) {
	d := records.Dataset{Name: item.Name, Kind: kind, Digest: item.Digest, Credit: item.Credit, Terms: item.Terms}
	for n := 2; !slices.Contains(inv.listed, d); n++ {
		if !slices.ContainsFunc(inv.listed, func(other records.Dataset) bool { return other.Name == d.Name && other.Kind == d.Kind }) {
			inv.listed = append(inv.listed, d)
			return
		}
		d.Name = fmt.Sprintf("%s #%d", item.Name, n)
	}
}

// corpora lists the names of the corpora that the run trains on.
func (inv *inventory) corpora() []string {
	var names []string
	for _, d := range inv.listed {
		if d.Kind == string(datasets.Corpus) {
			names = append(names, d.Name)
		}
	}
	return names
}

// reads marks a step as one that reads data, and so runs before any training.
func (inv *inventory) reads(s *step.Step) *step.Step {
	inv.reading = append(inv.reading, s)
	return s
}

// describeModel adds a row to the table of models, once.
func (inv *inventory) describeModel(m records.Model) {
	if m.Loss != "" && !slices.Contains(inv.models, m) {
		inv.models = append(inv.models, m)
	}
}
