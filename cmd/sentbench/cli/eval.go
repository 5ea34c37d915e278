package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"sentbench/datasets"
	"sentbench/experiments"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
)

type evalFlags struct {
	experiments.Eval
	set         []string
	format, out string
}

func newEval() *cobra.Command {
	var f evalFlags
	formats := []string{"table", "csv"}
	cmd := &cobra.Command{
		Use:   "eval --vectors FILE --tasks LIST",
		Short: "Score word vectors, or any model's sentence vectors, on tasks",
		Long: `Score word vectors, or any model's sentence vectors, on built-in tasks or your own.

A task is a name from "sentbench data list", or your CSV, TSV, JSON Lines, Parquet or .xlsx
file, a Hugging Face data set's folder, or a folder per class. Labelled texts are classified,
scored pairs are correlated with cosines, and labelled pairs are ranked by them. Questions
search their answers, and the queries of a BEIR folder or zip its corpus. Word pairs and
analogies use the word vectors themselves.`,
		Example: `  sentbench eval --vectors glove.txt --tasks sts12,wordsim353,mine.csv --methods avg,sif+pcr
  sentbench eval --vectors mine.bin --tasks sts --methods sif --set 'a=[1e-3,1e-4]' --format csv
  sentbench eval --vectors mine.bin --tasks reviews.csv --text-column body --out results/reviews
  sentbench eval --tasks banking77,sts12 --methods tfidf --set protocol=mteb
  sentbench eval --precomputed bert.npy --texts texts.txt --tasks sts,pairs.csv --methods precomputed,+pcr`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !slices.Contains(formats, f.format) {
				return inputerr.Unknown("format", f.format, formats)
			}
			return withStepCache(func(cache *harness.Cache) error { return f.run(cmd, cache) })
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Vectors, "vectors", nil, "a `FILE` of word vectors, a fastText .bin, a Model2Vec folder, or a built-in name; may be repeated")
	bindExtrasFlags(cmd, &f.Extras)
	flags.StringArrayVar(&f.Precomputed, "precomputed", nil, "sentence vectors: a .npy `FILE`, or a folder of TASK.npy; may be repeated")
	flags.StringArrayVar(&f.Texts, "texts", nil, "the `FILE` of texts that the precomputed rows are of, from \"data export\"; one for all, or one for each")
	flags.StringSliceVar(&f.Tasks, "tasks", nil, "a `LIST` of built-in tasks, suites, files and folders, with commas")
	flags.StringSliceVar(&f.Methods, "methods", nil, "a `LIST` of methods, such as avg,sif+pcr,'sif(a=0.01)'; tfidf and bm25 need no vectors (default avg or a model's native, and one of those on your own task)")
	flags.StringArrayVar(&f.set, "set", nil, "a setting of the methods, tasks or classifier, as `KEY=VALUE`; a list is a sweep; may be repeated")
	flags.IntSliceVar(&f.Seeds, "seeds", nil, "a `LIST` of seeds for folds and random encoders (default 1)")
	flags.StringVar(&f.Tokeniser, "tokeniser", "", "`KIND`: words or text8 (default the vectors' own, else words)")
	flags.StringVar(&f.Case, "case", "", "`RULE`: auto (as written, then lower-cased), keep or fold (default the vectors' own, else auto)")
	flags.StringVar(&f.format, "format", "table", "`FORMAT` of standard output: table or csv")
	flags.StringVarP(&f.out, "out", "o", "", "also write the results and a report to `DIR`, for compare and check")
	bindColumnFlags(cmd, &f.Columns)
	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagRequired("tasks")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("tasks", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return datasets.TaskNames(), cobra.ShellCompDirectiveDefault
	})
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, cache *harness.Cache) error {
	store, err := dataStore()
	if err != nil {
		return err
	}
	f.Methods = rejoinMethods(f.Methods)
	for i, task := range f.Tasks {
		f.Tasks[i] = strings.TrimSpace(task)
	}
	options := experiments.Options{Eval: &f.Eval, Set: f.set, Cache: cache, Store: store}
	if term.IsTerminal(int(os.Stderr.Fd())) { // elsewhere, a line for each small step would bury the messages
		options.Engine.Progress = os.Stderr
	}
	plan, err := experiments.NewPlan(cmd.Context(), options)
	if err != nil {
		return err
	}
	if f.out != "" {
		if err := plan.CheckFolder(f.out); err != nil {
			return err
		}
	}
	results, err := plan.Run(cmd.Context())
	if err != nil {
		return err
	}
	printNotes(cmd.ErrOrStderr(), plan.Notes())
	results.Manifest.Version = version()
	results.Manifest.Command = evalCommand(cmd)
	if f.out != "" {
		if err := results.Save(cmd.Context(), f.out); err != nil {
			return err
		}
	}
	if f.format == "csv" {
		printNotes(cmd.ErrOrStderr(), taskNotes(results))
		return records.WriteCSV(cmd.OutOrStdout(), results.Records)
	}
	return printResults(cmd, results, f.out)
}

// rejoinMethods undoes the splitting of a list at a comma within brackets, as in "sif+pcr(a=0.01,components=2)".
func rejoinMethods(pieces []string) []string {
	var methods []string
	for _, piece := range pieces {
		if last := len(methods) - 1; last >= 0 && strings.Count(methods[last], "(") > strings.Count(methods[last], ")") {
			methods[last] += "," + piece
		} else {
			methods = append(methods, piece)
		}
	}
	return methods
}

// taskNotes returns what the tables would say beside the scores, which CSV has no place for.
func taskNotes(results *experiments.Results) []string {
	classes := map[string]int{}
	for _, items := range results.Items {
		classes[items.Task] = len(items.Classes)
	}
	var notes []string
	for _, evaluation := range results.Manifest.Studies[0].Evaluations {
		for _, task := range evaluation.Tasks {
			if classes[task.Name] > 0 {
				notes = append(notes, fmt.Sprintf("%s: %d classes.", task.Name, classes[task.Name]))
			}
			for _, note := range task.Notes {
				notes = append(notes, task.Name+": "+note)
			}
		}
	}
	return notes
}

// evalCommand returns the arguments that bear on the results.
func evalCommand(cmd *cobra.Command) []string {
	command := []string{"sentbench", "eval"}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains([]string{"out", "jobs", "format"}, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			command = append(command, "--"+flag.Name, value)
		}
	})
	return command
}
