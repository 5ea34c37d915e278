package store

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"testing"

	"sentbench/internal/filetest"
)

const (
	latestList = "/enwiki/latest/enwiki-latest-sha1sums.txt"
	latestDump = "/enwiki/latest/enwiki-latest-pages-articles-multistream.xml.bz2"
	datedDump  = "/enwiki/20261101/enwiki-20261101-pages-articles-multistream.xml.bz2"
)

// wikimedia returns a store whose dump is at the given path of a server laid out as Wikimedia's is.
func wikimedia(t *testing.T, address string, files map[string][]byte) Store {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, ok := files[r.URL.Path]; ok {
			content(body)(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return storeWith(t, "files: {%s: {copies: [{url: %s}]}}", dumpFile, server.URL+address)
}

func listOf(dump []byte) []byte {
	return fmt.Appendf(nil, "%x  enwiki-20261101-pages-articles-multistream-index.txt.bz2\n%x  %s\n",
		sha1.Sum(nil), sha1.Sum(dump), path.Base(datedDump))
}

func TestDumpIsCheckedByItsPublishedSHA1(t *testing.T) {
	dump := []byte("\x1f\x8b would be refused if it were unpacked")
	for name, store := range map[string]Store{
		"latest has moved on": wikimedia(t, latestDump, map[string][]byte{latestList: listOf(dump), datedDump: dump, latestDump: payload}),
		"only latest":         wikimedia(t, latestDump, map[string][]byte{latestList: listOf(dump), latestDump: dump}),
		"a dated address":     wikimedia(t, datedDump, map[string][]byte{"/enwiki/20261101/enwiki-20261101-sha1sums.txt": listOf(dump), datedDump: dump}),
	} {
		t.Run(name, func(t *testing.T) {
			wantCorpus(t, store, dumpFile, dump)
			if date := store.Find(must(store.Files(dumpFile)), true, 0).Date; date != "2026-11-01" {
				t.Errorf("date %q", date)
			}
			must(0, verify(t, store, dumpFile))
		})
	}
	_, err := wikimedia(t, latestDump, map[string][]byte{latestList: listOf(dump), datedDump: payload}).pathOf(t.Context(), dumpFile)
	filetest.WantError(t, err, datedDump+": wrong checksum")
}

func TestUsersDumpInPlaceOfADownloadIsUsed(t *testing.T) {
	store := wikimedia(t, latestDump, map[string][]byte{latestList: listOf(payload), datedDump: payload})
	own := filetest.Gzipped([]byte("an older dump"))
	filetest.Write(t, wantCorpus(t, store, dumpFile, payload), own)
	wantBytes(t, must(store.pathOf(t.Context(), dumpFile)), own)
	date := store.Find(must(store.Files(dumpFile)), true, 0).Date
	if listed := must(store.Downloads(t.Context(), false)); date != "" || len(listed) > 0 {
		t.Errorf("date %q, downloads %q", date, listed)
	}
}
