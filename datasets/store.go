package datasets

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets/store"
	"sentbench/internal/atomicfile"
)

// digestInName is how many digits of its digest name a corpus that is made here.
const digestInName = 16

// Store gets built-in items by name: from its Mirror, else from its Cache, else
// by download. [store.Store] describes the fields.
type Store store.Store

// files returns the store of the files that items are made from.
func (s Store) files() store.Store { return store.Store(s) }

// Options are the choices in reading a built-in task. They are not part of its digest.
type Options struct {
	Strip    bool `json:"strip,omitempty"`     // 20news without headers, footers and quotes
	MaxTexts int  `json:"max_texts,omitempty"` // see [Task.Capped]
}

// resolve finds an entry and its files.
func (s Store) resolve(name string, kinds ...Kind) (entry, []store.File, error) {
	e, err := find(name, kinds...)
	if err != nil {
		return e, nil, err
	}
	files, err := s.files().Files(e.files...)
	if e.needsOneFile() && slices.ContainsFunc(files, func(f store.File) bool { return f.Replaced }) {
		files = slices.DeleteFunc(files, func(f store.File) bool { return !f.Replaced })
	}
	return e, files, err
}

func (e entry) needsOneFile() bool { return e.Kind == Vectors || e.Kind == Corpus && e.texts == nil }

// Describe is [Lookup] with the item's Digest. It reads no file of data. The
// credit of a downloaded Wikipedia dump gives its date.
func (s Store) Describe(name string, kinds ...Kind) (Item, error) {
	e, files, err := s.resolve(name, kinds...)
	if err != nil {
		return Item{}, err
	}
	if e.Generated {
		e.Digest = generatedDigest(e)
		return e.Item, nil
	}
	if tokens := files[0].Tokens; tokens > 0 {
		e.Tokens = min(tokens, cmp.Or(e.MaxTokens, tokens))
		e.Words = int(min(int64(e.Words), tokens))
	}
	if files[0].Digest == "" {
		if date := s.files().Find(files, true, 0).Date; date != "" {
			e.Credit += ", dump of " + date
		}
	}
	if e.members == nil && !slices.ContainsFunc(files, func(f store.File) bool { return f.Digest != files[0].Digest }) {
		e.Digest = files[0].Digest
		return e.Item, nil
	}
	sum := sha256.New()
	for _, f := range files {
		fmt.Fprintf(sum, "%s  %s\n", f.Digest, path.Join(f.Path, e.members[f.Path]))
	}
	e.Digest = hex.EncodeToString(sum.Sum(nil))
	return e.Item, nil
}

// Task reads a built-in task by its full name.
func (s Store) Task(ctx context.Context, name string, o Options) (*Task, error) {
	e, err := find(name, taskKinds()...)
	if err != nil {
		return nil, err
	}
	t, err := e.task(ctx, s, o)
	if err != nil {
		return nil, err
	}
	t.Name, t.Kind = e.Name, e.Kind
	if err := t.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t.Capped(o.MaxTexts)
}

// Frequencies reads a built-in frequency list.
func (s Store) Frequencies(ctx context.Context, name string) (Frequencies, error) {
	e, err := find(name, FrequencyList)
	if err != nil {
		return nil, err
	}
	return e.frequencies(ctx, s)
}

// Vectors returns the path of a checked vector file. It may name a member of a
// zip file, as in "glove.6B.zip/glove.6B.50d.txt".
func (s Store) Vectors(ctx context.Context, name string) (string, error) {
	return s.path(ctx, name, Vectors)
}

// Corpus returns the path of a checked corpus.
func (s Store) Corpus(ctx context.Context, name string) (string, error) {
	return s.path(ctx, name, Corpus)
}

func (s Store) path(ctx context.Context, name string, kind Kind) (string, error) {
	e, files, err := s.resolve(name, kind)
	if err != nil {
		return "", err
	}
	if e.texts != nil {
		return s.writeCorpus(ctx, e)
	}
	found, f, err := s.files().Locate(ctx, files)
	if err != nil {
		return "", err
	}
	return filepath.Join(found, e.members[f.Path]), nil
}

// writeCorpus makes a corpus afresh each time, which costs little and leaves
// nothing to go stale. The file is named by its bytes, so two versions of
// sentbench that share a cache cannot give each other a different corpus.
func (s Store) writeCorpus(ctx context.Context, e entry) (string, error) {
	if s.Cache == "" {
		return "", fmt.Errorf("there is no cache folder to keep the corpus %s in", e.Name)
	}
	texts, err := e.texts(ctx, s)
	if err != nil {
		return "", err
	}
	corpus := &Task{Texts: texts}
	sum := sha256.New()
	if err := corpus.WriteTexts(sum); err != nil {
		return "", err
	}
	target := filepath.Join(s.Cache, "data", e.Name, hex.EncodeToString(sum.Sum(nil))[:digestInName]+".txt")
	return target, atomicfile.WriteUnsynced(target, corpus.WriteTexts)
}

// Fetch makes sure that an item is on this machine and sound, downloading what is not.
func (s Store) Fetch(ctx context.Context, name string) error {
	e, err := find(name)
	switch {
	case err != nil:
	case e.Kind.IsTask():
		_, err = s.Task(ctx, name, Options{})
	case e.Kind == FrequencyList:
		_, err = s.Frequencies(ctx, name)
	case e.texts != nil:
		_, err = e.texts(ctx, s)
	default:
		_, err = s.path(ctx, name, e.Kind)
	}
	return err
}

// Verify is [Store.Fetch] without downloads.
func (s Store) Verify(ctx context.Context, name string) error {
	s.CheckOnly = true
	return s.Fetch(ctx, name)
}

// Find says where an item is, without reading or downloading it.
func (s Store) Find(name string) (store.Holding, error) {
	e, files, err := s.resolve(name)
	if err != nil || len(files) == 0 {
		return store.Holding{Place: store.Generated}, err
	}
	guessedBytes := e.bytesPerToken * cmp.Or(files[0].Tokens, e.Tokens)
	return s.files().Find(files, e.needsOneFile(), guessedBytes), nil
}

// Available fails if an item is neither on this machine nor to be had by download. It reads no data.
func (s Store) Available(name string) error {
	e, files, err := s.resolve(name)
	if err != nil {
		return err
	}
	return s.files().Available(files, e.needsOneFile())
}

// Downloads lists the files in the cache that sentbench made and can make
// again: downloads, whole or partial, and corpora that it wrote. Set
// compareBytes before removing them, as for [store.Store.Downloads].
func (s Store) Downloads(ctx context.Context, compareBytes bool) ([]string, error) {
	paths, err := s.files().Downloads(ctx, compareBytes)
	if err != nil || s.Cache == "" {
		return nil, err
	}
	root := filepath.Join(s.Cache, "data")
	for _, e := range entries() {
		if e.texts == nil {
			continue
		}
		written, err := fs.Glob(os.DirFS(root), e.Name+"/"+strings.Repeat("[0-9a-f]", digestInName)+".txt")
		if err != nil {
			return nil, err
		}
		for _, name := range written {
			paths = append(paths, filepath.Join(root, name))
		}
	}
	slices.Sort(paths)
	return paths, nil
}
