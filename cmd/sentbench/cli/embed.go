package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sentbench/datasets"
	"sentbench/datasets/tokenise"
	"sentbench/internal/display"
	"sentbench/internal/inputerr"
	"sentbench/sentvec"
	"sentbench/wordvec"
)

func init() { commands = append(commands, newEmbedCommand) }

// standardStream stands for stdin or stdout where a file is expected.
const standardStream = "-"

type embedRun struct {
	vectors, in, out      string
	method, fit           string
	settings              []string
	seed                  int
	tokeniser, letterCase string
	state, saveState      string

	store  datasets.Store
	stdin  io.Reader
	stdout io.Writer
}

func newEmbedCommand() *cobra.Command {
	var r embedRun
	cmd := &cobra.Command{
		Use:   "embed --vectors FILE [--method NAME] [--in FILE] [--out FILE]",
		Short: "Turn each line of a text file into a vector",
		Long: "Turn each line of a text file into a vector. An empty line, or one with no known word, gives zeros.\n\n" +
			describeMethods(),
		Example: `  sentbench embed --vectors glove.txt --method sif --in texts.txt --out vectors.npy
  sentbench embed --vectors own.bin --method idf-avg+pcr --set lambda=1 --in old.txt --out old.npy --save-state fitted.state
  sentbench embed --vectors own.bin --state fitted.state < new.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if r.store, err = dataStore(); err != nil {
				return err
			}
			r.stdin, r.stdout = cmd.InOrStdin(), cmd.OutOrStdout()
			var summary string
			err = display.Watch(cmd.Context(), cmd.ErrOrStderr(), "embed", func(ctx context.Context) (err error) {
				summary, err = r.run(ctx)
				return err
			})
			cmd.PrintErr(summary)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&r.vectors, "vectors", "", "word vectors: a `FILE`, or a name from 'sentbench data list'")
	flags.StringVar(&r.in, "in", standardStream, "a `FILE` with a text on each line, which may be compressed; - is stdin")
	flags.StringVar(&r.out, "out", standardStream, "a `FILE` ending in .npy, or .txt for text; - is stdout")
	flags.StringVar(&r.method, "method", "avg", "an encoder's `NAME`, and any post-processing, as in sif+pcr")
	flags.StringArrayVar(&r.settings, "set", nil, "a setting of the method, as `KEY=VALUE`; may be repeated")
	flags.StringVar(&r.fit, "fit", "", "fit the method on the texts in this `FILE` (default: those of --in)")
	flags.IntVar(&r.seed, "seed", 1, "the seed of a method that is random")
	flags.StringVar(&r.tokeniser, "tokeniser", "", "words or text8 (default: the vectors' own, or words)")
	flags.StringVar(&r.letterCase, "case", "", "auto, keep or fold (default: the vectors' own, or auto)")
	flags.StringVar(&r.saveState, "save-state", "", "save what was fitted in this `FILE`")
	flags.StringVar(&r.state, "state", "", "fit nothing, and use the method and state saved in this `FILE`")
	cobra.CheckErr(cmd.MarkFlagRequired("vectors"))
	for _, fitting := range []string{"method", "set", "fit", "seed", "tokeniser", "case", "save-state"} {
		cmd.MarkFlagsMutuallyExclusive("state", fitting)
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("method", cobra.FixedCompletions(encoderNames(), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func encoderNames() (names []string) {
	for _, info := range sentvec.Encoders() {
		names = append(names, info.Name)
	}
	return names
}

func describeMethods() string {
	text := "Methods:"
	for _, info := range sentvec.Encoders() {
		text += fmt.Sprintf("\n  %-18s %s", info.Name, info.Summary)
	}
	for _, info := range sentvec.PostProcessors() {
		text += fmt.Sprintf("\n  %-18s %s", "+"+info.Name, info.Summary)
	}
	return text
}

// embedPlan is what is settled before any text is read.
type embedPlan struct {
	vectors   string // a path
	method    *sentvec.Method
	state     *sentvec.State // nil if the method is to be fitted
	tokeniser tokenise.Tokeniser
}

func (r *embedRun) plan(ctx context.Context) (p embedPlan, err error) {
	if r.state != "" {
		if p.state, err = readFittedState(r.state); err != nil {
			return p, err
		}
		p.method = p.state.Method()
	} else if p.method, err = r.parseMethod(); err != nil {
		return p, err
	}

	var suited string
	p.vectors = r.vectors
	if item, builtIn := builtInItem(r.vectors, datasets.Vectors); builtIn {
		if p.vectors, err = r.store.Vectors(ctx, item.Name); err != nil {
			return p, err
		}
		suited = item.Tokeniser
	}
	info, err := wordvec.Describe(ctx, p.vectors)
	if err != nil {
		return p, err
	}
	if err := r.checkPaths(append(info.Files, p.method.Needs().Frequencies)); err != nil {
		return p, err
	}
	p.method = p.method.ForSource(info.HasCounts)
	if err := p.method.Check(info.HasOutput, info.Dim); err != nil {
		return p, inputerr.At(r.vectors, 0, "%w", err)
	}
	if p.state != nil {
		p.tokeniser = p.state.Tokeniser()
		return p, nil
	}
	p.tokeniser, err = tokenise.New(cmp.Or(r.tokeniser, suited, info.Tokeniser.Kind), cmp.Or(r.letterCase, info.Tokeniser.Case))
	return p, err
}

func (r *embedRun) parseMethod() (*sentvec.Method, error) {
	settings := sentvec.Settings{}
	for _, setting := range r.settings {
		key, value, found := strings.Cut(setting, "=")
		if _, repeated := settings[key]; repeated || !found {
			return nil, fmt.Errorf("--set %s: want KEY=VALUE, once for each key", setting)
		}
		settings[key] = value
	}
	return sentvec.Parse(r.method, settings)
}

// builtInItem finds a name in the catalogue, unless a file has that name.
func builtInItem(name string, kind datasets.Kind) (datasets.Item, bool) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return datasets.Item{}, false
	}
	item, err := datasets.Lookup(name, kind)
	return item, err == nil
}

// unwrittenFormats are extensions that would misname a file of plain text.
var unwrittenFormats = []string{".csv", ".tsv", ".json", ".jsonl", ".npz", ".bin", ".gz", ".zst", ".zip"}

// checkPaths refuses a misleading name, and writing over a file that the run uses.
func (r *embedRun) checkPaths(inputs []string) error {
	if r.in == standardStream && r.fit == standardStream {
		return errors.New("--in and --fit cannot both be stdin")
	}
	if extension := strings.ToLower(filepath.Ext(r.out)); slices.Contains(unwrittenFormats, extension) {
		return fmt.Errorf("--out %s: embed does not write %s; use .npy, or .txt for numbers separated by spaces", r.out, extension)
	}
	taken := append([]string{r.in, r.fit, r.state}, inputs...)
	for _, written := range []string{r.out, r.saveState} {
		if written == "" || written == standardStream {
			continue
		}
		if slices.ContainsFunc(taken, func(other string) bool { return sameFile(written, other) }) {
			return fmt.Errorf("writing %s would destroy another of this command's files", written)
		}
		taken = append(taken, written)
	}
	return nil
}

func readFittedState(path string) (*sentvec.State, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	state, err := sentvec.ReadState(f)
	if err != nil {
		return nil, inputerr.At(path, 0, "%w", err)
	}
	return state, nil
}
