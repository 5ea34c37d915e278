package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sentbench/configs/settings"
	"sentbench/datasets/table"
	"sentbench/experiments"
	"sentbench/harness"
	"sentbench/wordvec/models"
)

func newTrain() *cobra.Command {
	var out string
	keys := map[string]string{"model": "skipgram"} // as a source in a study has them
	cmd := &cobra.Command{
		Use:   "train --model MODEL --corpus FILE --out FILE",
		Short: "Train word vectors on a corpus",
		Long: `Train word vectors on a corpus with a document on each line.

The corpus is a text file (plain, gz, zst, bz2, xz or zip), a table, a Wikipedia
dump, a folder of these, or a name from "sentbench data list". Counts, the tokeniser
and any output vectors are saved beside the vectors.

The work is kept in the cache, and shared with studies. If a run is stopped, the
same command carries on from its last checkpoint, and gives the same bytes.`,
		Example: `  sentbench train --model skipgram --corpus corpus.txt.gz --out vectors.bin
  sentbench train --model glove --corpus text8 --dim 100 --out glove.txt
  sentbench train --model sif-m --corpus wiki/ --window 5 --log-z 12 --out m.npy`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := withStepCache(func(cache *harness.Cache) error { return runTrain(cmd, cache, keys, out) })
			if bad, ok := errors.AsType[*settings.Error](err); ok {
				return fmt.Errorf("--%s: %w", settingFlag(bad.Key), bad.Err)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	bind := func(key, help string) {
		flags.Func(settingFlag(key), help, func(value string) error {
			keys[key] = value
			return nil
		})
	}
	bind("model", "the `MODEL`: "+strings.Join(models.Names(), ", ")+" (default skipgram)")
	bind("corpus", "the `FILE`, folder or built-in corpus to train on")
	flags.StringVar(&out, "out", "", "the `FILE` to write: .bin (word2vec binary), .txt, .vec or .npy")
	bind("tokeniser", "the `KIND` of tokeniser: words or text8 (default words, or a built-in corpus's own)")
	bind("case", "the `RULE` for letter case: auto and fold train on lower case, keep does not (default auto)")
	bind("encoding", table.EncodingHelp)
	bind("text_column", table.TextColumnHelp)
	bind("sheet", table.SheetHelp)
	bind("max_tokens", "read only the first `N` tokens (default all)")
	for _, s := range models.AllSettings() {
		bind(s.Key, "`N`: "+s.Help+" ("+modelDefaults(s.Key)+")")
		flags.Lookup(settingFlag(s.Key)).Hidden = s.Retired != ""
	}
	_ = errors.Join(cmd.MarkFlagRequired("corpus"), cmd.MarkFlagRequired("out"), // these fail only for an unknown flag
		cmd.RegisterFlagCompletionFunc("model", cobra.FixedCompletions(models.Names(), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func settingFlag(key string) string { return strings.ReplaceAll(key, "_", "-") }

// modelDefaults words a setting's defaults, as in "300 for cbow, skipgram; 200 for glove".
func modelDefaults(key string) string {
	var values []string
	takers := map[string][]string{}
	for _, m := range models.All() {
		if s, ok := m.Documented().Find(key); ok {
			takers[s.Default] = append(takers[s.Default], m.Name)
			if !slices.Contains(values, s.Default) {
				values = append(values, s.Default)
			}
		}
	}
	for i, value := range values {
		values[i] += " for " + strings.Join(takers[value], ", ")
	}
	return strings.Join(values, "; ")
}

func runTrain(cmd *cobra.Command, cache *harness.Cache, keys map[string]string, out string) error {
	store, err := dataStore()
	if err != nil {
		return err
	}
	options := experiments.Options{Cache: cache, Store: store, Engine: harness.Options{Progress: cmd.ErrOrStderr()}}
	trained, err := experiments.Train(cmd.Context(), options, keys, out)
	if err != nil {
		return err
	}
	printNotes(cmd.ErrOrStderr(), trained.Notes)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s, %d words × %d, from %d tokens\n", out, keys["model"], trained.Words, trained.Dim, trained.Tokens)
	return err
}
