package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestInterruptEndsARunThatIsStuck(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "out.txt"), []byte("an earlier output"), 0o666))
	must(0, os.WriteFile(filepath.Join(dir, "v.txt"), []byte("a 1 0\nb 0 1\n"), 0o666))
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "sentbench", "embed", "--vectors", "v.txt", "--out", "out.txt")
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), isolated(t.TempDir())...), &stderr
	input := must(command.StdinPipe())
	must(0, command.Start())
	// More than a pipe holds, so the command is reading when this returns, and then waits for the rest.
	must(input.Write([]byte(strings.Repeat("a\n", 100_000))))
	time.Sleep(200 * time.Millisecond) // without it, the command often sees the signal between two reads
	must(0, command.Process.Signal(os.Interrupt))
	_ = command.Wait() // the exit code says more
	if code := command.ProcessState.ExitCode(); code != 2 || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("exit code %d: %s", code, &stderr)
	}
	if drafts := must(filepath.Glob(filepath.Join(dir, ".partial-*"))); len(drafts) > 0 || readText(t, filepath.Join(dir, "out.txt")) != "an earlier output" {
		t.Errorf("the output has changed, or drafts are left: %v", drafts)
	}
}
