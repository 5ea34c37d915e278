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

// middleByte is a job that copies the byte in the middle of a file.
type middleByte struct {
	File   step.File
	Around *around `step:"location"`
}

// around lets a test act just before and after a job reads its file.
type around struct{ before, after func() }

func (j middleByte) Run(_ context.Context, w *step.Work) error {
	if j.Around != nil {
		j.Around.before()
		defer j.Around.after()
	}
	data, err := os.ReadFile(j.File.Parts[0].Path)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.Dir, "out"), data[len(data)/2:][:1], 0o666)
}

// writeLarge writes a file whose size, ends and time of modification are always the same.
func writeLarge(t *testing.T, path string, middle byte) {
	data := make([]byte, leastRemembered)
	data[len(data)/2] = middle
	check(t, os.WriteFile(path, data, 0o666))
	check(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
	time.Sleep(settlingTime + time.Millisecond)
}

// largeFile returns the path of a file whose digest is remembered.
func largeFile(t *testing.T, middle byte) string {
	usual := settlingTime
	settlingTime = 20 * time.Millisecond
	t.Cleanup(func() { settlingTime = usual })
	path := filepath.Join(t.TempDir(), "large")
	writeLarge(t, path, middle)
	if s, err := stampOf(path); err != nil || !s.worthRemembering() {
		t.Skip("this file system is not known to keep times of change", err)
	}
	return path
}

func fileOf(t *testing.T, cache *Cache, path string, parts ...string) step.File {
	t.Helper()
	file, err := cache.File(t.Context(), path, parts...)
	check(t, err)
	return file
}

func TestFile(t *testing.T) {
	cache, dir := openCache(t, t.TempDir()), t.TempDir()
	path := filepath.Join(dir, "file")
	check(t, os.WriteFile(path, []byte("abc"), 0o666))
	file := fileOf(t, cache, path)
	equal(t, file.Digest, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
	equal(t, file.Bytes, 3)
	equal(t, cache.exists(), false)

	_, err := cache.File(t.Context(), dir)
	failsWith(t, err, "not an ordinary file")
	_, err = cache.File(t.Context(), path+"-gone")
	failsWith(t, err, path+"-gone")
}

func TestAChangeIsSeenThoughSizeAndTimeStay(t *testing.T) {
	path, dir := largeFile(t, 'a'), t.TempDir()
	for _, middle := range []byte("bab") {
		writeLarge(t, path, middle)
		cache := openCache(t, dir)
		equal(t, output(t, cache, &step.Step{Job: middleByte{File: fileOf(t, cache, path)}}), string(middle))
	}
}

func TestAWrongDigestPoisonsNothing(t *testing.T) {
	good, bad, dir := largeFile(t, 'g'), largeFile(t, 'b'), t.TempDir()
	cache := openCache(t, dir)
	goodFile := fileOf(t, cache, good)
	s, err := stampOf(bad)
	check(t, err)
	check(t, os.WriteFile(cache.path(digestsDir, s.id), seal([]byte(goodFile.Digest)), 0o666))

	badFile := fileOf(t, cache, bad)
	equal(t, badFile.Digest, goodFile.Digest) // So a warm run does not read the file.
	_, err = run(t, cache, 1, Options{}, &step.Step{Job: middleByte{File: badFile}})
	equal(t, errors.Is(err, errChanged), true)
	equal(t, output(t, cache, &step.Step{Job: middleByte{File: goodFile}}), "g")
	equal(t, output(t, cache, &step.Step{Job: middleByte{File: fileOf(t, openCache(t, dir), bad)}}), "b")
}

func TestAFileThatChangesDuringARunPoisonsNothing(t *testing.T) {
	path := largeFile(t, 'a')
	nothing := func() {}
	change := func() { writeLarge(t, path, 'b') }
	restore := func() { writeLarge(t, path, 'a') }
	for name, c := range map[string]struct {
		afterPlanning func()
		around
	}{
		"before the step":         {change, around{nothing, nothing}},
		"during the step":         {nothing, around{change, nothing}},
		"and changes back":        {nothing, around{change, restore}},
		"before, and back during": {change, around{nothing, restore}},
	} {
		cache := openCache(t, t.TempDir())
		file := fileOf(t, cache, path)
		c.afterPlanning()
		_, err := run(t, cache, 1, Options{}, &step.Step{Job: middleByte{file, &c.around}})
		if !errors.Is(err, errChanged) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
		restore()
		equal(t, output(t, cache, &step.Step{Job: middleByte{File: file}}), "a")
	}
}

func TestAFolderThatGainsAFileDuringARunIsRefused(t *testing.T) {
	cache, dir := openCache(t, t.TempDir()), t.TempDir()
	first := filepath.Join(dir, "first")
	check(t, os.WriteFile(first, []byte("a"), 0o666))
	folder := fileOf(t, cache, dir, first)
	check(t, os.WriteFile(filepath.Join(dir, "second"), []byte("b"), 0o666))
	_, err := run(t, cache, 1, Options{}, &step.Step{Job: middleByte{File: folder}})
	equal(t, errors.Is(err, errChanged), true)
}
