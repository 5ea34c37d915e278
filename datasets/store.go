package datasets

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"sentbench/internal/atomicfile"
)

// Store gets built-in items: from the mirror, else from the cache, else by
// download. Any number of goroutines and processes may share its folders.
type Store struct {
	Mirror string // a read-only folder; may be ""
	Cache  string // downloads go in its folder "data"

	// Offline keeps downloads to addresses on this machine, as does SENTBENCH_OFFLINE=1.
	Offline bool
	// Catalogue is a YAML file of other addresses and checksums; by default SENTBENCH_CATALOGUE.
	Catalogue string

	patience patience
}

// Options are the choices in reading a built-in task. They are not part of its digest.
type Options struct {
	Strip    bool `json:"strip,omitempty"`     // 20news without headers, footers and quotes
	MaxTexts int  `json:"max_texts,omitempty"` // see [Task.Capped]
}

// resolve finds an entry and its files.
func (s Store) resolve(name string, kinds ...Kind) (entry, []file, error) {
	e, err := find(name, kinds...)
	if err != nil {
		return e, nil, err
	}
	files, err := s.files(e.files...)
	if e.needsOneFile() && slices.ContainsFunc(files, func(f file) bool { return f.replaced }) {
		files = slices.DeleteFunc(files, func(f file) bool { return !f.replaced })
	}
	return e, files, err
}

func (e entry) needsOneFile() bool { return e.Kind == Vectors || e.Kind == Corpus && e.texts == nil }

// Describe is [Lookup] with the item's Digest. It reads no file of data.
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
		e.Tokens, e.Words = min(tokens, cmp.Or(e.MaxTokens, tokens)), int(min(int64(e.Words), tokens))
	}
	if e.members == nil && !slices.ContainsFunc(files, func(f file) bool { return f.digest != files[0].digest }) {
		e.Digest = string(files[0].digest)
		return e.Item, nil
	}
	sum := sha256.New()
	for _, f := range files {
		fmt.Fprintf(sum, "%s  %s\n", f.digest, path.Join(f.path, e.members[f.path]))
	}
	e.Digest = string(sumOf(sum))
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
	if err := t.check(); err != nil {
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
	found, f, err := s.locate(ctx, files, s.checkPacked)
	if err != nil {
		return "", err
	}
	return filepath.Join(found, e.members[f.path]), nil
}

// writeCorpus makes a corpus afresh each time, which costs little and leaves nothing to go stale.
func (s Store) writeCorpus(ctx context.Context, e entry) (string, error) {
	item, err := s.Describe(e.Name)
	if err != nil {
		return "", err
	}
	texts, err := e.texts(ctx, s)
	if err != nil {
		return "", err
	}
	target, err := s.inCache(file{path: e.Name + "/" + item.Digest[:shortDigest] + ".txt"})
	if err != nil {
		return "", err
	}
	return target, atomicfile.Write(target, (&Task{Texts: texts}).WriteTexts)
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
	s.patience.noDownloads = true
	return s.Fetch(ctx, name)
}

// read returns a small file's checked bytes, and where they were found.
func (s Store) read(ctx context.Context, name string) (data []byte, found string, err error) {
	files, err := s.files(name)
	if err != nil {
		return nil, "", err
	}
	found, _, err = s.locate(ctx, files, func(_ context.Context, f file, path string) error {
		if data, err = readSmall(path); err != nil {
			return err
		}
		return matches(bytes.NewReader(data), append(f.checksums(), f.digest)...)
	})
	return data, found, err
}
