package cli

import (
	"github.com/spf13/cobra"

	"sentbench/experiments"
	"sentbench/harness/records"
	"sentbench/reports"
)

func init() { commands = append(commands, newReport) }

func newReport() *cobra.Command {
	var papers []string
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Redraw a run's tables, figures and page from its records",
		Long: `Redraw tables/, figures/, verdicts.md and index.html in DIR, and print the main
tables. Nothing is trained or scored, and the same records give the same bytes.`,
		Example:           "  sentbench report results/demo",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			manifest, set, err := records.Read(args[0])
			if err != nil {
				return err
			}
			if err := experiments.AddPapers(manifest, set, papers...); err != nil {
				return err
			}
			if err := reports.Write(cmd.Context(), args[0], manifest, set); err != nil {
				return err
			}
			if err := reports.Print(cmd.Context(), cmd.OutOrStdout(), manifest, set); err != nil {
				return err
			}
			return reports.PrintNext(cmd.OutOrStdout(), args[0], manifest)
		},
	}
	bindPapers(cmd, &papers)
	return cmd
}
