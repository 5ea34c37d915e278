package datasets

import (
	"encoding/csv"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"sentbench/internal/mirrortest"
)

func checkSizes(t *testing.T, item Item, task *Task) {
	t.Helper()
	if n := len(task.Texts) + len(task.Questions); n != item.Texts || len(task.Classes) != item.Classes {
		t.Errorf("%d texts in %d classes, but the catalogue says %d in %d", n, len(task.Classes), item.Texts, item.Classes)
	}
	if i := slices.IndexFunc(task.Texts, func(text string) bool { return !utf8.ValidString(text) }); i >= 0 {
		t.Errorf("text %d is not UTF-8", i)
	}
}

func TestBuiltInTasks(t *testing.T) {
	splits := map[string][3]int{
		"20news": {11314, 0, 7532}, "imdb": {25000, 0, 25000}, "subj": {8000, 0, 2000}, "trec": {5452, 0, 500}, "sst2": {67349, 872, 1821},
		"banking77": {10003, 0, 3080}, "mrpc": {2 * 4076, 0, 2 * 1725}, "nfcorpus": {3633, 0, 323},
		"demo-topics": {640, 0, 400}, "demo-sentiment": {640, 0, 400}, "demo-style": {640, 0, 400},
	}
	for _, name := range Names(taskKinds()...) {
		t.Run(name, func(t *testing.T) {
			var store Store
			item := must(Lookup(name))
			if !item.Generated {
				store.Mirror = mirrortest.Path(t)
				mirrortest.Need(t, store, name)
			}
			if testing.Short() && item.Tokens > 1e6 {
				t.Skip("large")
			}
			task := must(store.Task(t.Context(), name, Options{}))
			checkSizes(t, item, task)
			if got := [3]int{len(task.Indices(Train)), len(task.Indices(Dev)), len(task.Indices(Test))}; got != splits[name] {
				t.Errorf("split %v, want %v", got, splits[name])
			}
		})
	}
}

func TestSimilarityTasksAreThoseOfOtherTools(t *testing.T) {
	f := must(os.Open(mirrortest.Expected(t, "sts-glove-6b-50d.csv")))
	defer f.Close()
	want, got := map[string]string{}, map[string]string{}
	for _, record := range must(csv.NewReader(f).ReadAll())[1:] {
		want[record[0]] = record[1]
	}
	for _, name := range must(Expand([]string{"sts-all"})) {
		got[name] = strconv.Itoa(must(Lookup(name)).Texts / 2)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStandardFrequencies(t *testing.T) {
	store := Store{Mirror: mirrortest.Path(t)}
	mirrortest.Need(t, store, "enwiki-vocab")
	shares := must(store.Frequencies(t.Context(), "enwiki-vocab"))
	if weight := 1e-3 / (1e-3 + shares["the"]); len(shares) != 188_033 || math.Abs(weight-0.0203786675) > 1e-10 {
		t.Errorf(`%d words; "the" weighs %v`, len(shares), weight)
	}
}

func TestSiteGivesWhatTheMirrorDoes(t *testing.T) {
	mirror := mirrortest.Path(t)
	mirrortest.Need(t, Store{Mirror: mirror}, "subj", "sts16/headlines", "glove-840b-sick-subset")
	site := storeWith(t, "site: %s/", serve(t, http.FileServer(http.Dir(mirror))))
	for _, name := range []string{"subj", "sts16/headlines"} {
		if must(site.Task(t.Context(), name, Options{})).Digest() != must(Store{Mirror: mirror}.Task(t.Context(), name, Options{})).Digest() {
			t.Errorf("%s differs", name)
		}
	}
	if err := site.Fetch(t.Context(), "glove-840b-sick-subset"); err != nil {
		t.Error(err)
	}
}

func BenchmarkBuiltIn(b *testing.B) {
	store := Store{Mirror: mirrortest.Path(b)}
	for _, name := range []string{"20news", "imdb", "enwiki-vocab", "sts12/MSRpar"} {
		b.Run(name, func(b *testing.B) {
			mirrortest.Need(b, store, name)
			for b.Loop() {
				must(0, store.Fetch(b.Context(), name))
			}
		})
	}
}
