package steps

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"sentbench/configs/settings"
	"sentbench/datasets/tokenise"
	"sentbench/experiments/internal/gobfile"
	"sentbench/experiments/steps/train"
	"sentbench/harness/step"
	"sentbench/sentvec"
	"sentbench/wordvec"
)

// VariantsAtOnce bounds how many matrices of sentence vectors a step holds.
const VariantsAtOnce = 6

// Encoding says how a job turns texts into vectors. A job embeds it, and is
// then keyed by the code of its own methods and of no others.
type Encoding struct {
	Method   string            // such as "sif+pcr"
	Variants []settings.Values // of the method's settings; none for precomputed vectors as they are
	Seed     int               // 0 for a method that draws nothing, so that seeds share their steps

	Vectors     *step.Step // nil for precomputed vectors and for a lexical method
	Frequencies *step.Step // nil unless the method needs a list
}

// Input is a task as one source sees it.
type Input struct {
	Task *step.Step
	Rows *step.Step // the texts' vectors, if they are precomputed
}

// Uses names the files of the method's encoder and post-processing.
func (e Encoding) Uses() []string {
	if methods, _ := e.methods(); len(methods) > 0 { // Open reports an error
		return methods[0].Files()
	}
	return nil
}

func (e Encoding) methods() ([]*sentvec.Method, error) {
	var methods []*sentvec.Method
	for _, values := range e.Variants {
		m, err := sentvec.Parse(e.Method, values.Texts())
		if err != nil {
			return nil, err
		}
		methods = append(methods, m)
	}
	return methods, nil
}

// Encoder is an [Encoding] whose inputs are open.
type Encoder struct {
	Methods []*sentvec.Method // one for each variant
	Source  sentvec.Source

	work *step.Work
}

// Open opens the word vectors. Close the Encoder after use.
func (e Encoding) Open(w *step.Work) (*Encoder, error) {
	methods, err := e.methods()
	if err != nil {
		return nil, err
	}
	list := sync.OnceValues(func() (sentvec.WordTable, error) {
		return gobfile.Read[sentvec.WordTable](w.Input(e.Frequencies), frequenciesFile)
	})
	source := sentvec.Source{
		Seed:        e.Seed,
		Frequencies: func(context.Context, string) (map[string]float64, error) { return list() },
	}
	if e.Vectors != nil {
		if source.Vectors, err = train.OpenVectors(w.Input(e.Vectors)); err != nil {
			return nil, err
		}
	}
	return &Encoder{Methods: methods, Source: source, work: w}, nil
}

// Close releases the word vectors.
func (e *Encoder) Close() {
	if e.Source.Vectors != nil {
		_ = e.Source.Vectors.Close() // they were only read
	}
}

// Texts is a task with its texts ready to be encoded.
type Texts struct {
	Task    *Task
	Bags    *sentvec.Bags // nil for precomputed vectors
	Encoder *Encoder

	rows *wordvec.Matrix
}

// OpenTexts is Open and then Texts, for a job with one task. Close the result's Encoder after use.
func (e Encoding) OpenTexts(ctx context.Context, w *step.Work, in Input) (*Texts, error) {
	encoder, err := e.Open(w)
	if err != nil {
		return nil, err
	}
	texts, err := encoder.Texts(ctx, in)
	if err != nil {
		encoder.Close()
		return nil, err
	}
	return texts, nil
}

// Texts opens a task, and looks its words up.
func (e *Encoder) Texts(ctx context.Context, in Input) (*Texts, error) {
	task, err := OpenTask(e.work, in.Task)
	if err != nil {
		return nil, err
	}
	t := &Texts{Task: task, Encoder: e}
	if in.Rows != nil {
		t.rows, err = wordvec.ReadMatrix(ctx, filepath.Join(e.work.Input(in.Rows), rowsFile))
		if err == nil && !slices.ContainsFunc(t.rows.Data, func(x float32) bool { return x != 0 }) {
			err = errors.New("the precomputed vectors are all zero")
		}
		return t, err
	}
	return t, withTokens(e.work, in.Task, func(tokens *tokenise.Texts) (err error) {
		if e.Source.Vectors == nil {
			t.Bags, err = sentvec.NewLexicalBags(ctx, tokens)
		} else {
			t.Bags, err = sentvec.NewBags(ctx, tokens, e.Source.Vectors)
		}
		return err
	})
}

// Keep drops all texts but those listed, which are then numbered from 0. Task stays whole.
func (t *Texts) Keep(texts []int) {
	if t.rows != nil {
		t.rows = wordvec.CopyRows(t.rows, texts)
	} else {
		t.Bags = t.Bags.Pick(texts)
	}
}

// Variants returns how many matrices Embed visits.
func (t *Texts) Variants() int { return max(1, len(t.Encoder.Methods)) }

// Embed fits each variant on the texts listed in train, or on all if that is
// nil. It then visits the variant's vectors of all the texts.
func (t *Texts) Embed(ctx context.Context, train []int, visit func(variant int, e sentvec.Embedding) error) error {
	if t.rows != nil {
		return t.postProcess(ctx, train, visit)
	}
	variant := 0
	for methods := range slices.Chunk(t.Encoder.Methods, VariantsAtOnce) {
		embeddings, err := sentvec.Embed(ctx, methods, t.Encoder.Source, t.Bags, train)
		if err != nil {
			return err
		}
		for i := range embeddings {
			if err := visit(variant, embeddings[i]); err != nil {
				return err
			}
			embeddings[i] = sentvec.Embedding{} // free it while the others are scored
			variant++
		}
	}
	return nil
}

// postProcess is Embed for precomputed vectors.
func (t *Texts) postProcess(ctx context.Context, train []int, visit func(variant int, e sentvec.Embedding) error) error {
	if len(t.Encoder.Methods) == 0 {
		return visit(0, sentvec.Embedding{Vectors: t.rows})
	}
	for variant, m := range t.Encoder.Methods {
		vectors, err := m.PostProcess(ctx, t.rows, train)
		if err != nil {
			return err
		}
		if err := visit(variant, sentvec.Embedding{Vectors: vectors}); err != nil {
			return err
		}
	}
	return nil
}

// Coverage returns the metrics that say how much of the texts was seen, as the
// start of a score's values. frequencyCoverage is that of an Embedding.
func (t *Texts) Coverage(frequencyCoverage float64) map[string]float64 {
	values := map[string]float64{}
	if t.Encoder.Source.Vectors != nil {
		values["coverage"] = t.Bags.Coverage()
		values["empty_texts"] = float64(t.Bags.Empty())
	}
	if frequencyCoverage > 0 {
		values["frequency_coverage"] = frequencyCoverage
	}
	return values
}
