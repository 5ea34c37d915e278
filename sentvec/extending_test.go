package sentvec

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestExtendingGuide builds the guide's Go files into the module, by an overlay
// that leaves the checkout alone, and holds their output to what the guide shows.
func TestExtendingGuide(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("runs the Go compiler")
	}
	t.Parallel()
	guide := strings.ReplaceAll(string(must(os.ReadFile("../docs/extending.md"))), "\r\n", "\n")
	root, dir := must(filepath.Abs("..")), t.TempDir()
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	replace := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)`(\\S+\\.go)`:\n\n```go\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		replace[filepath.Join(root, block[1])] = write(filepath.Base(block[1]), []byte(block[2]))
	}
	if len(replace) != strings.Count(guide, "```go\n") {
		t.Fatal("a Go block does not follow the name of its file")
	}
	overlay := write("overlay.json", must(json.Marshal(map[string]map[string]string{"Replace": replace})))

	runs := regexp.MustCompile("(?s)```console\n\\$ go run (.*?)\n(.*?)```").FindAllStringSubmatch(guide, -1)
	if len(runs) == 0 {
		t.Fatal("the guide runs nothing")
	}
	for _, run := range runs {
		command := exec.CommandContext(t.Context(), "go", append([]string{"run", "-overlay", overlay}, strings.Fields(run[1])...)...)
		command.Dir = root
		if output, err := command.CombinedOutput(); err != nil || string(output) != run[2] {
			t.Errorf("go run %s: error %v, output\n%s\nwant\n%s", run[1], err, output, run[2])
		}
	}
}

// TestEncoderInAnotherModule builds testdata/ownmodule as a user would. Go
// keeps such a module from importing anything under internal.
func TestEncoderInAnotherModule(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("runs the Go compiler")
	}
	t.Parallel()
	root, dir := must(filepath.Abs("..")), t.TempDir()
	// The copied requirements stand for what "go mod tidy" would add.
	module := strings.Replace(string(must(os.ReadFile("../go.mod"))), "module sentbench", "module example.com/mine", 1) +
		fmt.Sprintf("require sentbench v0.0.0\nreplace sentbench => %q\n", root)
	must(0, errors.Join(
		os.CopyFS(dir, os.DirFS("testdata/ownmodule")),
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte(module), 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), must(os.ReadFile("../go.sum")), 0o666)))
	run := func(program string, args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = dir
		command.Env = append(os.Environ(), "GOWORK=off", "SENTBENCH_CACHE="+filepath.Join(dir, "cache"))
		output, err := command.CombinedOutput()
		return fmt.Sprint(string(output), "error: ", err)
	}
	expect := func(output string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(output, part) {
				t.Fatalf("%q is missing from:\n%s", part, output)
			}
		}
	}
	const succeeded = "error: <nil>"
	mine, examples := filepath.Join(dir, "mine.exe"), filepath.Join(root, "examples")
	expect(run("go", "test", "-vet=off", "-ldflags=-s"), "PASS", succeeded)
	expect(run("go", "build", "-ldflags=-s", "-o", mine), succeeded)
	expect(run(mine, "train", "--corpus", filepath.Join(examples, "corpus.txt"), "--dim=16", "--min-count=1", "--sample=0", "--out=v.bin"), succeeded)

	embed := []string{"embed", "--vectors=v.bin", "--in", filepath.Join(examples, "texts.txt"), "--out=rows.npy"}
	expect(run(mine, append(embed, "--method=signs+pcr", "--save-state=signs.state")...), "signs+pcr(components=12): 12 × 12", succeeded)
	expect(run(mine, append(embed, "--state=signs.state")...), "12 × 12", succeeded)
	expect(run(mine, append(embed, "--method=signs(components=17)")...), "components: the vectors have only 16", "exit status 2")
	expect(run(mine, "eval", "--vectors=v.bin", "--tasks", filepath.Join(examples, "pairs.csv"), "--methods=signs(components=8)", "--format=csv"),
		",signs,components=8,", succeeded)
}
