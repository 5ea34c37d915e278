package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"sentbench/internal/npy"
)

// promisingZip has one member, whose size is a lie.
func promisingZip(size uint64) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(archive.CreateRaw(&zip.FileHeader{Name: "member", Method: zip.Deflate, UncompressedSize64: size}))
	must(0, archive.Close())
	return packed.String()
}

func gzipped(write func(w io.Writer)) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	write(w)
	must(0, w.Close())
	return packed.String()
}

// endless unpacks to one word of 4 GiB.
func endless() string {
	return strings.Repeat(gzipped(func(w io.Writer) { must(w.Write(bytes.Repeat([]byte("x"), 1<<22))) }), 1<<10)
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 8; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return text
}

func upTo(n int) string {
	var numbers []string
	for i := range n {
		numbers = append(numbers, fmt.Sprint(i+1))
	}
	return "[" + strings.Join(numbers, ", ") + "]"
}

// With -v, this logs how long each refusal took.
func TestOversizedInputIsRefusedWithinAGigabyte(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does ulimit -d cap all of a process's memory")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(int64(1)<<50))
	}))
	defer server.Close()
	const (
		sparse  = "3 GiB of nothing"
		vectors = "eval --tasks examples/pairs.csv --vectors input"
		task    = "eval --vectors small.txt --tasks input"
		corpus  = "train --out out.bin --corpus input"
		study   = "experiment: words\ntasks: [demo-wordsim]\nsources: [{model: skipgram, corpus: demo, %s}]"
	)
	hugeTar := gzipped(func(w io.Writer) { must(0, tar.NewWriter(w).WriteHeader(&tar.Header{Name: "a", Size: 1 << 40})) })
	for _, c := range []struct{ name, command, file, content, want string }{
		{"word2vec rows", vectors, "input", "9000000000 300\na 1\n", "the limit is 50000000"},
		{"word2vec dimension", vectors, "input", "2 2000000000\na \x00\x01", "the limits are 1 and 16384"},
		{"rows that never come", vectors, "input", "50000000 16384\na \x00\x01\x02", "cut short"},
		{"npy rows", "eval --tasks examples/pairs.csv --precomputed input", "input", string(npy.MatrixHeader(1<<40, 300)), "the limit is 50000000"},
		{"npy header", vectors, "input", npy.Magic + "\x02\x00\xff\xff\xff\xff{", "header is damaged"},
		{"npy word list", "eval --tasks examples/pairs.csv --vectors one.npy", "one.words.txt", sparse, "limit of 2147483648 bytes"},
		{"endless vector", vectors, "input", endless(), "longer than the limit"},
		{"zipped vectors", vectors, "input", promisingZip(1 << 40), "limit of 549755813888 bytes"},
		{"zipped corpus", corpus, "input", promisingZip(1 << 40), "limit of 549755813888 bytes"},
		{"zstd window", corpus, "input", "\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00", "limit of 512 MiB"},
		{"endless token", corpus, "input", endless(), "32 MiB pass without a separator"},
		{"endless text", "embed --vectors small.txt --method avg --out out.npy --in input", "input", endless(), "longer than the limit"},
		{"large task", task, "input", sparse, "limit of 1073741824 bytes"},
		{"zipped task", task, "input", promisingZip(1 << 31), "limit of 1073741824 bytes"},
		{"tar member", "data verify imdb", "cache/data/imdb/aclImdb_v1.tar.gz", hugeTar, "limit of 1073741824 bytes"},
		{"download", "data fetch wikipedia", "catalogue.yaml", "site: " + server.URL, "limit of 274877906944 bytes"},
		{"large catalogue", "data list", "catalogue.yaml", sparse, "limit of 1048576 bytes"},
		{"large results", "compare input --a avg --b sif", "input", sparse, "limit of 268435456 bytes"},
		{"large study", "run s.yaml", "s.yaml", sparse, "limit of 1048576 bytes"},
		{"YAML nesting", "run s.yaml", "s.yaml", "a: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "deeper than 16"},
		{"YAML aliases", "run s.yaml", "s.yaml", aliasBomb(), "more than 100000 values"},
		{"sweep", "run s.yaml", "s.yaml", fmt.Sprintf(study, fmt.Sprintf("dim: %s, window: %[1]s, epochs: %[1]s, seed: %[1]s", upTo(1000))), "10000"},
		{"dimension in a study", "run s.yaml", "s.yaml", fmt.Sprintf(study, "dim: 2000000000"), "4096"},
		{"dimension as a flag", corpus + " --dim 2000000000", "input", "a b", "4096"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			must(0, copyExamples(dir))
			files := map[string]string{"catalogue.yaml": "", "small.txt": "a 1 2\n", "one.npy": string(npy.MatrixHeader(1, 1)) + "1234"}
			files[c.file] = c.content
			for name, content := range files {
				path := filepath.Join(dir, name)
				must(0, os.MkdirAll(filepath.Dir(path), 0o777))
				must(0, os.WriteFile(path, []byte(content), 0o666))
				if content == sparse {
					must(0, os.Truncate(path, 3<<30))
				}
			}
			command := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -d 976562 && exec sentbench --jobs 2 "+c.command)
			command.Dir, command.Env = dir, slices.Concat(os.Environ(), isolated("cache"), []string{"SENTBENCH_CATALOGUE=catalogue.yaml"})
			started := time.Now()
			output, _ := command.CombinedOutput() // the exit code says more
			t.Log(time.Since(started).Round(time.Millisecond))
			if code := command.ProcessState.ExitCode(); code != 2 || !strings.Contains(string(output), c.want) {
				t.Errorf("exit code %d, want 2 and %q:\n%.500s", code, c.want, output)
			}
		})
	}
}
