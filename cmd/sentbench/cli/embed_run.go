package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"sentbench/datasets"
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
func (r *embedRun) run(ctx context.Context) (summary string, err error) {
	p, err := r.plan(ctx)
	if err != nil {
		return "", err
	}
	texts, err := r.spool(ctx, r.in, p.tokeniser)
	if err != nil {
		return "", err
	}
	defer texts.Close()
	keep, train := append([]string{}, texts.Words()...), texts // a nil list would keep every word
	if p.state != nil {
		keep = append(keep, p.state.Words()...)
	} else if r.fit != "" {
		if train, err = r.spool(ctx, r.fit, p.tokeniser); err != nil {
			return "", err
		}
		defer train.Close()
		keep = append(keep, train.Words()...)
	}

	needs := p.method.Needs()
	vectors, err := wordvec.Load(progress.Part(ctx, 0, 0.2), p.vectors,
		wordvec.LoadOptions{Keep: keep, Moments: needs.Moments && p.state == nil, SkipOutput: !needs.Output})
	if err != nil {
		return "", err
	}
	vectors.Tokeniser = p.tokeniser
	bags := texts.Bags(ctx, vectors)
	trainBags := bags
	if train != texts {
		trainBags = train.Bags(ctx, vectors)
	}
	fitted, err := r.fitOrRestore(progress.Part(ctx, 0.2, 0.5), p, vectors, trainBags)
	if err != nil {
		return "", err
	}
	census, err := r.write(progress.Part(ctx, 0.5, 1), fitted, bags, texts.Len())
	if err == nil && r.saveState != "" {
		err = atomicfile.Write(r.saveState, fitted.Save)
	}
	if err != nil {
		return "", err
	}
	return summariseEmbedding(fitted, vectors, census), nil
}

func streamName(path string) string {
	if path == standardStream {
		return "stdin"
	}
	return path
}

func (r *embedRun) spool(ctx context.Context, path string, t tokenise.Tokeniser) (*sentvec.Spool, error) {
	var input io.ReadCloser
	if path == standardStream {
		input = interruptible(ctx, r.stdin)
	} else {
		file, err := unpack.Open(ctx, path)
		if err != nil {
			return nil, err
		}
		input = file
	}
	defer input.Close()
	return sentvec.NewSpool(ctx, unpack.Text(input), streamName(path), t)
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

func (r *embedRun) fitOrRestore(ctx context.Context, p embedPlan, vectors *wordvec.Vectors, train sentvec.Batches) (fitted *sentvec.Fitted, err error) {
	blamed := r.state
	if p.state != nil {
		fitted, err = p.state.Restore(vectors)
	} else {
		blamed = streamName(cmp.Or(r.fit, r.in))
		fitted, err = p.method.Fit(ctx, sentvec.Source{Vectors: vectors, Seed: r.seed, Frequencies: r.frequencies}, train)
	}
	if err != nil && !errors.As(err, new(*inputerr.Error)) {
		err = inputerr.At(blamed, 0, "%w", err)
	}
	return fitted, err
}

func (r *embedRun) frequencies(ctx context.Context, name string) (map[string]float64, error) {
	if _, builtIn := builtInItem(name, datasets.FrequencyList); builtIn {
		return r.store.Frequencies(ctx, name)
	}
	return datasets.ReadFrequencies(name)
}

func (r *embedRun) write(ctx context.Context, fitted *sentvec.Fitted, texts sentvec.Batches, total int) (census sentvec.Census, err error) {
	dim := fitted.Dim()
	fill := func(write func(*wordvec.Matrix) error) error {
		encoded := wordvec.NewMatrix(0, dim) // each batch is written while the next is encoded
		err := texts.Each(func(batch *sentvec.Bags) error {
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
		return write(encoded)
	}
	if r.out == standardStream {
		err = fill(func(m *wordvec.Matrix) error { return wordvec.WriteTextRows(ctx, r.stdout, m) })
	} else {
		err = wordvec.WriteRows(ctx, r.out, dim, fill)
	}
	return census, err
}

func summariseEmbedding(fitted *sentvec.Fitted, vectors *wordvec.Vectors, c sentvec.Census) string {
	summary := fmt.Sprintf("%s: %d × %d; %.1f%% of tokens have a vector; %d texts have none, and are zero\n",
		fitted.Method(), c.Texts, fitted.Dim(), 100*c.Coverage(), c.Empty)
	if share := fitted.FrequencyCoverage(); share > 0 {
		summary += fmt.Sprintf("%.1f%% of the tokens fitted on have a frequency\n", 100*share)
	}
	if vectors.Repeats > 0 {
		summary += fmt.Sprintf("%d rows of the word vectors repeat an earlier word, and were skipped\n", vectors.Repeats)
	}
	// Fitting refuses such texts, but a few new ones may well hold only unknown words.
	if err := c.Check(); err != nil && c.Tokens > 0 {
		summary += fmt.Sprintf("warning: %v\n", err)
	}
	return summary
}
