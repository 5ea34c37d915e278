package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"sentbench/experiments"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
	"sentbench/reports"
	"sentbench/reports/table"
)

func newReport() *cobra.Command {
	var papers []string
	var out string
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Draw tables, figures and a page from stored runs",
		Long: `Draw tables/, figures/, verdicts.md and index.html from the runs in the folders,
and print the main tables. Several runs make one report. Nothing is trained or
scored, and the same records give the same bytes.`,
		Example: `  sentbench report results/demo
  sentbench report results/a results/b --paper mine.yaml --out paper`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			inPlace := len(dirs) == 1 && (out == "" || unpack.SameFile(out, dirs[0]))
			if inPlace {
				out = dirs[0]
			} else if out == "" {
				return errors.New("a report of several runs needs --out DIR")
			} else if _, err := os.Stat(filepath.Join(out, records.ManifestFile)); err == nil {
				return inputerr.At(out, 0, "holds a run, whose own report this would replace; give --out another folder")
			}
			manifest, set, err := readRuns(dirs)
			if err != nil {
				return err
			}
			if len(dirs) > 1 {
				manifest.Command = slices.Concat([]string{"sentbench", "report"}, dirs, []string{"--out", out})
				for _, paper := range papers {
					manifest.Command = append(manifest.Command, "--paper", paper)
				}
			}
			if err := experiments.AddPapers(manifest, set, papers...); err != nil {
				return err
			}
			if err := reports.Write(cmd.Context(), out, manifest, set); err != nil {
				return err
			}
			if err := reports.Print(cmd.Context(), cmd.OutOrStdout(), manifest, set); err != nil {
				return err
			}
			if inPlace {
				return reports.PrintNext(cmd.OutOrStdout(), out, manifest)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "\nThe report has every table and figure:\n  %s\n", table.OneLine(filepath.Join(out, "index.html")))
			return err
		},
	}
	bindPapers(cmd, &papers)
	cmd.Flags().StringVar(&out, "out", "", "write the report in `DIR` (default: the run's own folder)")
	return cmd
}

// readRuns reads one run, or merges several. Each goes by its folder's name, or by its path if another has that name.
func readRuns(dirs []string) (*records.Manifest, records.Set, error) {
	runs := make([]records.Run, len(dirs))
	for i, dir := range dirs {
		if slices.ContainsFunc(dirs[:i], func(other string) bool { return unpack.SameFile(dir, other) }) {
			return nil, records.Set{}, inputerr.At(dir, 0, "is given twice")
		}
		manifest, set, err := records.Read(dir)
		if err != nil || len(dirs) == 1 {
			return manifest, set, err
		}
		runs[i] = records.Run{Name: filepath.Base(dir), Manifest: manifest, Set: set}
		if slices.ContainsFunc(dirs, func(other string) bool { return other != dir && filepath.Base(other) == runs[i].Name }) {
			runs[i].Name = filepath.ToSlash(filepath.Clean(dir))
		}
	}
	return records.Merge(runs)
}
