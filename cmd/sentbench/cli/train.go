package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sentbench/datasets"
	"sentbench/datasets/corpus"
	"sentbench/datasets/tokenise"
	"sentbench/harness"
	"sentbench/internal/inputerr"
	"sentbench/wordvec"
	"sentbench/wordvec/models"
)

func init() { commands = append(commands, newTrain) }

// smallCorpus is the number of tokens below which default sub-sampling leaves too little to learn from.
const smallCorpus = 100_000

// training is a train command's request.
type training struct {
	model       models.Model
	settings    models.Settings
	corpus, out string
	reading     corpus.Options
}

func newTrain() *cobra.Command {
	var (
		t     training
		model string
	)
	cmd := &cobra.Command{
		Use:   "train --model MODEL --corpus FILE --out FILE",
		Short: "Train word vectors on a corpus",
		Long: `Train word vectors on a corpus with a document on each line.

The corpus is a text file (plain, gz, zst, bz2, xz or zip), a Wikipedia dump, a
folder of these, or a name from "sentbench data list". Counts, the tokeniser and
any output vectors are saved beside the vectors. If a run is stopped, the same
command carries on from its last checkpoint, and gives the same bytes.`,
		Example: `  sentbench train --model skipgram --corpus corpus.txt.gz --out vectors.bin
  sentbench train --model glove --corpus text8 --dim 100 --out glove.txt
  sentbench train --model sif-m --corpus wiki/ --window 5 --log-z 12 --out m.npy`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := t.configure(cmd, model)
			if err == nil {
				err = t.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
			}
			if bad, ok := errors.AsType[*inputerr.SettingError](err); ok {
				return fmt.Errorf("--%s: %w", settingFlag(bad.Key), bad.Err)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&model, "model", "skipgram", "the `MODEL`: "+strings.Join(models.Names(), ", "))
	flags.StringVar(&t.corpus, "corpus", "", "the `FILE`, folder or built-in corpus to train on")
	flags.StringVar(&t.out, "out", "", "the `FILE` to write: .bin (word2vec binary), .txt, .vec or .npy")
	flags.StringVar(&t.reading.Tokeniser.Kind, "tokeniser", "", "the `KIND` of tokeniser: words or text8 (default words, or a built-in corpus's own)")
	flags.StringVar(&t.reading.Tokeniser.Case, "case", "", "the `RULE` for letter case: auto and fold train on lower case, keep does not (default auto)")
	flags.Int64Var(&t.reading.MaxTokens, "max-tokens", 0, "read only the first `N` tokens (default all)")
	for _, s := range models.AllSettings() {
		flags.String(settingFlag(s.Key), "", "`N`: "+s.Help+" ("+modelDefaults(s.Key)+")")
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
		for _, f := range m.Documented() {
			if value := f.Default; f.Key == key {
				if takers[value] = append(takers[value], m.Name); !slices.Contains(values, value) {
					values = append(values, value)
				}
			}
		}
	}
	for i, value := range values {
		values[i] += " for " + strings.Join(takers[value], ", ")
	}
	return strings.Join(values, "; ")
}

// configure checks all that can be checked without touching a file.
func (t *training) configure(cmd *cobra.Command, model string) (err error) {
	if t.model, err = models.Lookup(model); err != nil {
		return err
	}
	given := map[string]string{}
	for _, s := range models.AllSettings() {
		if flag := cmd.Flag(settingFlag(s.Key)); flag.Changed {
			given[s.Key] = flag.Value.String()
		}
	}
	if t.settings, err = t.model.Resolve(given); err != nil {
		return err
	}
	_, err = tokenise.New(t.reading.Tokeniser.Kind, t.reading.Tokeniser.Case)
	return cmp.Or(err, inputerr.Range("max_tokens", t.reading.MaxTokens, 0, math.MaxInt64), wordvec.CheckSave(t.out, t.corpus))
}

func (t *training) run(ctx context.Context, stdout, stderr io.Writer) (err error) {
	name := t.corpus
	if info, err := os.Stat(t.out); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", t.out)
	}
	if err := t.findCorpus(ctx, stderr); err != nil {
		return err
	}
	work, err := t.openWork()
	if err != nil {
		return err
	}
	var (
		c       *corpus.Corpus
		trained bool
	)
	defer func() {
		// What an interruption or the file system cut short can be finished later.
		_, failedFile := errors.AsType[*fs.PathError](err)
		keep := c != nil && err != nil && (ctx.Err() != nil || failedFile || trained)
		if keep {
			fmt.Fprintf(stderr, "the work so far is kept in %s; the same command carries on from it\n", work.root)
		}
		err = errors.Join(err, work.close(keep))
	}()

	if c, err = work.corpus(ctx, t, "tokenise "+name, stderr); err != nil {
		return err
	}
	defer c.Close()
	size := models.Size{Tokens: c.Tokens, Words: c.Vocabulary(t.settings.MinCount, t.settings.MaxWords)}
	if err := t.model.Check(t.settings, size.Words); err != nil {
		return &inputerr.Error{File: name, Err: err}
	}
	if c.Tokens < smallCorpus && t.settings.Own.Matches("sample", "0.0001") {
		fmt.Fprintf(stderr, "note: the defaults suit millions of tokens, and may learn little from %d; try --sample 0, more --epochs and a smaller --dim\n", c.Tokens)
	}
	label, cost := "train "+t.model.Name, t.model.Estimate(t.settings, size)
	taken := harness.DiskUsed(work.dir) - 4*c.Len() // beside the ids: an earlier run's checkpoint
	if err := harness.CheckFits(label, cost.Memory, cost.Disk-taken, work.dir); err != nil {
		return err
	}
	defer harness.TightenGC(cost.Memory)()
	err = harness.Watch(ctx, stderr, label, func(ctx context.Context) error {
		result, err := t.model.Train(ctx, c, t.settings, work.dir)
		if err != nil {
			return err
		}
		trained = true
		return wordvec.SaveContext(ctx, t.out, result.Vectors)
	})
	if err == nil {
		_, err = fmt.Fprintf(stdout, "wrote %s: %s, %d words × %d, from %d tokens\n", t.out, t.model.Name, size.Words, t.settings.Dim, c.Tokens)
	}
	return err
}

// findCorpus turns a built-in corpus's name into its path and way of reading.
// A file of that name comes first.
func (t *training) findCorpus(ctx context.Context, stderr io.Writer) error {
	if _, err := os.Stat(t.corpus); err == nil || !slices.Contains(datasets.Names(datasets.Corpus), t.corpus) {
		return nil
	}
	item, err := datasets.Lookup(t.corpus, datasets.Corpus)
	if err != nil {
		return err
	}
	t.reading.Tokeniser.Kind = cmp.Or(t.reading.Tokeniser.Kind, item.Tokeniser)
	if item.MaxTokens > 0 {
		t.reading.MaxTokens = min(cmp.Or(t.reading.MaxTokens, item.MaxTokens), item.MaxTokens)
	}
	store, err := dataStore()
	if err != nil {
		return err
	}
	return harness.Watch(ctx, stderr, "get "+item.Name, func(ctx context.Context) (err error) {
		t.corpus, err = store.Corpus(ctx, item.Name)
		return err
	})
}
