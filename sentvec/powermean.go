package sentvec

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

func init() {
	Register(Definition[NoState]{
		Info: Info{
			Name:        "power-mean",
			Summary:     "several element-wise means of the word vectors, side by side",
			Description: Description{Input: "1", Output: "R^kd", Hypothesis: "v", Loss: "none"},
			Settings: []Setting{
				{Key: "powers", Help: "min, max, mean and whole powers from 2 to 9, joined by /", Kind: Text, Default: "mean/max/min", Ours: true},
			},
			Check: checkPowers,
			Work:  func(v Values, words float64) float64 { return 20 * words * float64(len(powersOf(v))) },
		},
		Build: buildPowerMeans,
	})
}

func powersOf(v Values) []string { return strings.Split(v.Text("powers"), "/") }

func checkPowers(v Values, _ int) error {
	valid, powers := strings.Fields("mean max min 2 3 4 5 6 7 8 9"), powersOf(v)
	for i, power := range powers {
		if !slices.Contains(valid, power) {
			return settings.Errorf("powers", "%w; join several with /", inputerr.Unknown("power", power, valid))
		}
		if slices.Index(powers, power) < i {
			return settings.Errorf("powers", "%s is given twice", power)
		}
	}
	return nil
}

// buildPowerMeans joins (Σ hᵂᵖ / |S|)^(1/p) for each p. An odd root keeps its sign.
func buildPowerMeans(job Job, _ NoState) (Encoder, error) {
	powers, words := powersOf(job.Values), job.Vectors.Input
	return EncoderFunc(func(ctx context.Context, texts *Bags) (*Matrix, error) {
		joined := newMatrix(texts.Len(), len(powers)*words.Cols)
		for k, power := range powers {
			part, err := powerMean(ctx, texts, words, power)
			if err != nil {
				return nil, err
			}
			for i := range part.Rows {
				copy(joined.Row(i)[k*words.Cols:], part.Row(i))
			}
		}
		return joined, nil
	}), nil
}

func powerMean(ctx context.Context, texts *Bags, words *Matrix, power string) (*Matrix, error) {
	switch power {
	case "mean":
		return texts.Mean(ctx, words, nil)
	case "max":
		return extremes(ctx, texts, words, 1)
	case "min":
		return extremes(ctx, texts, words, -1)
	}
	p, _ := strconv.Atoi(power) // checkPowers has seen it
	means, err := texts.meanPower(ctx, p)
	if err != nil {
		return nil, err
	}
	return means, forRows(ctx, means, func(part *Matrix, _ int) error {
		for j, x := range part.Data {
			part.Data[j] = float32(math.Copysign(math.Pow(math.Abs(float64(x)), 1/float64(p)), float64(x)))
		}
		return nil
	})
}

// extremes returns each dimension's maximum if sign is 1, and its minimum if −1.
func extremes(ctx context.Context, texts *Bags, words *Matrix, sign float32) (*Matrix, error) {
	return texts.Map(ctx, words.Cols, func(best []float32, text Bag) {
		copy(best, words.Row(int(text.Rows[0])))
		for _, row := range text.Rows[1:] {
			for j, x := range words.Row(int(row))[:len(best)] {
				if sign*(x-best[j]) > 0 {
					best[j] = x
				}
			}
		}
	})
}
