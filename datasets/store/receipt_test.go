package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sentbench/internal/filetest"
)

func wantBytes(t *testing.T, path string, want []byte) {
	t.Helper()
	if got, err := os.ReadFile(path); !bytes.Equal(got, want) {
		t.Errorf("%s has other bytes (%v)", path, err)
	}
}

func TestUsersFileInTheCacheIsLeftAlone(t *testing.T) {
	s := serve(t, content(payload))
	store := text8Store(t, s)
	target := filetest.Write(t, store.cachePath(must(store.Files(text8))[0]), "my own corpus")
	_, err := store.pathOf(t.Context(), text8)
	filetest.WantError(t, err, target+": damaged: wrong checksum", "remove it and fetch it again")
	wantBytes(t, target, []byte("my own corpus"))

	filetest.Write(t, target, payload)
	must(store.pathOf(t.Context(), text8))
	if listed := must(store.Downloads(t.Context(), false)); len(listed) > 0 || len(s.asked()) > 0 {
		t.Errorf("%q listed as downloads, after %d requests", listed, len(s.asked()))
	}

	must(0, os.Remove(target))
	must(0, os.Symlink(filepath.Join(t.TempDir(), "unmounted"), target))
	_, err = store.pathOf(t.Context(), text8)
	filetest.WantError(t, err, target)
	must(os.Readlink(target))
}

func TestChangedDownloadIsSeenAndKept(t *testing.T) {
	for _, name := range []string{text8, dumpFile} {
		store := text8Store(t, serve(t, content(payload)))
		if name == dumpFile {
			store = storeWith(t, "site: %s", serve(t, content(payload)).URL)
		}
		path := wantCorpus(t, store, name, payload)
		modified := must(os.Stat(path)).ModTime()
		changed := bytes.Clone(payload)
		changed[len(changed)/2] ^= 1
		must(0, os.Chtimes(filetest.Write(t, path, changed), modified, modified))

		filetest.WantError(t, verify(t, store, name), path, "damaged", "fetch it again")
		if listed := must(store.Downloads(t.Context(), true)); len(listed) > 0 {
			t.Errorf("%q would be pruned", listed)
		}
		wantCorpus(t, store, name, payload)
		wantBytes(t, must(filepath.Glob(path + ".changed-*"))[0], changed)
	}
}

func TestMakersChecksumOutranksOurDigest(t *testing.T) {
	const reviews = "imdb/aclImdb_v1.tar.gz"
	archive := filetest.Tarball(Member{"a", []byte("text")})
	address := serve(t, content(archive)).URL
	all := func(string) bool { return true }
	pin := "files: {%s: {content: %s, copies: [{url: %s, checksum: %s}]}}"

	ctx, notes := noting(t)
	members := must(storeWith(t, pin, reviews, sha(nil), address, sha(archive)).ReadArchive(ctx, reviews, all))
	if len(members) != 1 || len(*notes) != 1 || !strings.Contains((*notes)[0], "maker's checksum") {
		t.Errorf("members %q, notes %q", members, *notes)
	}
	wantCorpus(t, storeWith(t, pin, text8, sha(nil), address, sha(archive)), text8, archive)

	// A user's further copy cannot pass other content off under the built-in digest.
	usual := must(Store{}.Files(reviews))[0].Digest
	_, err := storeWith(t, pin, reviews, usual, address, sha(archive)).ReadArchive(ctx, reviews, all)
	filetest.WantError(t, err, "wrong checksum")
}

func TestEveryFileHasADigestAndWebAddresses(t *testing.T) {
	builtIn := must(builtInCatalogue())
	must(readUserCatalogue("catalogue.yaml", builtIn))
	for name, e := range builtIn.Files {
		if (e.digest() == "") != (name == dumpFile) {
			t.Errorf("%s has the digest %q", name, e.digest())
		}
	}
	for _, name := range []string{"20news/20news-bydate.tar.gz", "enwik9/enwik9.zip", "glove/glove.840B.300d.zip", "sts12/STS.input.MSRpar.txt"} {
		if n := len(must(Store{}.Files(name))[0].addresses); n != 2 {
			t.Errorf("%s has %d addresses, want 2", name, n)
		}
	}
}
