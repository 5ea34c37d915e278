package sentvec

import (
	"context"
	"slices"

	"sentbench/internal/progress"
	"sentbench/internal/rng"
	"sentbench/wordvec"
)

func batchSetting(texts string) Setting {
	return Setting{Key: "batch", Help: "training texts whose updates are applied together", Kind: Whole, Default: texts, Least: 1, Most: 1024, Ours: true}
}

// learningWork allows for writing the words' rows as well as reading them.
func learningWork(v Values, words float64) float64 { return 3 * descentWork(v, words) }

// learner visits training texts in shuffled batches, for encoders that learn a
// vector for each word. It numbers words by their place in Training.Rows.
type learner struct {
	schedule
	texts *Bags
	noise noiseDistribution
	batch int
	seed  int
}

// newLearner holds all the training texts in memory, as shuffling needs.
func newLearner(job Job, train *Training) (*learner, error) {
	l := &learner{newSchedule(job), new(Bags), newNoiseDistribution(job.Values, train), job.Int("batch"), job.Seed}
	place := placesOf(train.Rows, len(job.Vectors.Words))
	return l, train.Each(func(b *Bags) error {
		l.texts.Texts = append(l.texts.Texts, b.renumber(place).Texts...)
		return nil
	})
}

// run calls update for each batch of each epoch, with a fresh noise sample.
func (l *learner) run(ctx context.Context, update func(batch []int, sample noiseSample, rate float32)) error {
	order := nonEmpty(l.texts)
	var sample noiseSample
	for epoch := range l.steps {
		random := rng.New(l.seed, "learning epoch", epoch)
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for batch := range slices.Chunk(order, l.batch) {
			if err := ctx.Err(); err != nil {
				return err
			}
			l.noise.draw(&sample, random)
			update(batch, sample, l.at(epoch))
		}
		progress.Report(ctx, int64(epoch+1), int64(l.steps))
	}
	return nil
}

// learntWords has a vector for each word of the training texts, and after them
// a zero row that stands for every other word.
type learntWords struct {
	Words   []string
	Vectors *Matrix
}

func newLearntWords(job Job, train *Training) learntWords {
	return learntWords{wordsAt(job.Vectors, train.Rows), newMatrix(len(train.Rows)+1, job.Vectors.Input.Cols)}
}

// places gives the row of l.Vectors for each row of v.
func (l learntWords) places(v *wordvec.Vectors) []int32 {
	learnt := make(map[string]int32, len(l.Words))
	for i, word := range l.Words {
		learnt[word] = int32(i)
	}
	return collect(v.Words, func(word string) int32 {
		if place, seen := learnt[word]; seen {
			return place
		}
		return int32(len(l.Words))
	})
}

func (l learntWords) suits(v *wordvec.Vectors) bool {
	return hasCols(l.Vectors, v.Input.Cols) && l.Vectors.Rows == len(l.Words)+1
}
