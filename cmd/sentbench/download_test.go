package main

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const dumpListPath = "wikipedia/enwiki-latest-sha1sums.txt"

// fault is a wrong answer to a request for a file.
type fault func(w http.ResponseWriter, file []byte)

func busy(status int) fault {
	return func(w http.ResponseWriter, _ []byte) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
	}
}

func webPage(w http.ResponseWriter, _ []byte) {
	_, _ = io.WriteString(w, "<!DOCTYPE html><html><body>Please sign in</body></html>")
}

func wrongBytes(w http.ResponseWriter, file []byte) {
	file = bytes.Clone(file)
	file[len(file)/2] ^= 1
	_, _ = w.Write(file)
}

// dropsAt ignores any Range, and stops after so many thirds of the file.
func dropsAt(thirds int) fault {
	return func(w http.ResponseWriter, file []byte) {
		w.Header().Set("Content-Length", strconv.Itoa(len(file)))
		_, _ = w.Write(file[:len(file)*thirds/3])
	}
}

// everyFault returns those that a file meets in turn. Each but the first two
// costs a pause, so only archives meet them all.
func everyFault(file string) []fault {
	faults := []fault{busy(http.StatusTooManyRequests), busy(http.StatusServiceUnavailable)}
	if slices.Contains([]string{".zip", ".gz", ".bz2"}, path.Ext(file)) {
		faults = append(faults, webPage, wrongBytes, dropsAt(1), dropsAt(2))
	}
	return faults
}

// site is a loopback server of files, and an empty cache that uses it.
type site struct {
	dir    string
	mu     sync.Mutex
	ranges map[string][]string // each request's, by file
}

func newSite(t *testing.T, files map[string][]byte, faults func(file string) []fault) *site {
	s := &site{dir: t.TempDir(), ranges: map[string][]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path[1:]
		s.mu.Lock()
		turn := len(s.ranges[name])
		s.ranges[name] = append(s.ranges[name], r.Header.Get("Range"))
		s.mu.Unlock()
		w.Header().Set("ETag", `"1"`)
		if faults != nil && turn < len(faults(name)) {
			faults(name)[turn](w, files[name])
			return
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(files[name]))
	}))
	t.Cleanup(server.Close)
	catalogue := []byte("version: 1\nfiles:\n")
	for name, content := range files {
		if name == dumpListPath {
			continue
		}
		pin := fmt.Sprintf(", bytes: %d, checksum: '%x'", len(content), sha256.Sum256(content))
		if name == dumpPath {
			pin = "" // as upstream, it is known only once it has arrived
		}
		catalogue = fmt.Appendf(catalogue, "  %s: {tokens: 120000, copies: [{url: %q%s}]}\n", name, server.URL+"/"+name, pin)
	}
	must(0, os.WriteFile(filepath.Join(s.dir, "catalogue.yaml"), catalogue, 0o666))
	return s
}

// requests returns those since it was last called.
func (s *site) requests() map[string][]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.ranges)
	return maps.Clone(s.ranges)
}

// run runs the papers at reduced size, and returns what it printed.
func (s *site) run(t *testing.T, profile string, flags ...string) string {
	t.Helper()
	args := append([]string{"run", "--profile", profile, "--out", "out", "--jobs", "8"}, flags...)
	for _, setting := range []string{
		"dim=8", "epochs=1", "min_count=5", "window=2", "sample=0.001", "log_z=13", "seeds=[1]", "c=1", "scale.share=[0.5,1]", "transfer.lambda=1", "min_tokens=200",
		"directions=20", "gap_sentences=10", "map_sentences=10",
	} {
		args = append(args, "--set", setting)
	}
	return s.sentbench(t, args...)
}

