// Mutate checks that the step cache never hides a change to the code.
//
// It fills a cache by running the demo. Then it changes one line at a time in a
// copy of the source, and runs the demo twice: warm, from that cache, and cold,
// from an empty one. Both must give the same results. Lines are drawn from
// those that the demo executes, going round the packages in turn. Nothing here
// asks sentbench which code it thinks that a step depends on.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
)

func main() {
	tree := flag.String("tree", ".", "the root of the repository")
	count := flag.Int("count", 0, "how many mutations must run to the end (default one in each package, and at least 40)")
	seed := flag.Uint64("seed", 1, "the seed that draws them")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*tree, *count, *seed); err != nil {
		log.Fatal("mutate: ", err)
	}
}

func run(tree string, count int, seed uint64) error {
	dir, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	w, err := newWorkspace(tree, dir)
	if err != nil {
		return err
	}
	executed, err := w.executedLines()
	if err != nil {
		return err
	}
	candidates, err := findMutations(w.tree, executed)
	if err != nil {
		return err
	}
	if err := w.fillCache(); err != nil {
		return err
	}
	return errors.Join(checkHarmlessEdits(w, candidates), checkMutations(w, candidates, count, seed))
}

// checkHarmlessEdits makes all the edits that should retrain nothing at once.
func checkHarmlessEdits(w *workspace, candidates []mutation) error {
	var edits []mutation
	for _, pattern := range []string{"cmd/sentbench/cli/train*.go", "wordvec/models/*help.go", "harness/scheduler.go", "reports/*.go"} {
		edit, err := rewordText(w.tree, pattern)
		if err != nil {
			return err
		}
		edits = append(edits, edit)
	}
	encoder := slices.IndexFunc(candidates, func(m mutation) bool { return m.file == "sentvec/sif.go" && m.old == "+" })
	if encoder < 0 {
		return errors.New("found no sum to change in sentvec/sif.go")
	}
	edits = append(edits, candidates[encoder])
	for _, edit := range edits {
		fmt.Printf("%-10s %v\n", "edit", edit)
	}
	if err := w.build(edits...); err != nil {
		return err
	}
	retrained, err := w.retrained()
	if err != nil {
		return err
	}
	if retrained > 0 {
		return fmt.Errorf("edits to help text, the scheduler, a report and an encoder retrained %d models", retrained)
	}
	fmt.Println("These edits retrained nothing.")
	return nil
}

// outcome is what became of a mutation.
type outcome string

const (
	changed   outcome = "changed"   // the results changed, warm and cold alike
	unchanged outcome = "unchanged" // the results stayed the same, warm and cold
	hidden    outcome = "HIDDEN"    // the warm run differs from the cold one
	broken    outcome = "broken"    // it does not compile, fails both ways, or gives other results each time
)

func checkMutations(w *workspace, candidates []mutation, count int, seed uint64) error {
	// This mutation once passed the gate with a warm cache, and failed it with a cold one.
	known := slices.IndexFunc(candidates, func(m mutation) bool { return m.function == "WriteTexts" && m.old == `'\n'` })
	if known < 0 {
		return errors.New("found no line break to change in WriteTexts")
	}
	tally := map[outcome]int{}
	packages := map[string]bool{}
	ran := 0
	try := func(m mutation) outcome {
		result := tryMutation(w, m)
		fmt.Printf("%-10s %v\n", result, m)
		tally[result]++
		if result != broken {
			ran++
			packages[m.folder()] = true
		}
		return result
	}
	control := try(candidates[known])

	queues := byPackage(slices.Delete(candidates, known, known+1), seed)
	leastTurns := 0
	if count == 0 {
		count, leastTurns = 40, len(queues)
	}
	const triesForEachTurn = 4
	for turn := 0; (ran < count || turn < leastTurns) && turn < count*len(queues); turn++ {
		queue := &queues[turn%len(queues)]
		for range min(triesForEachTurn, len(*queue)) {
			m := (*queue)[0]
			*queue = (*queue)[1:]
			if try(m) != broken {
				break
			}
		}
	}

	fmt.Printf("%d mutations in %d of %d packages: %d changed the results, %d did not, and the cache hid %d. Another %d broke the program.\n",
		ran, len(packages), len(queues), tally[changed], tally[unchanged], tally[hidden], tally[broken])
	switch {
	case tally[hidden] > 0:
		return errors.New("a warm run differs from a cold one")
	case control != changed:
		return errors.New("the mutation of WriteTexts changed no result, so the check may be blind")
	case ran < count:
		return fmt.Errorf("only %d mutations ran", ran)
	}
	return nil
}

func tryMutation(w *workspace, m mutation) outcome {
	if w.build(m) != nil {
		return broken
	}
	warmResults := make(chan string)
	go func() { warmResults <- w.results(true) }()
	cold := w.results(false)
	warm := <-warmResults
	switch {
	case warm == cold && cold == failed:
		return broken
	case warm == cold && cold == w.original:
		return unchanged
	case warm == cold:
		return changed
	case warm != w.original && w.results(false) != cold:
		return broken // A mutation can bring in a race.
	}
	return hidden
}
