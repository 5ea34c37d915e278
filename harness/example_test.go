package harness_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"sentbench/harness"
	"sentbench/harness/step"
)

// greeting is a job: its fields are its settings.
type greeting struct{ Name string }

func (g greeting) Run(_ context.Context, w *step.Work) error {
	return os.WriteFile(filepath.Join(w.Dir, "greeting.txt"), []byte("hello, "+g.Name), 0o666)
}

func Example() {
	dir, err := os.MkdirTemp("", "cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	cache, err := harness.OpenCache(dir)
	if err != nil {
		panic(err)
	}
	defer cache.Close()

	greet := &step.Step{Kind: "greet", Job: greeting{Name: "world"}}
	plan := harness.NewPlan(greet)
	for range 2 {
		outcome, err := plan.Run(context.Background(), cache, harness.Options{})
		if err != nil {
			fmt.Println(err)
			return
		}
		text, _ := os.ReadFile(filepath.Join(plan.Dir(greet), "greeting.txt"))
		fmt.Printf("%s: %d computed, %d cached\n", text, outcome.Computed, outcome.Cached)
	}
	// Output:
	// hello, world: 1 computed, 0 cached
	// hello, world: 0 computed, 1 cached
}
