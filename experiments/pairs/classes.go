package pairs

import (
	"context"
	"maps"
	"slices"

	"sentbench/experiments/classify"
	"sentbench/harness/step"
	"sentbench/sentvec"
	"sentbench/stats/matrix"
)

// classifyJob is classification, with pairs in the place of texts.
type classifyJob struct{ classify.Job }

func (j classifyJob) Run(ctx context.Context, w *step.Work) error {
	texts, err := j.OpenTexts(ctx, w, j.Input)
	if err != nil {
		return err
	}
	defer texts.Encoder.Close()
	pairs := byPair(texts.Task)
	if j.CopiesShareFolds && pairs.Split == nil {
		pairs.Copies = byFirstText(pairs.Copies, texts.Task.Copies)
	}
	texts.Task = pairs
	return j.Classify(ctx, w, texts, func(ctx context.Context, train []int, visit func(int, sentvec.Embedding) error) error {
		return texts.Embed(ctx, textsOf(train), func(variant int, e sentvec.Embedding) error {
			if e.Sparse != nil {
				e.Sparse = sparseFeatures(e.Sparse)
			} else {
				e.Vectors = denseFeatures(e.Vectors)
			}
			return visit(variant, e)
		})
	})
}

// byFirstText groups the pairs that have the same first text, with their copies.
// Otherwise a classifier could learn a premise's label in one fold and repeat it
// in another. A first text in over a fifth of the pairs is a topic and not an
// item, and would leave the folds uneven, so its pairs stay apart.
func byFirstText(pairCopies, textCopies []int) []int {
	members := map[int][]int{}
	for pair, original := range pairCopies {
		text := textCopies[2*original]
		members[text] = append(members[text], pair)
	}
	groups := slices.Clone(pairCopies)
	for _, pairs := range members {
		if len(pairs) > len(pairCopies)/5 {
			continue
		}
		for _, pair := range pairs {
			groups[pair] = pairs[0]
		}
	}
	return groups
}

// denseFeatures gives each pair of rows u and v the row |u − v|, u·v, element by element.
func denseFeatures(vectors *matrix.Matrix) *matrix.Matrix {
	features := matrix.New(vectors.Rows/2, 2*vectors.Cols)
	for pair := range features.Rows {
		u, v, row := vectors.Row(2*pair), vectors.Row(2*pair+1), features.Row(pair)
		for i := range u {
			row[i] = max(u[i]-v[i], v[i]-u[i])
			row[len(u)+i] = u[i] * v[i]
		}
	}
	return features
}

// sparseFeatures is denseFeatures for sparse rows.
func sparseFeatures(vectors *matrix.Sparse) *matrix.Sparse {
	features := matrix.NewSparse(2 * vectors.Cols)
	for pair := range vectors.Rows / 2 {
		row := map[int32]float32{}
		columns, values := vectors.Row(2 * pair)
		for i, column := range columns {
			row[column] = values[i]
		}
		columns, values = vectors.Row(2*pair + 1)
		for i, column := range columns {
			if u, shared := row[column]; shared {
				row[int32(vectors.Cols)+column] = u * values[i]
			}
			row[column] -= values[i]
		}
		columns, values = slices.Sorted(maps.Keys(row)), nil
		for _, column := range columns {
			value := row[column]
			if int(column) < vectors.Cols {
				value = max(value, -value)
			}
			values = append(values, value)
		}
		features.Append(columns, values)
	}
	return features
}
