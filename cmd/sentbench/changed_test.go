package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A file is changed in the middle and keeps its size and time, as `cp -p` leaves it.
func TestAChangedVectorFileFailsTheGateAndSpoilsNoOtherResult(t *testing.T) {
	t.Parallel()
	const words, dim, scored = 20_000, 50, 10_000
	random := rand.New(rand.NewPCG(1, 1))
	var good, pairs bytes.Buffer
	for word := range words {
		fmt.Fprintf(&good, "w%d", word)
		for range dim {
			fmt.Fprintf(&good, " %.3f", random.Float64())
		}
		good.WriteByte('\n')
	}
	pairs.WriteString("text1,text2,score\n")
	for i := range 20 {
		fmt.Fprintf(&pairs, "w%d,w%d,%d\n", scored, scored+1+i, i)
	}
	bad := bytes.Clone(good.Bytes())
	_, rest, _ := bytes.Cut(bad, fmt.Appendf(nil, "\nw%d", scored))
	row := rest[:3*dim]
	copy(row, bytes.ReplaceAll(row, []byte(" 0."), []byte(" 9.")))

	dir := t.TempDir()
	write := func(name string, content []byte) {
		path, long := filepath.Join(dir, name), time.Unix(1e9, 0)
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, content, 0o666))
		must(0, os.Chtimes(path, long, long))
	}
	expect := func(code int, args ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), "sentbench", args...)
		command.Dir = dir
		command.Env = append(os.Environ(), isolated(filepath.Join(dir, "cache"))...)
		if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != code {
			t.Fatalf("%v: %v, want %d\n%s", args, command.ProcessState, code, output)
		}
	}
	score := func(vectors, method, out string) string {
		expect(0, "eval", "--vectors", vectors, "--tasks", "pairs.csv", "--methods", method, "--out", out)
		return readText(t, filepath.Join(dir, out, "results.csv"))
	}

	write("pairs.csv", pairs.Bytes())
	write("vectors.txt", good.Bytes())
	write("copy/vectors.txt", good.Bytes())
	time.Sleep(2100 * time.Millisecond) // The digest of a newer file is not remembered.
	before := score("vectors.txt", "avg", "before")
	expect(0, "check", "before", "--baseline", "baseline.csv", "--update")

	write("vectors.txt", bad)
	if score("vectors.txt", "avg", "after") == before {
		t.Error("the changed file kept its scores")
	}
	expect(1, "check", "after", "--baseline", "baseline.csv")

	// This method needs the whole vocabulary, so the file is read again.
	changed := score("vectors.txt", "all-but-the-top", "changed")
	warm := score("copy/vectors.txt", "all-but-the-top", "warm")
	must(0, os.RemoveAll(filepath.Join(dir, "cache")))
	if cold := score("copy/vectors.txt", "all-but-the-top", "cold"); warm != cold || warm == changed {
		t.Errorf("the good file scores\n%s\nfrom the cache, and without it\n%s", warm, cold)
	}
}
