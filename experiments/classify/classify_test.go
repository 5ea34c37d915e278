package classify

import (
	"slices"
	"testing"

	"sentbench/datasets"
	"sentbench/experiments/steps"
)

func TestNestedFoldsTestEachTextOnce(t *testing.T) {
	task := &steps.Task{Task: datasets.Task{Labels: slices.Repeat([]int{0, 1, 1}, 13)}}
	rounds, err := Job{OuterFolds: 10}.rounds(task)
	if err != nil || len(rounds) != 10 {
		t.Fatalf("%d rounds, error %v", len(rounds), err)
	}
	tested := map[int]int{}
	for _, r := range rounds {
		for _, text := range r.test {
			if tested[text]++; slices.Contains(r.train, text) || tested[text] > 1 {
				t.Errorf("text %d is used twice", text)
			}
		}
		if len(r.train)+len(r.test) != len(task.Labels) {
			t.Error("a round leaves texts out")
		}
	}
	if len(tested) != len(task.Labels) {
		t.Errorf("%d texts are tested", len(tested))
	}
}

func TestBuiltInTasksKeepTheirFolds(t *testing.T) {
	task := &steps.Task{Task: datasets.Task{Labels: slices.Repeat([]int{0, 1}, 20)}, Copies: slices.Repeat([]int{0, 1, 2, 3}, 10)}
	for _, own := range []bool{false, true} {
		rounds, err := Job{OuterFolds: 10, CopiesShareFolds: own}.rounds(task)
		if err != nil {
			t.Fatal(err)
		}
		if leaks := slices.Contains(seenInTraining(task, rounds), true); leaks == own {
			t.Errorf("own task %t: copies in other folds %t", own, leaks)
		}
	}
}
