package glove

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sentbench/internal/checkpoint"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/internal/rng"
	"sentbench/wordvec/internal/corpustest"
)

func smallConfig(t testing.TB) Config {
	return Config{Dim: 13, Window: 5, MinCount: 2, Epochs: 8, Seed: 1, Rate: 0.05, XMax: 10, WorkDir: t.TempDir()}
}

// With every sum of squares at 1, a step is the gradient times the rate.
func TestStepFollowsTheGradient(t *testing.T) {
	cfg := smallConfig(t)
	for _, count := range []float64{0.25, 3, 400} {
		m, r := startedModel(t, newLayout(2, cfg.Dim), cfg), rng.New(1, "gradient")
		rows, bias := [2][]float32{m.weights.Row(0), m.weights.Row(2)}, 2*m.width
		var free [2][]float64 // each row's vector, then its bias
		for side, row := range rows {
			for i := range cfg.Dim {
				row[i] = r.Float32() - 0.5
				free[side] = append(free[side], float64(row[i]))
			}
			free[side] = append(free[side], float64(row[bias]))
		}
		loss := func() float64 {
			miss := free[0][cfg.Dim] + free[1][cfg.Dim] - math.Log(count)
			for i := range cfg.Dim {
				miss += free[0][i] * free[1][i]
			}
			return min(1, math.Pow(count/cfg.XMax, 0.75)) * miss * miss / 2
		}
		m.step(rows[0], rows[1], m.targets[levelOf(count)])
		for side, row := range rows {
			for i, before := range free[side] {
				const h = 1e-6
				free[side][i] = before + h
				above := loss()
				free[side][i] = before - h
				want := (above - loss()) / (2 * h)
				free[side][i] = before

				value, sum := row[bias], row[bias+1]
				if i < cfg.Dim {
					value, sum, want = row[i], row[m.width+i], cfg.Rate*want
				}
				if got := before - float64(value); math.Abs(got-want) > 3e-3*math.Abs(want)+1e-7 {
					t.Errorf("count %g, side %d, entry %d moved by %g, want %g", count, side, i, got, want)
				}
				if math.Abs(float64(sum)/(1+want*want)-1) > 1e-5 {
					t.Errorf("count %g, side %d, entry %d has the sum %g after a step of %g", count, side, i, sum, want)
				}
			}
		}
	}
}

func TestLevelsKeepCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := math.Exp2(rapid.Float64Range(-16, 47.9).Draw(t, "exponent"))
		if got := levelOf(count).count(); math.Abs(got/count-1) > 5e-4 {
			t.Fatalf("%g came back as %g", count, got)
		}
	})
}

func TestLayoutGivesEachWordRowsOfItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := newLayout(rapid.IntRange(2, 1<<30).Draw(t, "words"), rapid.IntRange(1, 4096).Draw(t, "dim"))
		two := rapid.SliceOfNDistinct(rapid.IntRange(0, l.words-1), 2, 2, rapid.ID).Draw(t, "two words")
		a, b := l.rowsOf(two[0])
		c, d := l.rowsOf(two[1])
		rows := slices.Compact(slices.Sorted(slices.Values([]int{a, b, c, d})))
		if len(rows) != 4 || rows[3] >= 2*l.blocks*l.blockRows || l.blockRows > 1<<16 {
			t.Fatalf("rows %v in %+v", rows, l)
		}
	})
}

func TestTilesHoldEachCellOnce(t *testing.T) {
	c, cfg := corpustest.Topics(t, 200, 10), smallConfig(t)
	l := newLayout(len(c.Words), cfg.Dim)
	all, err := countTiles(t.Context(), c, l, cfg)
	if err != nil {
		t.Fatal(err)
	}
	defer all.file.Close()
	rows, columns := make([]float64, l.words), make([]float64, l.words)
	for i := range l.blocks * l.blocks {
		at := tile{words: i / l.blocks, contexts: i % l.blocks}
		cells, err := all.load(nil, at)
		if err != nil {
			t.Fatal(err)
		}
		shuffle(cells, 1)
		for _, cell := range cells {
			rows[int(cell.word)*l.blocks+at.words] += cell.count.count()
			columns[int(cell.context)*l.blocks+at.contexts] += cell.count.count()
		}
	}
	for w, want := range all.margins {
		if math.Abs(rows[w]/want-1) > 5e-4 || math.Abs(columns[w]/want-1) > 5e-4 {
			t.Errorf("word %d: row %g and column %g, want %g", w, rows[w], columns[w], want)
		}
	}
}

func TestResumedRunGivesTheSameBytes(t *testing.T) {
	c, cfg := corpustest.Topics(t, 300, 10), smallConfig(t)
	want, err := Train(parallel.WithJobs(t.Context(), 1), c, cfg)
	if err != nil {
		t.Fatal(err)
	}
	defer func(interval time.Duration) { checkpoint.Interval = interval }(checkpoint.Interval)
	checkpoint.Interval = 0

	// run counts the reports of progress, of which each round makes one.
	run := func(cfg Config, stopAt int) (vectors []float32, reports int, err error) {
		ctx, stop := context.WithCancel(parallel.WithJobs(t.Context(), 3))
		defer stop()
		v, err := Train(progress.With(ctx, func(_, _ int64) {
			if reports++; reports == stopAt {
				stop()
			}
		}), c, cfg)
		if err != nil {
			return nil, reports, err
		}
		return v.Input.Data, reports, nil
	}
	_, whole, err := run(smallConfig(t), -1)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := run(cfg, whole/2); !errors.Is(err, context.Canceled) {
		t.Fatalf("after cancelling: %v", err)
	}
	got, rest, err := run(cfg, -1)
	if err != nil || rest >= whole || !slices.Equal(got, want.Input.Data) {
		t.Errorf("resuming took %d of %d rounds; same bytes: %t; error: %v", rest, whole, slices.Equal(got, want.Input.Data), err)
	}
	cfg.Seed++
	if got, rounds, err := run(cfg, -1); err != nil || rounds != whole || slices.Equal(got, want.Input.Data) {
		t.Errorf("another seed took %d of %d rounds; error: %v", rounds, whole, err)
	}
}

func TestDivergenceIsAnError(t *testing.T) {
	cfg := smallConfig(t)
	cfg.Rate = 100
	if _, err := Train(t.Context(), corpustest.Topics(t, 300, 10), cfg); !errors.Is(err, errDiverged) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkVisit(b *testing.B) {
	cfg := smallConfig(b)
	m, r := startedModel(b, newLayout(75_000, 200), cfg), rng.New(1, "cells")
	cells := make([]cell, 50_000)
	for i := range cells {
		cells[i] = cell{word: uint16(r.IntN(m.blockRows)), context: uint16(r.IntN(m.blockRows)), count: levelOf(1 + r.ExpFloat64())}
	}
	for b.Loop() {
		m.visit(cells, tile{})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(cells)), "ns/cell")
}

func startedModel(t testing.TB, l layout, cfg Config) *model {
	m, err := newModel(t.Context(), l, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return m
}
