// Package mutate tests that the step cache never hides a change to the code.
// It is slow, and only "make test-mutations" runs it.
//
// It fills a cache by running the demo. Then it changes one line at a time in a
// copy of the source, and runs the demo twice: warm, from that cache, and cold,
// from an empty one. Both must give the same results. Lines are drawn from
// those that the demo executes, going round the packages in turn. Nothing here
// asks sentbench which code it thinks that a step depends on.
package mutate

import (
	"flag"
	"slices"
	"testing"
)

var (
	count = flag.Int("mutations", 0, "how many mutations must run to the end (default one in each package, and at least 40)")
	seed  = flag.Uint64("seed", 1, "the seed that draws them")
)

func TestCacheKeys(t *testing.T) {
	w := newWorkspace(t, "../..")
	candidates := findMutations(t, w.tree, w.executedLines(t))
	w.fillCache(t)
	t.Run("harmless edits retrain nothing", func(t *testing.T) { testHarmlessEdits(t, w, candidates) })
	t.Run("no mutation is hidden", func(t *testing.T) { testMutations(t, w, candidates) })
}

// testHarmlessEdits makes all the edits that should retrain nothing at once.
func testHarmlessEdits(t *testing.T, w *workspace, candidates []mutation) {
	encoder := slices.IndexFunc(candidates, func(m mutation) bool { return m.file == "sentvec/sif.go" && m.old == "+" })
	if encoder < 0 {
		t.Fatal("found no sum to change in sentvec/sif.go")
	}
	edits := []mutation{candidates[encoder]}
	for _, pattern := range []string{"cmd/sentbench/cli/train*.go", "wordvec/models/*help.go", "harness/scheduler.go", "reports/*.go"} {
		edits = append(edits, rewordText(t, w.tree, pattern))
	}
	for _, edit := range edits {
		t.Log(edit)
	}
	check(t, w.build(t, edits...))

	cache := w.copyOfCache(t)
	before := w.trainedModels(t, cache)
	_, err := w.demo(cache)
	check(t, err)
	if after := w.trainedModels(t, cache); after != before || before == 0 {
		t.Errorf("the cache held %d trained models, and after the edits %d", before, after)
	}
}

// outcome is what became of a mutation.
type outcome string

const (
	changed   outcome = "changed"   // the results changed, warm and cold alike
	unchanged outcome = "unchanged" // the results stayed the same, warm and cold
	hidden    outcome = "HIDDEN"    // the warm run differs from the cold one
	broken    outcome = "broken"    // it does not compile, fails both ways, or gives other results each time
)

func testMutations(t *testing.T, w *workspace, candidates []mutation) {
	tally := map[outcome]int{}
	packages := map[string]bool{}
	ran := 0
	try := func(m mutation) outcome {
		result := tryMutation(t, w, m)
		t.Logf("%-10s %v", result, m)
		tally[result]++
		if result != broken {
			ran++
			packages[m.folder()] = true
		}
		return result
	}

	// This mutation once passed the gate with a warm cache, and failed it with a cold one.
	known := slices.IndexFunc(candidates, func(m mutation) bool { return m.function == "WriteTexts" && m.old == `'\n'` })
	if known < 0 {
		t.Fatal("found no line break to change in WriteTexts")
	}
	if result := try(candidates[known]); result == unchanged || result == broken {
		t.Error("the mutation of WriteTexts changed no result, so the test may be blind")
	}

	queues := byPackage(slices.Delete(candidates, known, known+1), *seed)
	wanted, leastTurns := *count, 0
	if wanted == 0 {
		wanted, leastTurns = 40, len(queues)
	}
	const triesForEachTurn = 4
	for turn := 0; (ran < wanted || turn < leastTurns) && turn < wanted*len(queues); turn++ {
		queue := &queues[turn%len(queues)]
		for range min(triesForEachTurn, len(*queue)) {
			m := (*queue)[0]
			*queue = (*queue)[1:]
			if try(m) != broken {
				break
			}
		}
	}

	t.Logf("%d mutations in %d of %d packages: %d changed the results, %d did not, and the cache hid %d. Another %d broke the program.",
		ran, len(packages), len(queues), tally[changed], tally[unchanged], tally[hidden], tally[broken])
	if tally[hidden] > 0 {
		t.Error("a warm run differs from a cold one")
	}
	if ran < wanted {
		t.Errorf("only %d mutations ran", ran)
	}
}

func tryMutation(t *testing.T, w *workspace, m mutation) outcome {
	if w.build(t, m) != nil {
		return broken
	}
	filled := w.copyOfCache(t)
	warmResults := make(chan string)
	go func() { warmResults <- w.results(filled) }()
	cold := w.results(t.TempDir())
	warm := <-warmResults
	switch {
	case warm == cold && cold == failed:
		return broken
	case warm == cold && cold == w.original:
		return unchanged
	case warm == cold:
		return changed
	case warm != w.original && w.results(t.TempDir()) != cold:
		return broken // A mutation can bring in a race.
	}
	return hidden
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
