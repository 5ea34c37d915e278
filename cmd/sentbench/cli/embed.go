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
	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/internal/display"
	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
	"sentbench/sentvec"
	"sentbench/wordvec"
	"sentbench/wordvec/pretrained"
)

// standardStream stands for stdin or stdout where a file is expected.
const standardStream = "-"

// embedRun is an embed command: its flags, and what follows from them.
type embedRun struct {
	vectors, in, out          string
	methodName, fit           string
	settings                  []string
	seed                      int
	tokeniserKind, letterCase string
	stateFile, saveState      string
	reading                   table.Options
	extras                    wordvec.Extras

	stdin  io.Reader
	stdout io.Writer

	// These are set by prepare, before any text is read.
	source      *pretrained.Source
	method      *sentvec.Method
	state       *sentvec.State // nil if the method is to be fitted
	tokeniser   tokenise.Tokeniser
	frequencies datasets.Reference // the list that is to be fitted with, if any

	notes []string // for stderr, once the progress display has gone
}

func (r *embedRun) note(text string) {
	if text != "" {
		r.notes = append(r.notes, text)
	}
}

func newEmbedCommand() *cobra.Command {
	var r embedRun
	cmd := &cobra.Command{
		Use:   "embed --vectors FILE [--method NAME] [--in FILE] [--out FILE]",
		Short: "Turn each line of a text file into a vector",
		Long: "Turn each line of a text file, or each row of a CSV, TSV or JSON Lines table, into a vector.\n" +
			"An empty text, or one with no known word, gives zeros.\n\n" +
			describeMethods(),
		Example: `  sentbench embed --vectors glove.txt --method sif --in texts.txt --out vectors.npy
  sentbench embed --vectors potion-base-8M --in texts.txt --out vectors.npy
  sentbench embed --vectors own.bin --method idf-avg+pcr --set lambda=1 --in old.txt --out old.npy --save-state fitted.state
  sentbench embed --vectors own.bin --state fitted.state < new.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return r.watch(cmd, r.run)
		},
	}
	r.bindFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&r.in, "in", standardStream, "a `FILE` with a text on each line, or a table, which may be compressed; - is stdin")
	flags.StringVar(&r.out, "out", standardStream, "a `FILE` ending in .npy, or .txt for text; - is stdout")
	flags.StringVar(&r.saveState, "save-state", "", "save what was fitted in this `FILE`")
	cmd.MarkFlagsMutuallyExclusive("state", "save-state")
	return cmd
}

// watch runs a command under a progress display, and then prints its notes.
func (r *embedRun) watch(cmd *cobra.Command, run func(context.Context) error) error {
	r.stdin, r.stdout = cmd.InOrStdin(), cmd.OutOrStdout()
	err := display.Watch(cmd.Context(), cmd.ErrOrStderr(), cmd.Name(), run)
	for _, note := range r.notes {
		cmd.PrintErrln(note)
	}
	return err
}

// bindFlags declares the flags that embed and nearest share.
func (r *embedRun) bindFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&r.vectors, "vectors", "", "a `FILE` of word vectors, a fastText .bin, a Model2Vec folder, or a name from 'sentbench data list'")
	bindExtrasFlags(cmd, &r.extras)
	flags.StringVar(&r.reading.Encoding, "encoding", "", table.EncodingHelp)
	flags.StringVar(&r.reading.TextColumn, "text-column", "", table.TextColumnHelp)
	flags.StringVar(&r.reading.Sheet, "sheet", "", table.SheetHelp)
	flags.StringVar(&r.methodName, "method", "", "an encoder's `NAME`, with any post-processing and settings, as in sif+pcr or 'sif(a=0.01)' (default: native for a model, else avg)")
	flags.StringArrayVar(&r.settings, "set", nil, "a setting of the method, as `KEY=VALUE`; may be repeated")
	flags.StringVar(&r.fit, "fit", "", "fit the method on the texts in this `FILE` (default: those of --in)")
	flags.IntVar(&r.seed, "seed", 1, "the seed of a method that is random")
	flags.StringVar(&r.tokeniserKind, "tokeniser", "", "words or text8 (default: the vectors' own, or words)")
	flags.StringVar(&r.letterCase, "case", "", "auto, keep or fold (default: the vectors' own, or auto)")
	flags.StringVar(&r.stateFile, "state", "", "fit nothing, and use the method and state saved in this `FILE`")
	cobra.CheckErr(cmd.MarkFlagRequired("vectors"))
	for _, fitting := range []string{"method", "set", "fit", "seed", "tokeniser", "case"} {
		cmd.MarkFlagsMutuallyExclusive("state", fitting)
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("method", cobra.FixedCompletions(encoderNames(), cobra.ShellCompDirectiveNoFileComp)))
}

// bindExtrasFlags declares the flags for what another tool saved beside its word vectors.
func bindExtrasFlags(cmd *cobra.Command, extras *wordvec.Extras) {
	flags := cmd.Flags()
	flags.StringVar(&extras.Output, "output-vectors", "", "a `FILE` of another tool's output vectors, in the order of --vectors; needs --trained-as")
	flags.StringVar(&extras.Model, "trained-as", "", "the `MODEL` that gave those vectors: skipgram or cbow")
	flags.StringVar(&extras.Counts, "counts", "", "a `FILE` of the words of --vectors with their counts in its corpus")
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

// prepare checks all that it can without reading any text.
func (r *embedRun) prepare(ctx context.Context) error {
	if err := table.CheckEncoding(r.reading.Encoding); err != nil {
		return err
	}
	if r.methodName != "" || r.stateFile != "" { // a mistake in these should not wait for a download
		if err := r.chooseMethod(r.methodName); err != nil {
			return err
		}
	}
	if err := r.openVectors(ctx); err != nil {
		return err
	}
	if r.method == nil {
		if err := r.chooseMethod(sentvec.DefaultMethod(r.source.Pooling)); err != nil {
			return err
		}
	}
	info := r.source.Info
	r.method = r.method.ForSource(info.HasCounts)
	err := r.method.Check(info.HasOutput, info.Dim)
	if r.method.IsNative() && r.source.Pooling == nil {
		err = sentvec.ErrNoNative
	}
	if err != nil {
		return inputerr.At(r.vectors, 0, "%w", err)
	}
	list := r.method.Needs().Frequencies
	if err := r.checkPaths(append(info.Files, list)); err != nil {
		return err
	}
	if r.state != nil {
		r.tokeniser = r.state.Tokeniser()
		if (r.tokeniser.Kind == tokenise.Model) != (r.source.Subwords != nil) {
			return inputerr.At(r.stateFile, 0, "the state was fitted with other vectors: their tokeniser was %s", r.tokeniser.Kind)
		}
		return nil
	}
	if list != "" {
		if r.frequencies, err = datasets.Resolve(list, list, datasets.FrequencyList); err != nil {
			return err
		}
		r.note(r.frequencies.Note)
	}
	return nil
}

func (r *embedRun) chooseMethod(name string) (err error) {
	if r.stateFile != "" {
		if r.state, err = readFittedState(r.stateFile); err != nil {
			return err
		}
		r.method = r.state.Method()
		return nil
	}
	given := sentvec.Settings{}
	for _, setting := range r.settings {
		key, value, found := strings.Cut(setting, "=")
		if _, repeated := given[key]; repeated || !found {
			return fmt.Errorf("--set %s: want KEY=VALUE, once for each key", setting)
		}
		given[key] = value
	}
	r.method, err = sentvec.Parse(name, given)
	return err
}

// openVectors sets source, and the tokeniser that the flags choose for it.
func (r *embedRun) openVectors(ctx context.Context) error {
	path, err := r.findVectors(ctx)
	if err != nil {
		return err
	}
	if r.source, err = pretrained.Open(ctx, path, r.extras); err != nil {
		return err
	}
	r.tokeniser, err = pretrained.ChooseTokeniser(r.source.Tokeniser, r.tokeniserKind, r.letterCase)
	return err
}

// findVectors returns their path. Only built-in vectors need the cache folder.
func (r *embedRun) findVectors(ctx context.Context) (string, error) {
	ref, err := datasets.Resolve(r.vectors, r.vectors, datasets.Vectors)
	if err != nil || !ref.BuiltIn {
		return ref.Path, err
	}
	r.note(ref.Note)
	item, err := datasets.Lookup(r.vectors, datasets.Vectors)
	if err != nil {
		return "", err
	}
	r.tokeniserKind = cmp.Or(r.tokeniserKind, item.Tokeniser)
	store, err := dataStore()
	if err != nil {
		return "", err
	}
	return store.Vectors(ctx, item.Name)
}

// unwrittenFormats are extensions that would misname a file of plain text.
var unwrittenFormats = []string{".csv", ".tsv", ".json", ".jsonl", ".npz", ".bin", ".gz", ".zst", ".zip"}

// checkPaths refuses a misleading name, and writing over a file that the run uses.
func (r *embedRun) checkPaths(inputs []string) error {
	if r.in == standardStream && r.fit == standardStream {
		return errors.New("--in and --fit cannot both be stdin")
	}
	if r.saveState == standardStream {
		return errors.New("--save-state needs the name of a file")
	}
	if extension := strings.ToLower(filepath.Ext(r.out)); slices.Contains(unwrittenFormats, extension) {
		return fmt.Errorf("--out %s: embed does not write %s; use .npy, or .txt for numbers separated by spaces", r.out, extension)
	}
	taken := append([]string{r.in, r.fit, r.stateFile}, inputs...)
	for _, written := range []string{r.out, r.saveState} {
		if written == "" || written == standardStream {
			continue
		}
		if r.isStdin(written) || slices.ContainsFunc(taken, func(other string) bool { return unpack.SameFile(written, other) }) {
			return fmt.Errorf("writing %s would destroy another of this command's files", written)
		}
		taken = append(taken, written)
	}
	return nil
}

// isStdin reports whether stdin was redirected from the file at path.
func (r *embedRun) isStdin(path string) bool {
	stdin, isFile := r.stdin.(*os.File)
	if !isFile {
		return false
	}
	stdinInfo, stdinErr := stdin.Stat()
	info, err := os.Stat(path)
	return stdinErr == nil && err == nil && info.Mode().IsRegular() && os.SameFile(stdinInfo, info)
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