// sentbench runs a command that must succeed, and returns what it printed.
func (s *site) sentbench(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sentbench", args...)
	command.Dir = s.dir
	command.Env = slices.Concat(os.Environ(), isolated("cache"), []string{"SENTBENCH_CATALOGUE=catalogue.yaml"})
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func (s *site) output(t *testing.T, name string) string {
	return readText(t, filepath.Join(s.dir, "out", name))
}

func TestLargeProfilesRunFromDownloads(t *testing.T) {
	t.Parallel()
	for profile, unused := range map[string][]string{"paper": {"glove/glove.6B.zip"}, "standard": {dumpPath, "glove/glove.840B.300d.zip"}} {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			files := smallUpstream()
			sound, faulty := newSite(t, files, nil), newSite(t, files, everyFault)
			if plan := sound.run(t, profile, "--dry-run"); !strings.Contains(plan, "more to download") || len(sound.requests()) > 0 {
				t.Errorf("a dry run made requests, or printed\n%s", plan)
			}
			if profile == "paper" {
				// A run is planned again when the dump arrives, which may interrupt other downloads and add to their requests.
				sound.sentbench(t, "data", "fetch", "wikipedia")
				faulty.sentbench(t, "data", "fetch", "wikipedia")
			}
			sound.run(t, profile)
			faulty.run(t, profile)
			results := sound.output(t, "results.csv")
			if results != faulty.output(t, "results.csv") {
				t.Error("faults change results.csv")
			}
			for _, study := range []string{"transfer", "bound", "sts", "matrices", "words", "arguments", "scale", "arora"} {
				if !strings.Contains(results, "\n"+study+",") {
					t.Errorf("no results of %s", study)
				}
			}

			once, retried := sound.requests(), faulty.requests()
			for name, content := range files {
				if slices.Contains(unused, name) {
					if len(once[name]) > 0 {
						t.Errorf("%s was fetched for nothing", name)
					}
					continue
				}
				want := make([]string, len(everyFault(name))+1)
				if last := len(want) - 1; last > 2 {
					want[last-1], want[last] = fmt.Sprintf("bytes=%d-", len(content)/3), fmt.Sprintf("bytes=%d-", len(content)*2/3)
				}
				if len(once[name]) != 1 || !slices.Equal(retried[name], want) {
					t.Errorf("%s: requests %q, and under faults %q; want %q", name, once[name], retried[name], want)
				}
			}
			if again := faulty.run(t, profile); !strings.Contains(again, "computed 0 steps") || len(faulty.requests()) > 0 {
				t.Errorf("a second run made requests, or printed\n%s", again)
			}
		})
	}
}

func TestDumpIsKnownByTheBytesThatArrived(t *testing.T) {
	t.Parallel()
	files := smallUpstream()
	files[dumpListPath] = fmt.Appendf(nil, "%x  enwiki-20261101-pages-articles-multistream.xml.bz2\n", sha1.Sum(files[dumpPath]))
	s := newSite(t, files, nil)
	run := func() string {
		t.Helper()
		output := s.run(t, "paper")
		if !strings.Contains(s.output(t, "manifest.json"), fmt.Sprintf("%x", sha256.Sum256(files[dumpPath]))) {
			t.Error("the manifest lacks the dump's digest")
		}
		if !strings.Contains(s.output(t, "manifest.json"), "dump of 2026-11-01") {
			t.Error("the manifest lacks the dump's date")
		}
		return output
	}
	run()
	s.requests()
	must(0, os.Truncate(filepath.Join(s.dir, "cache", "data", dumpPath), int64(len(files[dumpPath])/2)))
	if output := run(); !strings.Contains(output, "computed 0 steps") || len(s.requests()[dumpPath]) != 1 {
		t.Errorf("a damaged dump was not simply fetched again:\n%s", output)
	}
}

func TestFetchSaysThatItWaits(t *testing.T) {
	t.Parallel()
	limited := func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusTooManyRequests) }
	files := map[string][]byte{"text8/text8.zip": zipped("text8", []byte("a b c"))}
	output := newSite(t, files, func(string) []fault { return []fault{limited} }).sentbench(t, "data", "fetch", "text8")
	if !strings.Contains(output, "429 Too Many Requests; waiting out its rate limit") {
		t.Errorf("it printed\n%s", output)
	}
}
