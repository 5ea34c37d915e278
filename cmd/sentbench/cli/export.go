package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sentbench/datasets"
	"sentbench/datasets/table"
	"sentbench/datasets/task"
	"sentbench/experiments/kind"
	"sentbench/internal/atomicfile"
	"sentbench/internal/unpack"
)

type exportFlags struct {
	out     string
	columns datasets.Columns
	options datasets.Options
}

func newDataExport() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export TASK...",
		Short: "Write the texts of tasks, one a line, for an outside model to embed",
		Long: `Write the texts of tasks, one a line, for an outside model to embed.

TASK is a built-in task, group or suite, or your own file or folder. Several tasks give each
distinct text once. A single task gives all its texts in order, so that its rows can also be
scored without --texts. A line break inside a text becomes a space. An empty text is an empty
line, and needs its row of vectors too.`,
		Example: `  sentbench data export sts reviews.csv --out texts.txt
  sentbench eval --precomputed rows.npy --texts texts.txt --tasks sts,reviews.csv`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "the `FILE` to write (default standard output)")
	cmd.Flags().BoolVar(&f.options.Strip, "strip", false, "20news without headers, footers and quotes")
	bindColumnFlags(cmd, &f.columns)
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, args []string) error {
	var all datasets.Task
	tasks := 0
	for _, name := range splitLists(args) {
		err := f.read(cmd, name, func(t *datasets.Task) {
			all.Texts = append(all.Texts, t.Texts...)
			tasks++
		})
		if err != nil {
			return err
		}
	}
	if len(all.Texts) == 0 {
		return errors.New("analogies are between words, and have no texts to embed")
	}
	if tasks > 1 {
		all.Texts = distinctLines(all.Texts)
	}
	if f.out == "" || f.out == "-" {
		return all.WriteTexts(cmd.OutOrStdout())
	}
	return atomicfile.Write(f.out, all.WriteTexts)
}

// splitLists lets an argument be a list with commas, as --tasks is, unless a file has that name.
func splitLists(args []string) []string {
	var names []string
	for _, arg := range args {
		if _, err := os.Stat(arg); err == nil {
			names = append(names, arg)
			continue
		}
		for name := range strings.SplitSeq(arg, ",") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

// read visits each task that a name stands for.
func (f *exportFlags) read(cmd *cobra.Command, name string, visit func(*datasets.Task)) error {
	ref, err := datasets.Resolve(name, name, datasets.Labelled)
	if err != nil {
		return err
	}
	if !ref.BuiltIn {
		files, err := table.Files(ref.Path)
		if err != nil {
			return err
		}
		if f.out != "" && slices.ContainsFunc(append(files, f.columns.TestFile), func(file string) bool { return unpack.SameFile(f.out, file) }) {
			return fmt.Errorf("--out %s would overwrite the task itself", f.out)
		}
		t, err := kind.ReadTask(ref.Path, f.columns)
		if err == nil {
			visit(t)
		}
		return err
	}
	if ref.Note != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), ref.Note)
	}
	store, err := dataStore()
	if err != nil {
		return err
	}
	leaves, err := datasets.Expand([]string{name})
	if err != nil {
		return err
	}
	for _, leaf := range leaves {
		t, err := store.Task(cmd.Context(), leaf, f.options)
		if err != nil {
			return err
		}
		visit(t)
	}
	return nil
}

// distinctLines returns each text as one line, without repeats.
func distinctLines(texts []string) []string {
	var lines []string
	seen := map[string]bool{}
	for _, text := range texts {
		if line := task.OneLine(text); !seen[line] {
			seen[line] = true
			lines = append(lines, line)
		}
	}
	return lines
}
