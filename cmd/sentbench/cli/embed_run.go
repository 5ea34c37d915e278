package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/internal/unpack"
	"sentbench/sentvec"
	"sentbench/wordvec"
)

// run reads the texts first, so that only their words' vectors need be loaded.
func (r *embedRun) run(ctx context.Context) error {
	if err := r.prepare(ctx); err != nil {
		return err
	}
	texts, err := r.spool(ctx, r.in, io.Discard)
	if err != nil {
		return err
	}
	defer texts.Close()
	encoder, err := r.newEncoder(ctx, texts, nil)
	if err != nil {
		return err
	}
	census, err := r.write(progress.Part(ctx, 0.5, 1), encoder.Fitted, encoder.texts, texts.Len())
	if err != nil {
		return err
	}
	r.summarise(encoder.Fitted, encoder.vectors, census)
	if r.saveState == "" {
		return nil
	}
	return atomicfile.Write(r.saveState, encoder.Save)
}

// textEncoder is the method, ready to encode the texts of --in.
type textEncoder struct {
	*sentvec.Fitted
	vectors *wordvec.Vectors
	texts   sentvec.Batches
}

// newEncoder loads the vectors of the texts' words and of some more, and fits
// or restores the method. That is the first half of the progress.
func (r *embedRun) newEncoder(ctx context.Context, texts *sentvec.Spool, more []string) (e textEncoder, err error) {
	train := texts
	keep := append([]string{}, more...) // a nil list would keep every word
	keep = append(keep, texts.Words()...)
	if r.state != nil {
		keep = append(keep, r.state.Words()...)
	} else if r.fit != "" {
		if train, err = r.spool(ctx, r.fit, io.Discard); err != nil {
			return e, err
		}
		defer train.Close()
		keep = append(keep, train.Words()...)
	}

	needs := r.method.Needs()
	e.vectors, err = r.source.Load(progress.Part(ctx, 0, 0.2), r.tokeniser,
		wordvec.LoadOptions{Keep: keep, Moments: needs.Moments && r.state == nil, SkipOutput: !needs.Output})
	if err != nil {
		return e, err
	}
	e.texts = texts.Bags(ctx, e.vectors)
	trainBags := e.texts
	if train != texts {
		trainBags = train.Bags(ctx, e.vectors)
	}
	e.Fitted, err = r.fitOrRestore(progress.Part(ctx, 0.2, 0.5), e.vectors, trainBags)
	return e, err
}

func streamName(path string) string {
	if path == standardStream {
		return "stdin"
	}
	return path
}

// spool reads and tokenises a file, and writes its texts to echo, one to a line.
func (r *embedRun) spool(ctx context.Context, path string, echo io.Writer) (*sentvec.Spool, error) {
	var input io.ReadCloser
	name := streamName(path)
	if path == standardStream {
		input = interruptible(ctx, r.stdin)
	} else {
		file, err := unpack.Open(ctx, path)
		if err != nil {
			return nil, err
		}
		input, name = file, file.Name()
	}
	defer input.Close()
	reading := r.reading
	if !table.IsTable(name) && (table.IsTable(r.in) || table.IsTable(r.fit)) {
		reading.TextColumn = "" // it was meant for the other file
	}
	texts, err := table.NewTexts(input, name, reading)
	if err != nil {
		return nil, err
	}
	spool, err := sentvec.NewSubwordSpool(ctx, io.TeeReader(texts, echo), name, r.tokeniser, r.source.Subwords)
	if err != nil {
		return nil, err
	}
	r.note(texts.Tally().Note())
	return spool, nil
}

// interruptible lets Ctrl-C end a read that is waiting for a terminal or a pipe.
func interruptible(ctx context.Context, r io.Reader) io.ReadCloser {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func (r *embedRun) fitOrRestore(ctx context.Context, vectors *wordvec.Vectors, train sentvec.Batches) (fitted *sentvec.Fitted, err error) {
	source := r.stateFile
	if r.state != nil {
		fitted, err = r.state.Restore(vectors)
	} else {
		source = streamName(cmp.Or(r.fit, r.in))
		fitted, err = r.method.Fit(ctx, sentvec.Source{Vectors: vectors, Seed: r.seed, Frequencies: r.readFrequencies}, train)
	}
	if err != nil && !errors.As(err, new(*inputerr.Error)) {
		err = inputerr.At(source, 0, "%w", err)
	}
	return fitted, err
}

func (r *embedRun) readFrequencies(ctx context.Context, name string) (map[string]float64, error) {
	if !r.frequencies.BuiltIn {
		return table.ReadFrequencies(r.frequencies.Path, r.reading.Encoding)
	}
	store, err := dataStore()
	if err != nil {
		return nil, err
	}
	return store.Frequencies(ctx, name)
}

func (r *embedRun) write(ctx context.Context, fitted *sentvec.Fitted, texts sentvec.Batches, total int) (census sentvec.Census, err error) {
	dim := fitted.Dim()
	fill := func(write func(*wordvec.Matrix) error) error {
		encoded := wordvec.NewMatrix(0, dim) // each batch is written while the next is encoded
		err := sentvec.Recycling(texts).Each(func(batch *sentvec.Bags) error {
			from := float64(census.Texts) / float64(total)
			census.Add(batch)
			ctx := progress.Part(ctx, from, float64(census.Texts)/float64(total))
			defer progress.Report(ctx, 1, 1)
			previous := encoded
			return parallel.For(ctx, 2, func(task int) (err error) {
				if task == 1 {
					return write(previous)
				}
				encoded, err = fitted.Encode(ctx, batch)
				return err
			})
		})
		if err != nil {
			return err
		}
		if err := r.checkCoverage(census); err != nil {
			return err
		}
		return write(encoded)
	}
	if r.out == standardStream {
		err = fill(func(m *wordvec.Matrix) error { return wordvec.WriteTextRows(ctx, r.stdout, m) })
	} else {
		err = wordvec.WriteRows(ctx, r.out, dim, fill)
	}
	return census, err
}

// fewestJudgedWords is how many words an input needs for low coverage to show
// that the vectors do not suit it. A query or two may well hold only unknown words.
const fewestJudgedWords = 100

// checkCoverage matters with --fit and --state; otherwise fitting has checked these texts.
func (r *embedRun) checkCoverage(c sentvec.Census) error {
	err := c.Check()
	switch {
	case err == nil || c.Tokens == 0:
		return nil
	case c.Tokens >= fewestJudgedWords || errors.Is(err, tokenise.ErrUnsegmented):
		return inputerr.At(streamName(r.in), 0, "%w", err)
	}
	r.note("warning: " + err.Error())
	return nil
}

func (r *embedRun) summarise(fitted *sentvec.Fitted, vectors *wordvec.Vectors, c sentvec.Census) {
	r.note(fmt.Sprintf("%s: %d × %d; %.1f%% of tokens have a vector; %d texts have none, and are zero",
		fitted.Method(), c.Texts, fitted.Dim(), 100*c.Coverage(), c.Empty))
	if share := fitted.FrequencyCoverage(); share > 0 {
		r.note(fmt.Sprintf("%.1f%% of the tokens fitted on have a frequency", 100*share))
	}
	if vectors.Repeats > 0 {
		r.note(fmt.Sprintf("%d rows of the word vectors repeat an earlier word, and were skipped", vectors.Repeats))
	}
}
