package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	promptLine  = regexp.MustCompile(`(?m)^ *\$ ((?:.*\\\n)*.*)`)
	makeRule    = regexp.MustCompile(`(?m)^([\w -]+):(?:[^=]|$)`)
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
	fraction    = regexp.MustCompile(`\d+\.\d+(±\d+\.\d+)?`)
	kindFile    = regexp.MustCompile("(?s)`(experiments/\\S+\\.go)`:\n\n```go\n(.*?)```")
)

func pages() []string {
	manual, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	return append(manual, filepath.Join(repository, "README.md"))
}

// blocksOf returns a page's fenced blocks of one language.
func blocksOf(t *testing.T, page, language string) []string {
	var blocks []string
	for _, match := range fencedBlock.FindAllStringSubmatch(readText(t, page), -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

// forEachPage calls test with each page's blocks of one language.
func forEachPage(t *testing.T, language string, test func(t *testing.T, page string, blocks []string)) {
	for _, page := range pages() {
		t.Run(filepath.Base(page), func(t *testing.T) { test(t, page, blocksOf(t, page, language)) })
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// TestDocsRun runs each page's sh blocks as one script, in a folder that holds
// only examples/. The pages share a cache, and so take turns.
func TestDocsRun(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("needs bash")
	}
	t.Parallel()
	cache := t.TempDir()
	forEachPage(t, "sh", func(t *testing.T, page string, blocks []string) {
		shell := exec.CommandContext(t.Context(), "bash", "-ex", "-c", strings.Join(blocks, ""))
		shell.Dir = t.TempDir()
		shell.Env = append(shell.Environ(), isolated(cache)...)
		if err := copyExamples(shell.Dir); err != nil {
			t.Fatal(err)
		}
		output, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%v, ending:\n%s", err, output[max(0, len(output)-3000):])
		}
		if filepath.Base(page) == "tutorial.md" {
			checkShownOutput(t, strings.Join(blocksOf(t, page, "text"), ""), string(output))
		}
	})
}

// checkShownOutput checks that each line that a page shows was printed.
// Fractions are not compared, since they round differently between processors.
func checkShownOutput(t *testing.T, shown, printed string) {
	form := func(text string) string {
		return strings.Join(strings.Fields(fraction.ReplaceAllString(text, "0.0")), " ")
	}
	printedForm := form(printed)
	for line := range strings.Lines(shown) {
		if !strings.Contains(printedForm, form(line)) {
			t.Errorf("the commands did not print: %s", line)
		}
	}
}

// TestDocsLinks checks that each link within the repository leads to a file and a heading.
func TestDocsLinks(t *testing.T) {
	t.Parallel()
	for _, page := range pages() {
		prose := fencedBlock.ReplaceAllString(readText(t, page), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// anchorsOf spells a page's headings as GitHub's links do.
func anchorsOf(t *testing.T, page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(readText(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// TestDocsAddAKind follows extending.md: it builds the binary with the page's
// new package and its one import, by an overlay that leaves the checkout alone.
func TestDocsAddAKind(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("runs the Go compiler")
	}
	t.Parallel()
	root, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, filepath.Base(name))
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	kinds := filepath.Join(root, "experiments", "kinds.go")
	replace := map[string]string{kinds: write(kinds, readText(t, kinds)+`import _ "sentbench/experiments/triplets"`)}
	for _, file := range kindFile.FindAllStringSubmatch(readText(t, filepath.Join(root, "docs", "extending.md")), -1) {
		replace[filepath.Join(root, file[1])] = write(file[1], file[2])
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}

	binary := filepath.Join(dir, "sentbench.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", write("overlay.json", string(overlay)), "-ldflags=-s", "-o", binary)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	eval := exec.CommandContext(t.Context(), binary, "eval", "--vectors", "vectors.txt", "--tasks", "triplets.csv")
	eval.Dir = filepath.Join(root, "experiments", "kind", "testdata")
	eval.Env = append(eval.Environ(), isolated(t.TempDir())...)
	if output, err := eval.CombinedOutput(); err != nil || !strings.Contains(string(output), "0.750") {
		t.Errorf("want an accuracy of 0.750, and got error %v with:\n%s", err, output)
	}
}

// TestDocsNameRealCommands checks the console blocks, which need real data or
// a cluster to run, for commands, flags and make targets that do not exist.
func TestDocsNameRealCommands(t *testing.T) {
	t.Parallel()
	forEachPage(t, "console", func(t *testing.T, _ string, blocks []string) {
		for _, line := range promptLine.FindAllStringSubmatch(strings.Join(blocks, ""), -1) {
			script, err := syntax.NewParser().Parse(strings.NewReader(line[1]), "")
			if err != nil {
				t.Errorf("$ %s: %v", line[1], err)
				continue
			}
			for node := range syntax.Preorder(script) {
				if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
					var words []string
					for _, word := range call.Args {
						words = append(words, line[1][word.Pos().Offset():word.End().Offset()])
					}
					checkCall(t, words)
				}
			}
		}
	})
}

func checkCall(t *testing.T, words []string) {
	switch filepath.Base(words[0]) {
	case "sentbench", "run.sh":
		// With --help the flags are parsed, and nothing is run.
		help, err := exec.CommandContext(t.Context(), "sentbench", slices.Concat(words[1:], []string{"--help"})...).CombinedOutput()
		if err != nil {
			t.Errorf("%v: %s", words, help)
		} else if strings.Contains(string(help), "Available Commands:") && len(words) > 2 && !strings.HasPrefix(words[2], "-") {
			t.Errorf("%v: there is no such subcommand", words)
		}
	case "make":
		var targets []string
		for _, rule := range makeRule.FindAllStringSubmatch(readText(t, filepath.Join(repository, "Makefile")), -1) {
			targets = append(targets, strings.Fields(rule[1])...)
		}
		for _, word := range words[1:] {
			if !strings.ContainsRune(word, '=') && word[0] != '-' && !slices.Contains(targets, word) {
				t.Errorf("%v: the Makefile has no target %s", words, word)
			}
		}
	}
}
