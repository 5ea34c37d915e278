package sentvec

import (
	"context"
	"slices"

	"sentbench/configs/settings"
	"sentbench/internal/kernel"
	"sentbench/internal/rng"
	"sentbench/wordvec"
)

func init() {
	Register(Definition[paragraphModel]{
		Info: Info{
			Name:        "pv-dbow",
			Summary:     "paragraph vectors, learnt from the training texts alone",
			Description: Description{Input: "w", Output: "binary", Hypothesis: "s(v·x_w)", Loss: "negative log"},
			Settings:    slices.Concat([]Setting{paragraphRate, batchSetting("4")}, descentSettings),
			Seeded:      true,
			Work:        learningWork,
		},
		Fit:   fitParagraphModel,
		Build: buildParagraphVectors,
	})
}

// paragraphRate is far above a source's rate because L is a mean over a text's
// tokens, where word2vec takes a step for each. At 0.025 the vectors hardly leave
// their random starts, and classify at chance. At this rate, batches of 16 texts
// diverge on a small vocabulary.
var paragraphRate = Setting{Key: rateSetting.Key, Help: rateSetting.Help, Default: "0.5", Most: rateSetting.Most, Ours: true}

// largestWeight is far beyond any entry of xᵂ in a descent that settles.
const largestWeight = 1000

type paragraphModel struct {
	Scoring learntWords
	Noise   noisePlan
}

func (m paragraphModel) suits(v *wordvec.Vectors) bool { return m.Scoring.suits(v) && m.Noise.suits(v) }

// fitParagraphModel descends L with λ = 0 in both the texts' vectors and xᵂ,
// which starts at zero. The source gives only its vocabulary and dimension.
func fitParagraphModel(ctx context.Context, job Job, train *Training) (paragraphModel, error) {
	model := paragraphModel{Scoring: newLearntWords(job, train)}
	l, err := newLearner(job, train)
	if err != nil {
		return model, err
	}
	x := model.Scoring.Vectors
	paragraphs := newMatrix(l.texts.Len(), x.Cols)
	for i, bag := range l.texts.Texts {
		startParagraph(paragraphs.Row(i), bag, model.Scoring.Words, job.Seed)
	}

	d := descent{alphas: []float32{0}}
	v, change := newMatrix(l.batch, x.Cols), newMatrix(l.batch, x.Cols)
	err = l.run(ctx, func(batch []int, sample noiseSample, rate float32) {
		clear(change.Data)
		d.examples = d.examples[:0]
		for t, text := range batch {
			d.examples = append(d.examples, tokenExample(l.texts.Texts[text], x))
			copy(v.Row(t), paragraphs.Row(text))
		}
		noise := newPanel(x, sample)
		d.step(change, v, rate, noise)
		d.moveWords(v, noise)
		for t, text := range batch {
			kernel.Axpy(paragraphs.Row(text), 1, change.Row(t))
		}
	})
	if err == nil && !(slices.Max(x.Data) < largestWeight && slices.Min(x.Data) > -largestWeight) {
		return model, settings.Errorf("rate", "the descent diverged at %v; lower rate, or batch", l.rate)
	}
	model.Noise = l.noise.plan(l.steps, rng.New(job.Seed, "paragraph noise"), x, counting(len(train.Rows)))
	return model, err
}

// startParagraph draws a start from the seed and a hash of the text's tokens in
// any order. From one shared start, every xᵂ and v would stay on one line.
func startParagraph(vector []float32, text Bag, words []string, seed int) {
	var key uint64
	for j, row := range text.Rows {
		key += rng.Key(seed, words[row], int(text.Counts[j]))
	}
	fillUniform(vector, key, 1/float32(len(vector)))
}

// buildParagraphVectors encodes a text by a descent with xᵂ frozen. Training
// texts are encoded in this way too, so that they are distributed like new ones.
func buildParagraphVectors(job Job, model paragraphModel) (Encoder, error) {
	place := model.Scoring.places(job.Vectors)
	panels := collect(model.Noise.panels(), func(p panel) []panel { return []panel{p} })
	return EncoderFunc(func(ctx context.Context, texts *Bags) (*Matrix, error) {
		learnt := texts.renumber(place)
		vectors, err := inference{
			schedule: newSchedule(job),
			panels:   panels,
			alphas:   []float32{0},
			example:  func(i int) example { return tokenExample(learnt.Texts[i], model.Scoring.Vectors) },
			start:    func(vector []float32, i int) { startParagraph(vector, texts.Texts[i], job.Vectors.Words, job.Seed) },
		}.run(ctx, texts, job.Vectors.Input.Cols)
		return vectors[0], err
	}), nil
}
