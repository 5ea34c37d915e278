package datasets

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"sentbench/datasets/table"
	"sentbench/internal/filetest"
)

func TestExpand(t *testing.T) {
	for name, want := range map[string]int{"sts": 19, "sts-all": 26, "sts13": 3, "sick": 1, "senteval": 6, "words": 6, "demo-sts": 10, "imdb": 1} {
		if got := must(Expand([]string{name, name})); len(got) != want {
			t.Errorf("%s is %d tasks, want %d", name, len(got), want)
		}
	}
	_, err := Expand([]string{"20new"})
	filetest.WantError(t, err, `did you mean "20news"`)
	_, err = Lookup("sts12", Pairs)
	filetest.WantError(t, err, "is 5 tasks", "sts12/MSRpar")
	_, err = Lookup("imdb", Corpus)
	filetest.WantError(t, err, "unknown corpus")
}

func TestCatalogueAndRegistryAgree(t *testing.T) {
	names := map[string]bool{}
	for _, e := range entries() {
		item := must(Store{}.Describe(e.Name))
		if names[e.Name] || item.Credit == "" || item.Summary == "" || (item.Digest == "") != (e.Name == "wikipedia") {
			t.Errorf("repeated or incomplete: %+v", item)
		}
		names[e.Name] = true
	}
	if must(Store{}.Describe("glove-6b-100d")).Digest == must(Store{}.Describe("glove-6b-200d")).Digest {
		t.Error("two members of one archive share a digest")
	}
}

func TestEveryFileOfTheCatalogueIsUsed(t *testing.T) {
	var catalogue struct{ Files map[string]yaml.Node }
	must(0, yaml.Unmarshal(must(os.ReadFile("store/catalogue.yaml")), &catalogue))
	for _, e := range entries() {
		for _, path := range e.files {
			delete(catalogue.Files, path)
		}
	}
	for path := range catalogue.Files {
		t.Errorf("no item uses %s", path)
	}
}

func TestMissingFileSaysWhereToPutIt(t *testing.T) {
	store := Store{Cache: t.TempDir()}
	target := filepath.Join(store.Cache, "data", "imdb", "aclImdb_v1.tar.gz")
	_, err := store.Task(t.Context(), "imdb", Options{})
	filetest.WantError(t, err, "put it at "+target, "SENTBENCH_MIRROR", "aclImdb_v1.tar.gz: not tried (offline)")
	filetest.WantError(t, store.Available("imdb"), "put it at "+target)
	filetest.WantError(t, store.Available("wiki-50m"), "no download address")
	if err := store.Available("demo-topics"); err != nil {
		t.Error(err)
	}
}

func TestDamagedMirrorIsAnError(t *testing.T) {
	store := Store{Mirror: t.TempDir(), Cache: t.TempDir()}
	for name, content := range map[string][]byte{
		"rarewords":           []byte("a\tb\t1\n"),
		"20news":              filetest.Tarball(classDocuments("20news-bydate-%s/%s/%d", "a", "b")...),
		"imdb":                []byte("not an archive"),
		"glove-6b-50d-subset": filetest.Gzipped([]byte("the 1 2\n")),
	} {
		path := filetest.Write(t, filepath.Join(store.Mirror, must(store.Find(name)).Files[0]), content)
		filetest.WantError(t, store.Fetch(t.Context(), name), path+": damaged")
	}
}

// Archives in the makers' layouts, whose members come in any order and among others.
func TestPackingMakesNoDifference(t *testing.T) {
	news := classDocuments("20news-bydate-%s/%s/%d", "rec.autos", "sci.med")
	reviews := classDocuments("aclImdb/%s/%s/%d_7.txt", "neg", "pos")
	news[12].Body = []byte("caf\xe9 train")
	var corpora [][]byte
	for _, reverse := range []bool{false, true} {
		store := storeWith(t, "files: {%s: {content: %s}, %s: {content: %s}}", newsgroupsFile, contentDigest(news), imdbFile, contentDigest(reviews))
		store.Mirror = t.TempDir()
		for path, documents := range map[string][]document{newsgroupsFile: news, imdbFile: reviews} {
			documents = slices.Clone(documents)
			if reverse {
				slices.Reverse(documents)
				documents = append(documents, document{"aclImdb/train/unsup/0_0.txt", nil}, document{"aclImdb/train/urls_pos.txt", nil})
			}
			filetest.Write(t, filepath.Join(store.Mirror, path), filetest.Tarball(documents...))
		}
		task := must(store.Task(t.Context(), "imdb", Options{}))
		if task.Texts[6] != "From: x\n\ntrain pos 0" || task.Labels[6] != 1 || task.Split[11] != Train || task.Split[12] != Test {
			t.Errorf("imdb is %+v", task)
		}
		if text := must(store.Task(t.Context(), "20news", Options{Strip: true})).Texts[1]; text != "train rec.autos<br />1" {
			t.Errorf("stripped post %q", text)
		}
		corpora = append(corpora, must(os.ReadFile(must(store.Corpus(t.Context(), "task-texts")))))
	}
	text := string(corpora[0])
	if !bytes.Equal(corpora[0], corpora[1]) || strings.Count(text, "\n") != 24 || strings.Contains(text, "test") || !strings.Contains(text, "café") {
		t.Errorf("task-texts:\n%s\nand\n%s", corpora[0], corpora[1])
	}
}

func TestVectorsNameTheirMember(t *testing.T) {
	archive := filetest.Zipped(document{"glove.6B.50d.txt", []byte("a 1\n")}, document{"glove.6B.100d.txt", []byte("a 1 2\n")})
	store := storeWith(t, "files: {glove/glove.6B.zip: {copies: [{url: %s, checksum: %s}]}}", serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { must(w.Write(archive)) })), sha(archive))
	path := must(store.Vectors(t.Context(), "glove-6b-50d"))
	if text := must(table.ReadText(path, "")); text != "a 1\n" {
		t.Errorf("%s holds %q", path, text)
	}
}

