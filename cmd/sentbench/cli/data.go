package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sentbench/datasets"
	"sentbench/internal/display"
	"sentbench/internal/inputerr"
	"sentbench/reports/table"
)

func dataStore() (datasets.Store, error) {
	cache, err := cacheDir()
	return datasets.Store{Mirror: mirrorDir(), Cache: cache}, err
}

// bindColumnFlags adds the flags that say how a user's task is read.
func bindColumnFlags(cmd *cobra.Command, c *datasets.Columns) {
	for role, name := range map[string]*string{
		"text": &c.Text, "label": &c.Label, "split": &c.Split, "sentence1": &c.Sentence1, "sentence2": &c.Sentence2, "score": &c.Score,
		"question": &c.Question, "answer": &c.Answer,
	} {
		cmd.Flags().StringVar(name, role+"-column", "", "the `NAME` of the "+role+" column in your file, if not a usual one")
	}
	cmd.Flags().StringVar(&c.TestFile, "test-file", "", "a second `FILE` that holds the test rows")
	cmd.Flags().StringVar(&c.Sheet, "sheet", "", sheetHelp)
	cmd.Flags().StringVar(&c.TestSheet, "test-sheet", "", "the `NAME` of the sheet that holds the test rows")
	cmd.Flags().StringVar(&c.Encoding, "encoding", "", encodingHelp)
}

func newData() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "data",
		Short: "List, fetch, verify and export data sets",
		Long: `List, fetch, verify and export data sets.

A file is taken from the folder SENTBENCH_MIRROR, else from the cache, else downloaded.
SENTBENCH_OFFLINE=1 keeps downloads to this machine. SENTBENCH_CATALOGUE names a YAML
file of other addresses. SENTBENCH_CONTACT adds your e-mail address to each request,
as Wikimedia asks of those who download its dumps.`,
		Example: `  sentbench data list
  sentbench data fetch sts 20news text8
  sentbench data export sts --out texts.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return inputerr.Unknown("data command", args[0], []string{"list", "fetch", "verify", "export"})
			}
			return cmd.Help()
		},
	}
	withItems := func(c *cobra.Command, run func(*cobra.Command, datasets.Store, []string) error) *cobra.Command {
		c.ValidArgsFunction = cobra.FixedCompletions(dataNames(), cobra.ShellCompDirectiveNoFileComp)
		c.RunE = func(cmd *cobra.Command, args []string) error {
			store, err := dataStore()
			if err != nil {
				return err
			}
			names, err := expandData(args)
			if err != nil {
				return err
			}
			return run(cmd, store, names)
		}
		return c
	}
	cmd.AddCommand(
		withItems(&cobra.Command{
			Use: "list [NAME...]", Short: "Show what is built in and where it is; with names, their credits and addresses",
			Example: "  sentbench data list\n  sentbench data list text8 sick",
		}, listData),
		withItems(&cobra.Command{
			Use: "fetch NAME...", Short: "Download and check data ahead of a run", Args: cobra.MinimumNArgs(1),
			Example: "  sentbench data fetch sts words enwiki-vocab enwik9",
		}, fetchData),
		withItems(&cobra.Command{
			Use: "verify [NAME...]", Short: "Check data against its digests; by default all that is on this machine",
			Example: "  sentbench data verify\n  sentbench data verify imdb",
		}, verifyData),
		newDataExport(),
	)
	return cmd
}

func dataNames() []string {
	return append(datasets.TaskNames(), datasets.Names(datasets.Corpus, datasets.Vectors, datasets.FrequencyList)...)
}

// expandData is datasets.Expand for items of any kind.
func expandData(args []string) ([]string, error) {
	var names []string
	for _, arg := range args {
		if !slices.Contains(dataNames(), arg) {
			return nil, inputerr.Unknown("data set", arg, dataNames())
		}
		tasks, err := datasets.Expand([]string{arg})
		if err != nil {
			tasks = []string{arg}
		}
		names = append(names, tasks...)
	}
	return names, nil
}

func listData(cmd *cobra.Command, store datasets.Store, names []string) error {
	for _, name := range names {
		if err := describeData(cmd.OutOrStdout(), store, name); err != nil {
			return err
		}
	}
	if len(names) > 0 {
		return nil
	}
	t := table.Table{Columns: []table.Column{
		{Head: "name"}, {Head: "kind"}, {Head: "size", Kind: table.Number}, {Head: "where"}, {Head: "credit", Kind: table.Prose},
	}}
	for _, item := range datasets.Items() {
		holding, err := store.Find(item.Name)
		if err != nil {
			return err
		}
		t.Add(item.Name, string(item.Kind), dataSize(item), string(holding.Place), item.Credit)
	}
	for _, suite := range datasets.Suites() {
		t.Notes = append(t.Notes, suite.Name+" = "+strings.Join(suite.Members, ", "))
	}
	return t.Terminal(cmd.OutOrStdout())
}

func dataSize(item datasets.Item) string {
	count := func(n int) string { return humanize.Comma(int64(n)) }
	switch item.Kind {
	case datasets.Corpus:
		return strings.Replace(humanize.SIWithDigits(float64(item.Tokens), 1, " tokens"), " ", "", 1)
	case datasets.Vectors:
		return fmt.Sprintf("%s × %d", count(item.Words), item.Dim)
	case datasets.FrequencyList:
		return count(item.Words)
	case datasets.Pairs, datasets.WordPairs, datasets.LabelledPairs:
		return count(item.Texts / 2)
	}
	return count(item.Texts)
}

func describeData(w io.Writer, store datasets.Store, name string) error {
	item, err := store.Describe(name)
	if err != nil {
		return err
	}
	holding, err := store.Find(name)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", item.Name, item.Summary)
	field := func(label string, values ...string) {
		for _, value := range values {
			fmt.Fprintf(&text, "  %-8s %s\n", label, value)
		}
	}
	field("holds", fmt.Sprintf("%s (%s)", item.Kind, dataSize(item)))
	field("credit", item.Credit)
	field("terms", cmp.Or(item.Terms, "none recorded here"))
	field("notice", holding.Notices...)
	field("digest", cmp.Or(item.Digest, "not pinned: that of the file that arrives"))
	field("where", string(holding.Place))
	if holding.DownloadBytes > 0 {
		field("download", display.Size(holding.DownloadBytes))
	}
	field("file", holding.Files...)
	field("address", holding.Addresses...)
	_, err = io.WriteString(w, text.String())
	return err
}

func fetchData(cmd *cobra.Command, store datasets.Store, names []string) error {
	return forEachItem(cmd, names, store.Fetch)
}

func verifyData(cmd *cobra.Command, store datasets.Store, names []string) error {
	if len(names) == 0 {
		for _, item := range datasets.Items() {
			holding, err := store.Find(item.Name)
			if err != nil {
				return err
			}
			if holding.AtHand() {
				names = append(names, item.Name)
			}
		}
	}
	if len(names) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "nothing to verify: no data set is in the mirror or the cache")
	}
	return forEachItem(cmd, names, store.Verify)
}

// forEachItem goes on past a failure, so that one dead address does not hold up the rest.
func forEachItem(cmd *cobra.Command, names []string, do func(ctx context.Context, name string) error) error {
	var failures []error
	for _, name := range names {
		err := display.Watch(cmd.Context(), cmd.ErrOrStderr(), cmd.Name()+" "+name, func(ctx context.Context) error { return do(ctx, name) })
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		verdict := "ok"
		if err != nil {
			verdict = "FAILED"
			failures = append(failures, err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), verdict, name)
	}
	return errors.Join(failures...)
}
