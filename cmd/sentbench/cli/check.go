package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sentbench/harness/records"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
	"sentbench/reports/gate"
)

type checkFlags struct {
	baseline, junit, markdown string
	update, allowBetter       bool
	tolerances                []string
}

func newCheck() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check DIR --baseline FILE",
		Short: "Fail if a run's results moved from a baseline",
		Long: `Hold the run in DIR to a baseline: its earlier values, each with a tolerance,
and the digests of its data.

Exit 0: every row held. Exit 1: a row moved, is missing or is NaN, or the data
is other. Exit 2: a file is damaged or foreign, or any other error.`,
		Example: `  sentbench check results/mine --baseline baseline.csv --update
  sentbench check results/mine --baseline baseline.csv --junit gate.xml
  sentbench check results/mine --baseline baseline.csv --update --tolerance trained=0.005,kl=any`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.update {
				return flags.updateBaseline(cmd.OutOrStdout(), args[0])
			}
			return flags.check(cmd, args[0])
		},
	}
	set := cmd.Flags()
	set.StringVar(&flags.baseline, "baseline", "", "the baseline `FILE` (required)")
	set.BoolVar(&flags.update, "update", false, "write the run's values to the baseline, keeping its tolerances")
	set.StringSliceVar(&flags.tolerances, "tolerance", nil, fmt.Sprintf(
		"with --update, set tolerances: `[NAME=]VALUE`, where NAME is trained (%v), loaded (%v) or a metric", gate.TrainedBase, gate.LoadedBase))
	set.BoolVar(&flags.allowBetter, "allow-better", false, "let a metric move in its better direction, and the vectors' content change")
	set.StringVar(&flags.junit, "junit", "", "also write the outcome to `FILE` as JUnit XML")
	set.StringVar(&flags.markdown, "markdown", "", "also write the outcome to `FILE` as Markdown")
	_ = cmd.MarkFlagRequired("baseline") // fails only for an unknown flag
	cmd.MarkFlagsMutuallyExclusive("update", "allow-better")
	cmd.MarkFlagsMutuallyExclusive("update", "junit")
	cmd.MarkFlagsMutuallyExclusive("update", "markdown")
	return cmd
}

func (f checkFlags) check(cmd *cobra.Command, dir string) error {
	if len(f.tolerances) > 0 {
		return errors.New("--tolerance needs --update: a check takes its tolerances from the baseline")
	}
	baseline, err := gate.Load(f.baseline)
	if errors.Is(err, fs.ErrNotExist) {
		return inputerr.At(f.baseline, 0, "no such baseline; --update creates one")
	} else if err != nil {
		return err
	}
	manifest, err := records.ReadManifest(dir)
	if err != nil {
		return err
	}
	results := filepath.Join(dir, records.ResultsFile)
	rows, err := records.ReadCSV(results)
	if err != nil {
		return err
	}
	// Naming the rows that fail says more than a digest can, but an altered run never passes.
	outcome := gate.Check(baseline, manifest, rows)
	if f.allowBetter {
		outcome.AllowBetter(manifest, rows)
	}
	if _, _, err := records.Read(dir); err != nil {
		if outcome.Passed() {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "sentbench: warning:", err)
	}
	inputs := []string{f.baseline, results, filepath.Join(dir, records.ManifestFile), filepath.Join(dir, records.ItemsFile)}
	if err := errors.Join(
		saveOutcome(f.junit, outcome.JUnit, inputs...),
		saveOutcome(f.markdown, outcome.Markdown, inputs...),
		outcome.Terminal(cmd.OutOrStdout()),
	); err != nil || outcome.Passed() {
		return err
	}
	return errCheckFailed
}

func saveOutcome(path string, render func(io.Writer) error, inputs ...string) error {
	if path == "" {
		return nil
	}
	for _, input := range inputs {
		if unpack.SameFile(path, input) {
			return inputerr.At(path, 0, "is an input of the check, and was not overwritten")
		}
	}
	return atomicfile.Write(path, render)
}

func (f checkFlags) updateBaseline(w io.Writer, dir string) error {
	overrides, err := gate.ParseOverrides(f.tolerances)
	if err != nil {
		return err
	}
	manifest, set, err := records.Read(dir)
	if err != nil {
		return err
	}
	old := &gate.Baseline{}
	if info, err := os.Stat(f.baseline); err == nil && info.Size() > 0 {
		if old, err = gate.Load(f.baseline); err != nil {
			return fmt.Errorf("%w; it was not overwritten", err)
		}
	}
	baseline, err := gate.Update(old, manifest, set.Records, overrides)
	if err == nil {
		err = baseline.Save(f.baseline)
	}
	if err != nil {
		return err
	}
	before := gate.Check(old, manifest, set.Records)
	_, err = fmt.Fprintf(w, "Wrote %d rows to %s: %d new, %d moved past their tolerance, %d dropped.\n",
		len(baseline.Rows), f.baseline, before.Count(gate.New), before.Count(gate.Moved), before.Count(gate.Missing))
	return err
}
