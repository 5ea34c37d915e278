// Stage runs one stage of sentbench as a process of its own, so that
// bench/compare.py can time the stages that have no command.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"codeberg.org/sbinet/npyio/npy"

	"sentbench/datasets"
	"sentbench/internal/svd"
	"sentbench/stats/logreg"
	"sentbench/wordvec"
)

var stages = map[string]func(ctx context.Context, argument string) error{
	"labels": printLabels, "load": load, "search": search, "svd": decompose, "project": project, "ids": printIDs,
}

func main() {
	err := errors.New("usage: stage labels TASK | load FILE | search DIR | svd DIR | project CORPUS | ids TOKENIZER.JSON")
	if len(os.Args) == 3 && stages[os.Args[1]] != nil {
		err = stages[os.Args[1]](context.Background(), os.Args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// printLabels prints each text's class, and 1 if it is a test text.
func printLabels(ctx context.Context, name string) error {
	task, err := datasets.Store{Mirror: os.Getenv("SENTBENCH_MIRROR"), Offline: true}.Task(ctx, name, datasets.Options{})
	if err != nil {
		return err
	}
	isTest := map[datasets.Part]int{datasets.Test: 1}
	for i, label := range task.Labels {
		fmt.Println(label, isTest[task.Split[i]])
	}
	return nil
}

func load(ctx context.Context, path string) error {
	v, err := wordvec.Load(ctx, path, wordvec.LoadOptions{})
	if err == nil {
		fmt.Printf("%d × %d\n", v.Input.Rows, v.Input.Cols)
	}
	return err
}

func readArray[T int32 | float32](dir, name string) (values []T, err error) {
	f, err := os.Open(filepath.Join(dir, name+".npy"))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	err = npy.Read(bufio.NewReader(f), &values)
	return values, err
}

func readPart(ctx context.Context, dir, part string) (logreg.Data, error) {
	x, errX := wordvec.ReadMatrix(ctx, filepath.Join(dir, part+"-x.npy"))
	labels, errY := readArray[int32](dir, part+"-y")
	d := logreg.Data{X: x}
	for _, label := range labels {
		d.Labels = append(d.Labels, int(label))
		d.Classes = max(d.Classes, int(label)+1)
	}
	return d, errors.Join(errX, errY)
}

func search(ctx context.Context, dir string) error {
	train, errTrain := readPart(ctx, dir, "train")
	test, errTest := readPart(ctx, dir, "test")
	if err := errors.Join(errTrain, errTest); err != nil {
		return err
	}
	best, err := logreg.Search(ctx, train, logreg.DefaultGrid())
	if err != nil {
		return err
	}
	correct := 0
	for i, class := range best.Model.Predict(test.X) {
		if class == test.Labels[i] {
			correct++
		}
	}
	fmt.Printf("accuracy %.4f\n", float64(correct)/float64(len(test.Labels)))
	return nil
}

// decompose takes a symmetric matrix in SciPy's compressed rows.
func decompose(ctx context.Context, dir string) error {
	const rank = 200
	starts, errStarts := readArray[int32](dir, "indptr")
	columns, errColumns := readArray[int32](dir, "indices")
	values, errValues := readArray[float32](dir, "data")
	if err := errors.Join(errStarts, errColumns, errValues); err != nil {
		return err
	}
	rows := make([]svd.Row, len(starts)-1)
	for i := range rows {
		rows[i] = svd.Row{Columns: columns[starts[i]:starts[i+1]], Values: values[starts[i]:starts[i+1]]}
	}
	result, err := svd.Truncated(ctx, svd.Sparse{Rows: rows, Transposed: rows}, rank)
	if err == nil {
		fmt.Printf("σ1 %.2f, σ200 %.2f\n", result.Values[0], result.Values[rank-1])
	}
	return err
}
