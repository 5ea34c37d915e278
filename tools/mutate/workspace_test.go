package mutate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// failed stands for the results of a run that did not finish.
const failed = "failed"

// workspace is a copy of the source, with the program last built from it.
type workspace struct {
	dir, tree, program string

	cache     string        // as a run of the original program left it
	original  string        // the digest of that run's results
	timeLimit time.Duration // for a run, since a mutation can make a loop endless
}

func newWorkspace(t *testing.T, repository string) *workspace {
	dir := t.TempDir()
	w := &workspace{dir: dir, tree: t.TempDir(), program: filepath.Join(dir, "sentbench"), cache: t.TempDir(), timeLimit: time.Hour}
	entries, err := os.ReadDir(repository)
	check(t, err)
	for _, entry := range entries {
		if !slices.Contains([]string{".git", "bin", "dist", "results"}, entry.Name()) {
			_, err := output(exec.Command("cp", "-R", filepath.Join(repository, entry.Name()), w.tree))
			check(t, err)
		}
	}
	return w
}

func output(command *exec.Cmd) (string, error) {
	text, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", command, err, text)
	}
	return string(text), nil
}

func (w *workspace) goCommand(args ...string) error {
	command := exec.Command("go", args...)
	command.Dir = w.tree
	_, err := output(command)
	return err
}

// compile uses -trimpath so that the copy shares Go's build cache between runs.
func (w *workspace) compile(flag string) error {
	return w.goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", flag, "-o", w.program, "./cmd/sentbench")
}

// build compiles the program with some mutations, each in its own file, and then undoes them.
func (w *workspace) build(t *testing.T, mutations ...mutation) error {
	for _, m := range mutations {
		path := filepath.Join(w.tree, m.file)
		text, err := os.ReadFile(path)
		check(t, err)
		defer func() { check(t, os.WriteFile(path, text, 0o666)) }()
		check(t, os.WriteFile(path, m.apply(text), 0o666))
	}
	return w.compile("-cover=false")
}

// sentbench runs the program offline, within limits on time, memory and the size of files.
func (w *workspace) sentbench(cache string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), w.timeLimit)
	defer cancel()
	const limited = `ulimit -d 3000000; ulimit -f 500000; exec "$0" "$@"`
	command := exec.CommandContext(ctx, "sh", append([]string{"-c", limited, w.program}, args...)...)
	command.Dir = w.dir
	command.Env = append(os.Environ(), "SENTBENCH_OFFLINE=1", "SENTBENCH_MIRROR=", "SENTBENCH_CACHE="+cache, "GOCOVERDIR="+w.dir)
	return output(command)
}

// demo runs the demo, and returns the digest of its scores and of each item's outcome.
func (w *workspace) demo(cache string) (string, error) {
	out := cache + "-results"
	defer os.RemoveAll(out)
	if _, err := w.sentbench(cache, "run", "--profile", "demo", "--out", out); err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, name := range []string{"results.csv", "items.npz"} {
		data, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			return "", err
		}
		hash.Write(data)
	}
	return string(hash.Sum(nil)), nil
}

// executedLines returns the lines that a cold demo executes, by file.
func (w *workspace) executedLines(t *testing.T) map[string]map[int]bool {
	check(t, w.compile("-cover"))
	_, err := w.demo(t.TempDir())
	check(t, err)
	profile := filepath.Join(w.dir, "coverage.txt")
	check(t, w.goCommand("tool", "covdata", "textfmt", "-i", w.dir, "-o", profile))
	text, err := os.ReadFile(profile)
	check(t, err)
	executed := map[string]map[int]bool{}
	for block := range strings.Lines(string(text)) {
		file, place, _ := strings.Cut(strings.TrimPrefix(block, "sentbench/"), ":")
		var first, last, count, unused int
		if _, err := fmt.Sscanf(place, "%d.%d,%d.%d %d %d", &first, &unused, &last, &unused, &unused, &count); err != nil || count == 0 {
			continue
		}
		if executed[file] == nil {
			executed[file] = map[int]bool{}
		}
		for line := first; line <= last; line++ {
			executed[file][line] = true
		}
	}
	return executed
}

// fillCache runs the original program.
func (w *workspace) fillCache(t *testing.T) {
	check(t, w.build(t))
	started := time.Now()
	var err error
	w.original, err = w.demo(w.cache)
	check(t, err)
	w.timeLimit = 20*time.Second + 5*time.Since(started)
}

func (w *workspace) copyOfCache(t *testing.T) string {
	cache := filepath.Join(t.TempDir(), "cache")
	check(t, os.CopyFS(cache, os.DirFS(w.cache)))
	return cache
}

// results returns the digest of the demo's results, or failed. It removes the cache afterwards.
func (w *workspace) results(cache string) string {
	defer os.RemoveAll(cache)
	digest, err := w.demo(cache)
	if err != nil {
		return failed
	}
	return digest
}

func (w *workspace) trainedModels(t *testing.T, cache string) int {
	steps, err := w.sentbench(cache, "cache", "list", "--steps")
	check(t, err)
	return strings.Count("\n"+steps, "\ntrain ")
}
