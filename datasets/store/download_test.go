package store

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sentbench/internal/filetest"
	"sentbench/internal/progress"
	"sentbench/internal/unpack"
)

const (
	text8     = "text8/text8.zip"
	rareWords = "rarewords/luong_rare.txt"
	dumpFile  = "wikipedia/enwiki-latest-pages-articles-multistream.xml.bz2"
)

func (s Store) pathOf(ctx context.Context, name string) (string, error) {
	path, _, err := s.Locate(ctx, must(s.Files(name)))
	return path, err
}

func verify(t *testing.T, s Store, name string) error {
	s.CheckOnly = true
	_, err := s.pathOf(t.Context(), name)
	return err
}

var payload = filetest.Zipped(Member{"text8", func() (text []byte) {
	for i := range 3000 {
		text = fmt.Appendf(text, "word%d ", i*i)
	}
	return text
}()})

// server answers the first requests by its script, and the rest by the script's last entry.
// It has no list of a dump's checksums.
type server struct {
	*httptest.Server
	mu     sync.Mutex
	ranges []string
}

func serve(t *testing.T, script ...http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "sentbench/") {
			t.Errorf("User-Agent %q", r.UserAgent())
		}
		if strings.HasSuffix(r.URL.Path, "-sha1sums.txt") {
			http.NotFound(w, r)
			return
		}
		s.mu.Lock()
		handler := script[min(len(s.ranges), len(script)-1)]
		s.ranges = append(s.ranges, r.Header.Get("Range"))
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ranges)
}

func content(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	}
}

func ignoresRange(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(payload) }

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func dropsAfter(n int, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body[:n])
		w.(http.Flusher).Flush()
	}
}

func stalls(w http.ResponseWriter, r *http.Request) {
	dropsAfter(1000, payload)(w, r)
	<-r.Context().Done()
}

func text8Store(t *testing.T, servers ...*server) Store {
	var copies []string
	for _, s := range servers {
		copies = append(copies, fmt.Sprintf("{url: %s/text8.zip, bytes: %d, checksum: %s}", s.URL, len(payload), sha(payload)))
	}
	return storeWith(t, "files: {text8/text8.zip: {copies: [%s]}}", strings.Join(copies, ", "))
}

