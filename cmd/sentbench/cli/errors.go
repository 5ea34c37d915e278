package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"sentbench/experiments"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/mistakes"
	"sentbench/reports/results"
	"sentbench/reports/table"
)

type errorsFlags struct {
	mistakes.Query
	file, testFile, format string
	top                    int
}

func newErrors() *cobra.Command {
	var f errorsFlags
	cmd := &cobra.Command{
		Use:   "errors DIR",
		Short: "Show where a method goes wrong, with the texts",
		Long: `Show a run's scores by class, its confusion matrix, its worst items, and the
items on which two methods differ. By default those are each task's best two.

A run holds no texts, so they are read from the task, which must not have changed.
A selector is METHOD, SOURCE or METHOD@SOURCE. Of several that match, the best is taken.`,
		Example: `  sentbench errors results/mine
  sentbench errors results/mine --task faq.csv --method sif --against bm25 --top 30`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Task, "task", "", "only this `TASK` or group (default all)")
	flags.StringVar(&f.Study, "study", "", "look only in this `STUDY`")
	flags.StringVar(&f.Method, "method", "", "the `SELECTOR` of the method to examine (default the best)")
	flags.StringVar(&f.Against, "against", "", "the `SELECTOR` of the method to set beside it (default the best other)")
	flags.IntVar(&f.top, "top", 10, "the most items in a list")
	flags.StringVar(&f.file, "file", "", "the `PATH` of your task, if it has moved since the run")
	flags.StringVar(&f.testFile, "test-file", "", "the `PATH` of its test file, if that has moved")
	flags.StringVar(&f.format, "format", "table", "table or markdown")
	return cmd
}

func (f *errorsFlags) run(cmd *cobra.Command, dir string) error {
	render, ok := map[string]func(*table.Table, io.Writer) error{"table": (*table.Table).Terminal, "markdown": (*table.Table).Markdown}[f.format]
	if !ok {
		return inputerr.Unknown("format", f.format, []string{"table", "markdown"})
	}
	if err := inputerr.Range("--top", f.top, 1, math.MaxInt32); err != nil {
		return err
	}
	manifest, set, err := records.Read(dir)
	if err != nil {
		return err
	}
	cases, err := mistakes.Find(results.New(manifest, set), f.Query)
	if err != nil {
		return &inputerr.Error{File: dir, Err: err}
	}
	if f.file+f.testFile != "" && slices.ContainsFunc(cases, func(c mistakes.Case) bool { return c.Task.Name != cases[0].Task.Name }) {
		return errors.New("the run has several tasks; say with --task which one has moved")
	}
	store, err := dataStore()
	if err != nil {
		return err
	}
	var tables []*table.Table
	for _, c := range cases {
		task, err := experiments.Reread(cmd.Context(), store, manifest, c.Task, f.file, f.testFile)
		if err != nil {
			return err
		}
		more, err := c.Tables(task, f.top)
		if err != nil {
			return err
		}
		tables = append(tables, more...)
	}
	for i, t := range tables {
		if i > 0 {
			fmt.Fprintln(cmd.OutOrStdout())
		}
		if err := render(t, cmd.OutOrStdout()); err != nil {
			return err
		}
	}
	return nil
}