func TestOverlay(t *testing.T) {
	usual := must(Store{}.Describe("glove-840b"))
	added := storeWith(t, "files: {glove/glove.840B.300d.zip: {copies: [{url: 'http://localhost:1/a.zip'}]}}")
	if got := must(added.Describe("glove-840b")); got != usual || must(added.Find("glove-840b")).Addresses[0] != "http://localhost:1/a.zip" {
		t.Errorf("another address changed the item to %+v", got)
	}
	other := storeWith(t, "files: {text8/text8.gz: {tokens: 500, copies: [{url: 'http://localhost:1/a', checksum: %s}]}}", sha(nil))
	if got := must(other.Describe("text8")); got.Digest != sha(nil) || got.Tokens != 500 {
		t.Errorf("other data gives %+v", got)
	}
	if diff := cmp.Diff([]string{"http://localhost:1/a"}, must(other.Find("text8")).Addresses); diff != "" {
		t.Error(diff)
	}
	for text, want := range map[string]string{
		"version: 2\nnovelty: 1":                        "version 2",
		"version: 1\nfile: {}":                          `site.yaml:2: unknown key "file"; did you mean "files"?`,
		"files:\n  text8/text9.zip: {}":                 `site.yaml:2: unknown file "text8/text9.zip"; did you mean "text8/text8.zip"?`,
		"files:\n  text8/text8.zip:\n    content: 12ab": `site.yaml:3: "12ab" is not a SHA-256`,
		"version: 1\nsite: /a/folder":                   "site.yaml:2: an address must start with http",
		"files: [":                                      "site.yaml:1:",
		strings.Repeat("# padding\n", (1<<20)/9):        "larger than the limit",
	} {
		_, err := storeWith(t, "%s", text).Describe("text8")
		filetest.WantError(t, err, want)
	}
}

func TestDownloadsLeavesOthersFiles(t *testing.T) {
	store := Store{Cache: t.TempDir()}
	if found := must(store.Downloads(t.Context(), true)); found != nil {
		t.Errorf("an empty cache holds %q", found)
	}
	want := []string{must(store.Corpus(t.Context(), "demo"))}
	for _, other := range []string{"text8/notes.txt", "text8/text8.zip", "demo/mine.txt", "wiki-50m/wiki-50m.txt.zst"} {
		filetest.Write(t, filepath.Join(store.Cache, "data", other), "")
	}
	if diff := cmp.Diff(want, must(store.Downloads(t.Context(), true))); diff != "" {
		t.Error(diff)
	}
}

func TestStripPost(t *testing.T) {
	post := "From: ann\nSubject: cars\n\nBob writes:\n> is it fast?\nIt is.\n\nAnd red.\n-- \nAnn, rec.autos\n"
	if got := stripPost(post); got != "It is.\n\nAnd red." {
		t.Errorf("got %q", got)
	}
}

func FuzzCatalogue(f *testing.F) {
	f.Add("version: 1\nsite: http://localhost/x\nfiles: {text8/text8.zip: {tokens: 5, copies: [{checksum: " + sha(nil) + "}]}}")
	f.Add("files: {text8/text8.zip: &a {copies: [~, {member: x, checksum: ~}]}, text8/text8.gz: *a}")
	store := Store{Catalogue: filepath.Join(f.TempDir(), "site.yaml")}
	f.Fuzz(func(t *testing.T, text string) {
		filetest.Write(t, store.Catalogue, text)
		if holding, err := store.Find("text8"); err == nil && len(holding.Files) == 0 {
			t.Error("text8 has no file")
		}
	})
}

// The catalogue pins the target's bytes, or no reader would see them.
func FuzzBuiltInFiles(f *testing.F) {
	names := []string{"sts13/FNWN", "sick/test", "stsbenchmark/test", "men", "analogy-msr", "subj", "trec", "sst2"}
	for i, text := range []string{
		"1\t2\n\n", "id\n1\ta\tb\t1\n2\ta\tb\t2\n3\ta\tb\t3\n", "a\tb\tc\td\t1\te\tf\n", "a b 1\r\nc d 2\ne f 3",
		": x\na b c d\n", "From: a\n\nb writes:\n> caf\xe9\n--\nc", "A:b c\nD:e f\n", "a\t0\nb\t1\n",
	} {
		f.Add(uint8(i), text)
		f.Add(uint8(i), "")
	}
	store := Store{Mirror: f.TempDir(), Catalogue: filepath.Join(f.TempDir(), "site.yaml")}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		e, pins := must(find(names[int(which)%len(names)])), "files:\n"
		for _, path := range e.files {
			filetest.Write(t, filepath.Join(store.Mirror, path), text)
			pins += fmt.Sprintf("  %s: {copies: [{checksum: '%s'}]}\n", path, sha([]byte(text)))
		}
		filetest.Write(t, store.Catalogue, pins)
		if task, err := store.Task(t.Context(), e.Name, Options{}); err == nil && len(task.Texts)+len(task.Questions) == 0 {
			t.Error("an empty task was accepted")
		}
		if stripped := stripPost(text); len(stripped) > len(text) {
			t.Errorf("stripping gives %q", stripped)
		}
	})
}

func TestWrittenCorpusIsNamedByItsBytes(t *testing.T) {
	path := must(Store{Cache: t.TempDir()}.Corpus(t.Context(), "demo"))
	if want := sha(must(os.ReadFile(path)))[:digestInName] + ".txt"; filepath.Base(path) != want {
		t.Errorf("%s, want %s", path, want)
	}
}