func wantCorpus(t *testing.T, store Store, name string, want []byte) string {
	t.Helper()
	path, err := store.pathOf(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(must(os.ReadFile(path)), want) {
		t.Fatalf("%s has other bytes", path)
	}
	if left := must(store.Downloads(t.Context(), true)); !slices.Equal(left, []string{sideFile(path, "receipt"), path}) {
		t.Errorf("the cache holds %q, want only %s", left, path)
	}
	return path
}

func TestDownloadRecovers(t *testing.T) {
	good := content(payload)
	wrongPlace := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Range", fmt.Sprintf("bytes 5-%d/%d", len(payload)-1, len(payload)))
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write(payload[5:])
	}
	for name, c := range map[string]struct {
		script []http.HandlerFunc
		ranges []string
	}{
		"at once":            {[]http.HandlerFunc{good}, []string{""}},
		"busy":               {[]http.HandlerFunc{status(429), status(503), good}, []string{"", "", ""}},
		"forbidden at first": {[]http.HandlerFunc{status(403), status(403), good}, []string{"", "", ""}},
		"dropped":            {[]http.HandlerFunc{dropsAfter(1000, payload), good}, []string{"", "bytes=1000-"}},
		"dropped early":      {[]http.HandlerFunc{dropsAfter(10, payload), good}, []string{"", "bytes=10-"}},
		"Range ignored":      {[]http.HandlerFunc{dropsAfter(1000, payload), ignoresRange}, []string{"", "bytes=1000-"}},
		"Range misread":      {[]http.HandlerFunc{dropsAfter(1000, payload), wrongPlace, good}, []string{"", "bytes=1000-", ""}},
		"wrong, then right":  {[]http.HandlerFunc{content([]byte("<html>")), content(make([]byte, len(payload))), good}, []string{"", "", ""}},
		"dropped, then busy": {[]http.HandlerFunc{dropsAfter(1000, payload), status(503), good}, []string{"", "bytes=1000-", "bytes=1000-"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, c.script...)
			store := text8Store(t, s)
			wantCorpus(t, store, text8, payload)
			wantCorpus(t, store, text8, payload) // from the cache, with no request
			if diff := cmp.Diff(c.ranges, s.asked()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestBadAddressIsReportedAndTheNextTried(t *testing.T) {
	for cause, handler := range map[string]http.HandlerFunc{
		"answered 404":    status(404),
		"answered 403":    status(403),
		"answered 503":    status(503),
		"wrong checksum":  content(make([]byte, len(payload))),
		"offers 100":      content(payload[:100]),
		"a web page":      content([]byte("<!DOCTYPE html><html>Sign in</html>")),
		"broke off":       dropsAfter(1000, payload),
		"larger than the": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) },
		"10 redirects":    func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) },
	} {
		t.Run(cause, func(t *testing.T) {
			bad := serve(t, handler)
			store := text8Store(t, bad)
			_, err := store.pathOf(t.Context(), text8)
			filetest.WantError(t, err, cause, bad.URL, "put it at "+store.Cache)
			if place := store.Find(must(store.Files(text8)), true, 0).Place; place != ToDownload {
				t.Errorf("a failed download left the file %s", place)
			}
			if _, err := text8Store(t, bad, serve(t, content(payload))).pathOf(t.Context(), text8); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSilentServerIsLeft(t *testing.T) {
	store := text8Store(t, serve(t, stalls, content(payload)))
	store.longestSilence = 200 * time.Millisecond
	wantCorpus(t, store, text8, payload)
}

// interrupted leaves a partial download, as Ctrl-C does.
func interrupted(t *testing.T, store Store) (partial string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := store.pathOf(progress.With(ctx, func(done, _ int64) {
		if done == 1000 {
			cancel()
		}
	}), text8)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v, want the cancellation", err)
	}
	return must(store.Downloads(t.Context(), true))[0]
}

func TestLaterRunResumes(t *testing.T) {
	for name, c := range map[string]struct {
		left   []byte
		ranges []string
	}{
		"sound":    {payload[:1000], []string{"", "bytes=1000-"}},
		"damaged":  {make([]byte, 1000), []string{"", "bytes=1000-", ""}},
		"complete": {payload, []string{"", fmt.Sprintf("bytes=%d-", len(payload))}},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, stalls, content(payload))
			store := text8Store(t, s)
			filetest.Write(t, interrupted(t, store), c.left)
			if left := store.Find(must(store.Files(text8)), true, 0).DownloadBytes; left != int64(len(payload)-len(c.left)) {
				t.Errorf("%d bytes to download", left)
			}
			wantCorpus(t, store, text8, payload)
			if diff := cmp.Diff(c.ranges, s.asked()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestUnpinnedFileIsNeverSpliced(t *testing.T) {
	newer := filetest.Gzipped(payload)
	for name, script := range map[string][]http.HandlerFunc{
		"after a longer file":  {dropsAfter(len(newer)+1, slices.Concat(payload, payload)), content(newer)},
		"after a shorter file": {dropsAfter(1000, filetest.Gzipped(payload[1:])), content(newer)},
	} {
		t.Run(name, func(t *testing.T) {
			store := storeWith(t, "site: %s", serve(t, script...).URL)
			wantCorpus(t, store, dumpFile, newer)
			if digest := must(store.Files(dumpFile))[0].Digest; digest != "" {
				t.Errorf("digest %q for a file that changes", digest)
			}
		})
	}
}

func TestUnpinnedFileMustUnpackWhole(t *testing.T) {
	dump := filetest.Gzipped(payload)
	flipped := bytes.Clone(dump)
	flipped[len(dump)-20] ^= 1
	for cause, served := range map[string][]byte{"not compressed": []byte(`{"error": "quota"}`), "damaged": flipped, "cut short": dump[:len(dump)-20]} {
		t.Run(cause, func(t *testing.T) {
			s := serve(t, content(served))
			_, err := storeWith(t, "site: %s", s.URL).pathOf(t.Context(), dumpFile)
			filetest.WantError(t, err, cause, s.URL)
			if asked := len(s.asked()); asked != 1+wrongFileRetries {
				t.Errorf("%d requests", asked)
			}
		})
	}

	store := storeWith(t, "site: %s", serve(t, content(dump)).URL)
	for _, damaged := range [][]byte{flipped, dump[1:], nil} {
		filetest.Write(t, wantCorpus(t, store, dumpFile, dump), damaged)
		filetest.WantError(t, verify(t, store, dumpFile), "damaged", "fetch it again")
	}
	store.Mirror = t.TempDir()
	mirrored := filetest.Write(t, filepath.Join(store.Mirror, store.Find(must(store.Files(dumpFile)), true, 0).Files[0]), flipped)
	filetest.WantError(t, verify(t, store, dumpFile), mirrored+": damaged")
}

func TestOneDownloadServesMany(t *testing.T) {
	s := serve(t, content(payload))
	store := text8Store(t, s)
	var group sync.WaitGroup
	for range 6 { // each opens the lock file itself, as a process would
		group.Go(func() {
			if _, err := store.pathOf(t.Context(), text8); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if n := len(s.asked()); n != 1 {
		t.Errorf("%d requests, want 1", n)
	}
}

func TestSiteMustServeThePinnedBytes(t *testing.T) {
	store := storeWith(t, "site: %s", serve(t, content([]byte("a\tb\t1\n"))).URL)
	_, _, err := store.Read(t.Context(), rareWords)
	filetest.WantError(t, err, "/rarewords/luong_rare.txt: wrong checksum", "not tried (offline)")
}

func TestOnlyTheNamedMemberIsTaken(t *testing.T) {
	wanted := []byte("a\tb\t1\nc\td\t2\ne\tf\t3\n")
	archive := filetest.Tarball(Member{"../../../escaped", []byte("x")}, Member{"./pairs", wanted})
	store := storeWith(t, "files: {rarewords/luong_rare.txt: {copies: [{checksum: %s}, {url: %s, member: pairs}]}}",
		sha(wanted), serve(t, content(archive)).URL)
	outer := store.Cache
	store.Cache = filepath.Join(outer, "a", "b", "c")
	if got, _, err := store.Read(t.Context(), rareWords); !bytes.Equal(got, wanted) {
		t.Errorf("read %q, %v", got, err)
	}
	must(0, filepath.WalkDir(outer, func(path string, d os.DirEntry, err error) error {
		if d.Name() == "escaped" {
			t.Errorf("wrote %s", path)
		}
		return err
	}))
}

func TestClientSettings(t *testing.T) {
	var store Store
	if store.client().Transport.(*http.Transport).Proxy == nil {
		t.Error("proxy settings are ignored")
	}
	// Only the rule is asked: no request is made.
	elsewhere := &http.Request{URL: must(url.Parse("https://data.invalid/x"))}
	if err := store.client().CheckRedirect(elsewhere, nil); !errors.Is(err, errOffline) {
		t.Errorf("offline, a redirect to another machine gives %v", err)
	}
}

func TestContactIsSent(t *testing.T) {
	t.Setenv("SENTBENCH_CONTACT", " someone@example.org\n")
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.UserAgent(), "; someone@example.org)") {
			t.Errorf("User-Agent %q", r.UserAgent())
		}
		content(payload)(w, r)
	})
	wantCorpus(t, text8Store(t, s), text8, payload)
}

// NFS refuses an exclusive lock on a file that is open only for reading.
func TestLockIsOpenForWriting(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	var modes []os.FileMode
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for _, link := range must(filepath.Glob("/proc/self/fd/*")) {
			if path, _ := os.Readlink(link); filepath.Base(path) == ".lock-text8.zip" {
				modes = append(modes, must(os.Lstat(link)).Mode().Perm()&0o600) // A link's mode says how its file was opened.
			}
		}
		content(payload)(w, r)
	})
	wantCorpus(t, text8Store(t, s), text8, payload)
	if !slices.Equal(modes, []os.FileMode{0o600}) {
		t.Errorf("the lock is open as %v", modes)
	}
}

func TestTarballLimits(t *testing.T) {
	var huge bytes.Buffer
	must(0, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "a", Size: 1 << 40}))
	for name, archive := range map[string][]byte{
		"declared": filetest.Gzipped(huge.Bytes()),
		"streamed": filetest.Tarball(slices.Repeat([]Member{{"empty", nil}}, 100)...),
	} {
		_, err := readTarball(t.Context(), filetest.Write(t, filepath.Join(t.TempDir(), name), archive), 10_000, func(string) bool { return true })
		if !errors.Is(err, unpack.ErrTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
