package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sentbench/configs/papers"
	"sentbench/datasets/table"
	"sentbench/experiments"
	"sentbench/harness"
	"sentbench/reports"
)

const (
	encodingHelp = table.EncodingHelp
	sheetHelp    = table.SheetHelp
)

// studyFlags say which studies run, and where their results go.
type studyFlags struct {
	profile, out string
	set, papers  []string
}

func (f *studyFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.profile, "profile", "p", "", "the data and size: a YAML file, or the `NAME` "+strings.Join(experiments.Profiles(), ", "))
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "override a setting, as `KEY=VALUE`: dim=100, transfer.seeds=[1], sif.a=[1e-3,1e-4]; may be repeated")
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "the `DIR` for the results (default results/PROFILE, results/STUDY or results/PROFILE-STUDY; --set or more studies add a suffix)")
	bindPapers(cmd, &f.papers)
	for key, help := range map[string]string{
		"encoding":    encodingHelp,
		"text_column": "the `NAME` of the text column in a corpus that is a table",
		"sheet":       sheetHelp,
	} {
		cmd.Flags().Func(settingFlag(key), help+"; short for --set "+key+"=NAME", func(name string) error {
			f.set = append(f.set, key+"="+strconv.Quote(name))
			return nil
		})
	}
	_ = cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(experiments.Profiles(), cobra.ShellCompDirectiveDefault)) // the flag exists
	cmd.ValidArgsFunction = cobra.FixedCompletions(experiments.Studies(), cobra.ShellCompDirectiveDefault)
}

func bindPapers(cmd *cobra.Command, names *[]string) {
	cmd.Flags().StringArrayVar(names, "paper", nil,
		"add the tables, figures and verdicts of a paper: a YAML `FILE`, or one of "+strings.Join(papers.Names(), ", ")+"; may be repeated")
}

// plan checks the studies, and runs nothing.
func (f *studyFlags) plan(ctx context.Context, cache *harness.Cache, engine harness.Options, studies []string) (*experiments.Plan, error) {
	store, err := dataStore()
	if err != nil {
		return nil, err
	}
	return experiments.NewPlan(ctx, experiments.Options{Studies: studies, Profile: f.profile, Set: f.set, Papers: f.papers, Cache: cache, Store: store, Engine: engine})
}

// folder returns where the results go. Chosen studies and overrides get a folder
// of their own, so that by default a run replaces only the results of its own command.
func (f *studyFlags) folder(plan *experiments.Plan, studies []string) string {
	if f.out != "" {
		return f.out
	}
	var parts []string
	for _, name := range append([]string{cmp.Or(f.profile, plan.Profile())}, studies[:min(1, len(studies))]...) {
		if name != "" {
			parts = append(parts, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
		}
	}
	if rest := slices.Concat(studies[min(1, len(studies)):], f.set); len(rest) > 0 {
		digest := sha256.Sum256([]byte(strings.Join(rest, "\x00")))
		parts = append(parts, hex.EncodeToString(digest[:3]))
	}
	return filepath.Join("results", strings.Join(parts, "-"))
}

// command returns the arguments that repeat the run, anywhere and on any number of cores.
func (f *studyFlags) command(plan *experiments.Plan, studies []string) []string {
	command := append([]string{"sentbench", "run"}, studies...)
	if profile := cmp.Or(f.profile, plan.Profile()); profile != "" {
		command = append(command, "--profile", profile)
	}
	for _, assignment := range f.set {
		command = append(command, "--set", assignment)
	}
	for _, paper := range f.papers {
		command = append(command, "--paper", paper)
	}
	return command
}

func newRun() *cobra.Command {
	var flags studyFlags
	var engine harness.Options
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run [STUDY...]",
		Short: "Run studies: train, score, and write results, tables and figures",
		Long: `Run studies: train, score, and write results, tables and figures.

STUDY is a YAML file, or one of: ` + strings.Join(experiments.Studies(), ", ") + `.
With none, the built-in papers run. Every study is checked before any work starts, and
only the steps that the cache lacks are computed.`,
		Example: `  sentbench run --profile demo
  sentbench run sts --profile sample --dry-run
  sentbench run transfer --profile ci --set dim=100 --set 'tasks=[subj]'
  sentbench run my-study.yaml --out results/mine`,
		RunE: func(cmd *cobra.Command, studies []string) error {
			engine.Progress = cmd.ErrOrStderr()
			return withStepCache(func(cache *harness.Cache) error {
				plan, err := flags.plan(cmd.Context(), cache, engine, studies)
				if err != nil {
					return err
				}
				if dryRun {
					announce(cmd.OutOrStdout(), plan)
					return plan.DryRun(cmd.Context(), cmd.OutOrStdout())
				}
				return runPlan(cmd, plan, flags.folder(plan, studies), flags.command(plan, studies), engine.Shard.Partial())
			})
		},
	}
	flags.bind(cmd)
	bindEngineFlags(cmd, &engine)
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "list the steps, what is cached, and the time, memory and disk that the rest would take")
	return cmd
}

func runPlan(cmd *cobra.Command, plan *experiments.Plan, dir string, command []string, partial bool) error {
	stderr := cmd.ErrOrStderr()
	if !partial {
		if err := plan.CheckFolder(dir); err != nil {
			return err
		}
	}
	announce(stderr, plan)
	announced := len(plan.Notes())
	results, err := plan.Run(cmd.Context())
	if err != nil {
		return err
	}
	printNotes(stderr, plan.Notes()[announced:])
	if partial {
		fmt.Fprintf(stderr, "%v; a run without --shard or --stage writes the results\n", &results.Outcome)
		return nil
	}
	results.Manifest.Version = version()
	results.Manifest.Command = command
	if err := results.Save(cmd.Context(), dir); err != nil {
		return err
	}
	fmt.Fprintf(stderr, "%v; results in %s\n", &results.Outcome, dir)
	return printResults(cmd, results, dir)
}

// printResults shows the main tables and, if the run was saved in a folder, what to try next.
func printResults(cmd *cobra.Command, results *experiments.Results, dir string) error {
	if err := reports.Print(cmd.Context(), cmd.OutOrStdout(), results.Manifest, results.Set); err != nil || dir == "" {
		return err
	}
	return reports.PrintNext(cmd.OutOrStdout(), dir, results.Manifest)
}

func announce(w io.Writer, plan *experiments.Plan) {
	fmt.Fprintln(w, plan)
	printNotes(w, plan.Notes())
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(w, "note:", note)
	}
}

func withStepCache(use func(*harness.Cache) error) error {
	dir, err := cacheDir()
	if err != nil {
		return err
	}
	cache, err := harness.OpenCache(dir)
	if err != nil {
		return err
	}
	return errors.Join(use(cache), cache.Close())
}
