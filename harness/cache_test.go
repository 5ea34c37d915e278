package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sentbench/harness/step"
)

func TestDamageIsNoticedAndRepaired(t *testing.T) {
	var j journal
	cache := openCache(t, t.TempDir())
	s := j.step("a")
	output(t, cache, s)
	j.take()
	key := NewPlan(s).Key(s)
	out, record := filepath.Join(cache.filesDir(key), "out"), cache.path(doneDir, key, entryRecord)
	flip := func(path string) error {
		data, err := os.ReadFile(path)
		check(t, err)
		data[len(data)/2] ^= 1
		return os.WriteFile(path, data, 0o666)
	}
	for name, damage := range map[string]func() error{
		"flipped file":   func() error { return flip(out) },
		"flipped record": func() error { return flip(record) },
		"empty file":     func() error { return os.Truncate(out, 0) },
		"empty record":   func() error { return os.Truncate(record, 0) },
		"lost file":      func() error { return os.Remove(out) },
		"lost record":    func() error { return os.Remove(record) },
		"stray file":     func() error { return os.WriteFile(out+"2", nil, 0o666) },
	} {
		check(t, damage())
		if got, ran := output(t, cache, s), j.take(); got != "a" || ran != "a" {
			t.Errorf("%s: got %q after running %q", name, got, ran)
		}
	}

	check(t, flip(out))
	var log strings.Builder
	_, err := run(t, cache, 1, Options{Progress: &log}, j.step("top", s))
	check(t, err)
	equal(t, j.take(), "a top")
	equal(t, strings.HasPrefix(log.String(), "the cached join a is damaged (out fails its checksum); computing it again\n"), true)
}

func TestEveryByteOfASealCounts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sealed")
	for i := range seal([]byte("text")) {
		sealed := seal([]byte("text"))
		sealed[i] ^= 0x20
		check(t, os.WriteFile(path, sealed, 0o666))
		_, err := readSealed(path)
		failsWith(t, err, "fails its checksum")
	}
}

func TestPrune(t *testing.T) {
	var j journal
	dir := t.TempDir()
	cache := openCache(t, dir)
	stale, reused := j.step("stale"), j.step("reused")
	output(t, cache, stale)
	output(t, cache, reused)
	_, err := run(t, cache, 1, Options{}, before(j.step("failed"), func(_ context.Context, w *step.Work) error {
		return errors.Join(errors.New("no"), os.WriteFile(filepath.Join(w.Scratch, "checkpoint"), nil, 0o666))
	}))
	failsWith(t, err, "no")
	foreign := []string{filepath.Join(dir, "thesis.tex"), cache.path(doneDir, "notes.txt"), cache.path(locksDir, "notes.txt")}
	for _, path := range foreign {
		check(t, os.WriteFile(path, nil, 0o666))
	}
	check(t, filepath.Walk(cache.path(doneDir), func(path string, _ os.FileInfo, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-48*time.Hour))
	}))
	output(t, cache, reused)

	other, err := OpenCache(dir)
	check(t, err)
	_, err = cache.Prune(0)
	failsWith(t, err, "in use by another run")
	check(t, other.Close())

	for _, c := range []struct {
		unusedFor time.Duration
		want      string
	}{{24 * time.Hour, "join stale;"}, {0, "join reused;unfinished ;"}} {
		removed, err := cache.Prune(c.unusedFor)
		check(t, err)
		names := ""
		for _, s := range removed {
			names += s.Kind + " " + s.Label + ";"
		}
		equal(t, names, c.want)
	}
	left, err := cache.List()
	check(t, err)
	equal(t, len(left), 0)
	for _, path := range foreign {
		_, err := os.Stat(path)
		check(t, err)
	}
}

func BenchmarkVerify(b *testing.B) {
	dir := b.TempDir()
	const size = 64 << 20
	if err := os.WriteFile(filepath.Join(dir, "file"), make([]byte, size), 0o666); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(size)
	for b.Loop() {
		if _, err := checksums(b.Context(), dir); err != nil {
			b.Fatal(err)
		}
	}
}
