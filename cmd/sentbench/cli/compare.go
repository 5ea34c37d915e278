package cli

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sentbench/internal/inputerr"
	"sentbench/reports/compare"
	"sentbench/reports/results"
	"sentbench/reports/table"
)

func newCompare() *cobra.Command {
	var (
		query        compare.Query
		format, plot string
		renderers    = map[string]func(*table.Table, io.Writer) error{
			"table": (*table.Table).Terminal, "markdown": (*table.Table).Markdown, "latex": (*table.Table).LaTeX,
		}
		formats = slices.Sorted(maps.Keys(renderers))
	)
	cmd := &cobra.Command{
		Use:   "compare RESULTS [RESULTS_B] [--a SELECTOR --b SELECTOR]",
		Short: "Test whether two methods or sources differ",
		Long: `Pair two settings task by task, with seeds averaged, and give Wilcoxon's test and
its effect size. Where fewer than 6 tasks differ, bootstrap the mean difference
instead, by resampling each task's items. Between sources that each seed retrains,
add the variance of training and use Welch's t test.

RESULTS is a run's folder or its results.csv. A selector is METHOD, SOURCE or
METHOD@SOURCE, each with any params in brackets. It must match one setting.
With two runs, A comes from the first and B from the second.`,
		Example: `  sentbench compare results/mine/results.csv --a sif+pcr --b avg+pcr --plot boxes.pdf
  sentbench compare results/demo --a sif+pcr --b avg+pcr --source skipgram
  sentbench compare results/demo --a skipgram --b cbow --method 'avg(lambda=0)'
  sentbench compare results/new results/old --method avg`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			render, ok := renderers[format]
			if !ok {
				return inputerr.Unknown("format", format, formats)
			}
			if len(args) == 1 && (query.A == "" || query.B == "") {
				return errors.New("one run needs both --a and --b")
			}
			query.B = cmp.Or(query.B, query.A)
			var runs []*results.Run
			for _, path := range args {
				manifest, set, err := compare.Load(path)
				if err != nil {
					return err
				}
				runs = append(runs, results.New(manifest, set))
			}
			query.RunB = runs[len(runs)-1]
			comparison, err := compare.Run(cmd.Context(), runs[0], query)
			if err != nil {
				return &inputerr.Error{File: strings.Join(args, " and "), Err: err}
			}
			if plot != "" {
				if err := comparison.Figure().Save(plot); err != nil {
					return err
				}
			}
			return render(comparison.Table(), cmd.OutOrStdout())
		},
	}
	set := cmd.Flags()
	set.StringVar(&query.A, "a", "", "the first side's `SELECTOR`; with two runs, by default the only setting")
	set.StringVar(&query.B, "b", "", "the second side's `SELECTOR`; with two runs, by default that of --a")
	set.StringVar(&query.Study, "study", "", "look only in this `STUDY`")
	set.StringVar(&query.Source, "source", "", "the `SOURCE` of both sides")
	set.StringVar(&query.Method, "method", "", "the `METHOD` of both sides")
	set.StringSliceVar(&query.Tasks, "tasks", nil, "only these `TASKS` or groups (default all that both sides have)")
	set.StringVar(&query.Metric, "metric", "", "the `METRIC`, such as macro_f1 or spearman (default the tasks' main one)")
	set.IntVar(&query.Seed, "seed", 1, "the bootstrap's seed")
	set.StringVar(&format, "format", "table", "table, markdown or latex")
	set.StringVar(&plot, "plot", "", "draw a boxplot in `FILE`: .pdf, .svg or .png")
	// This fails only for an unknown flag.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
