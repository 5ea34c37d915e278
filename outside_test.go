package sentbench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// usersProgram registers an encoder, and prints its score from a lasting cache.
const usersProgram = `package main

import (
	"context"
	"fmt"

	"sentbench/datasets"
	"sentbench/experiments"
	"sentbench/harness"
	"sentbench/sentvec"

	"example.org/mine/weights"
)

func build(job sentvec.Job, _ sentvec.NoState) (sentvec.Encoder, error) {
	return sentvec.EncoderFunc(func(ctx context.Context, texts *sentvec.Bags) (*sentvec.Matrix, error) {
		return texts.Mean(ctx, job.Vectors.Input, weights.Of)
	}), nil
}

func main() {
	sentvec.Register(sentvec.Definition[sentvec.NoState]{Info: sentvec.Info{Name: "mine"}, Build: build})
	cache, err := harness.OpenCache("cache")
	if err != nil {
		panic(err)
	}
	options := experiments.Options{Studies: []string{"study.yaml"}, Cache: cache, Store: datasets.Store{Cache: "cache", Offline: true}}
	results, err := experiments.Run(context.Background(), options)
	if err != nil {
		panic(err)
	}
	for _, r := range results.Records {
		if r.Metric == "pearson" {
			fmt.Println(r.Value)
		}
	}
}
`

func TestAnEditToAUsersOwnEncoderIsNeverHidden(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the Go compiler")
	}
	t.Parallel()
	repository, err := filepath.Abs(".")
	check(t, err)
	dir := t.TempDir()
	write := func(name, text string) {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	read := func(name string) string {
		data, err := os.ReadFile(name)
		check(t, err)
		return string(data)
	}
	requirements := strings.Replace(read("go.mod"), "module sentbench", "module example.org/mine", 1)
	write("go.mod", requirements+fmt.Sprintf("require sentbench v0.0.0\nreplace sentbench => %q\n", repository))
	write("go.sum", read("go.sum"))
	write("main.go", usersProgram)
	write("pairs.csv", read("examples/pairs.csv"))
	write("corpus.txt", read("examples/corpus.txt"))
	write("study.yaml", "{name: s, sources: {model: cbow, corpus: corpus.txt, dim: 8, min_count: 1}, methods: mine, tasks: pairs.csv}")

	score := func(weight string) string {
		write("weights/weights.go", "package weights\nfunc Of(row int32) float64 { return "+weight+" }\n")
		command := exec.CommandContext(t.Context(), "go", "run", ".")
		command.Dir = dir
		output, err := command.CombinedOutput()
		if err != nil || len(output) == 0 {
			t.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	if before := score("1"); score("float64(row)") == before {
		t.Errorf("the edited encoder still scores %s", before)
	}
}
