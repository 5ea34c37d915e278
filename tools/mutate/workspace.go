package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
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

func newWorkspace(repository, dir string) (*workspace, error) {
	w := &workspace{
		dir: dir, tree: filepath.Join(dir, "tree"), program: filepath.Join(dir, "sentbench"),
		cache: filepath.Join(dir, "cache"), timeLimit: time.Hour,
	}
	entries, err := os.ReadDir(repository)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(w.tree, 0o777); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch name := entry.Name(); name {
		case ".git", "bin", "dist", "results":
		default:
			if _, err := output(exec.Command("cp", "-R", filepath.Join(repository, name), w.tree)); err != nil {
				return nil, err
			}
		}
	}
	return w, nil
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
func (w *workspace) build(mutations ...mutation) (err error) {
	for _, m := range mutations {
		path := filepath.Join(w.tree, m.file)
		text, readErr := os.ReadFile(path)
		if readErr != nil {
			return readErr
		}
		defer func() { err = errors.Join(err, os.WriteFile(path, text, 0o666)) }()
		if err := os.WriteFile(path, m.apply(text), 0o666); err != nil {
			return err
		}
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
func (w *workspace) executedLines() (map[string]map[int]bool, error) {
	if err := w.compile("-cover"); err != nil {
		return nil, err
	}
	if _, err := w.demo(filepath.Join(w.dir, "coverage-cache")); err != nil {
		return nil, err
	}
	profile := filepath.Join(w.dir, "coverage.txt")
	if err := w.goCommand("tool", "covdata", "textfmt", "-i", w.dir, "-o", profile); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(profile)
	if err != nil {
		return nil, err
	}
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
	return executed, nil
}

// fillCache runs the original program.
func (w *workspace) fillCache() (err error) {
	if err := w.build(); err != nil {
		return err
	}
	started := time.Now()
	w.original, err = w.demo(w.cache)
	w.timeLimit = 20*time.Second + 5*time.Since(started)
	return err
}

// withCache gives use an empty cache, or a copy of the filled one.
func (w *workspace) withCache(warm bool, use func(cache string) error) error {
	cache := filepath.Join(w.dir, fmt.Sprint("warm-", warm))
	defer os.RemoveAll(cache)
	if warm {
		if _, err := output(exec.Command("cp", "-Rp", w.cache, cache)); err != nil {
			return err
		}
	}
	return use(cache)
}

// results returns the digest of the demo's results, or failed.
func (w *workspace) results(warm bool) (digest string) {
	err := w.withCache(warm, func(cache string) (err error) {
		digest, err = w.demo(cache)
		return err
	})
	if err != nil {
		return failed
	}
	return digest
}

var trainedModel = regexp.MustCompile(`(?m)^train `)

// retrained returns how many models a warm demo adds to the cache.
func (w *workspace) retrained() (added int, err error) {
	err = w.withCache(true, func(cache string) error {
		before, err := w.sentbench(cache, "cache", "list", "--steps")
		if err != nil {
			return err
		}
		if !trainedModel.MatchString(before) {
			return errors.New("the cache lists no trained model")
		}
		if _, err := w.demo(cache); err != nil {
			return err
		}
		after, err := w.sentbench(cache, "cache", "list", "--steps")
		added = len(trainedModel.FindAllString(after, -1)) - len(trainedModel.FindAllString(before, -1))
		return err
	})
	return added, err
}
