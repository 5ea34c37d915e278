package wordscore

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
)

// AnalogyWords is how many of the vocabulary's first words take part in analogies.
const AnalogyWords = 30_000

// AnalogyScore is the result of an analogy task.
type AnalogyScore struct {
	Accuracy float64 // among the questions that were scored
	Coverage float64 // the share of questions that were scored
	Scored   []int   // those questions' numbers
	Correct  []bool  // for each of Scored
}

// Analogies answers "a is to b as c is to d" by 3CosAdd: the word x, other than
// a, b and c, with the largest cos(x,b) − cos(x,a) + cos(x,c). A question is
// scored only if all four words are among the first AnalogyWords, which are also
// the candidates. Ties go to the earlier word.
func Analogies(ctx context.Context, v *wordvec.Vectors, questions [][4]string) (*AnalogyScore, error) {
	n := min(AnalogyWords, v.Size())
	if !v.HasFirst(n) {
		return nil, fmt.Errorf("analogies need the first %d words, and only some were loaded", n)
	}
	s := &AnalogyScore{}
	var asked [][4]int32
	for i, question := range questions {
		var rows [4]int32
		known := true
		for j, word := range question {
			row, ok := v.LookupWord(word)
			rows[j] = row
			known = known && ok && int(row) < n
		}
		if known {
			s.Scored = append(s.Scored, i)
			asked = append(asked, rows)
		}
	}
	if err := checkCoverage(len(asked), len(questions), "questions"); err != nil {
		return nil, err
	}
	unit, standsFor := kernel.NewMatrix(n, v.Input.Cols), make([]int32, n)
	for i := range n {
		row := v.Input.Row(i)
		if square := wordvec.Dot(row, row); square > 0 {
			kernel.Scale(unit.Row(i), float32(1/math.Sqrt(square)), row)
		}
		standsFor[i], _ = v.LookupWord(v.Words[i])
	}
	answers, err := answer(ctx, unit, standsFor, asked)
	if err != nil {
		return nil, err
	}
	right := 0
	s.Correct = make([]bool, len(asked))
	for i, a := range answers {
		s.Correct[i] = a.row >= 0 && standsFor[a.row] == asked[i][3]
		if s.Correct[i] {
			right++
		}
	}
	s.Accuracy = float64(right) / float64(len(asked))
	s.Coverage = float64(len(asked)) / float64(len(questions))
	return s, nil
}

type candidate struct {
	row   int32
	score float32
}

// answer finds each question's best row of unit. Questions share few words, so
// it takes the cosines of each such word once, and adds three for a question.
func answer(ctx context.Context, unit *kernel.Matrix, standsFor []int32, asked [][4]int32) ([]candidate, error) {
	const tile = 256
	var queries []int32
	for _, q := range asked {
		queries = append(queries, q[:3]...)
	}
	slices.Sort(queries)
	queries = slices.Compact(queries)
	offset := make([]int, unit.Rows) // of a query word's cosines
	for i, row := range queries {
		offset[row] = i * tile
	}
	type worker struct {
		cosines []float32
		best    []candidate
	}
	var (
		mu      sync.Mutex
		workers []worker
	)
	newWorker := func() worker {
		w := worker{make([]float32, len(queries)*tile), slices.Repeat([]candidate{{-1, -math.MaxFloat32}}, len(asked))}
		mu.Lock()
		defer mu.Unlock()
		workers = append(workers, w)
		return w
	}
	err := parallel.ForWith(ctx, (unit.Rows+tile-1)/tile, newWorker, func(w worker, t int) error {
		lo, width := t*tile, min(tile, unit.Rows-t*tile)
		kernel.Dots(w.cosines, tile, unit.Pick(queries), unit.Span(lo, lo+width))
		for i, q := range asked {
			a, b, c := w.cosines[offset[q[0]]:][:width], w.cosines[offset[q[1]]:][:width], w.cosines[offset[q[2]]:][:width]
			for j := firstAbove(a, b, c, 0, w.best[i].score); j < width; j = firstAbove(a, b, c, j+1, w.best[i].score) {
				if !slices.Contains(q[:3], standsFor[lo+j]) {
					w.best[i] = candidate{int32(lo + j), b[j] - a[j] + c[j]}
				}
			}
		}
		return nil
	})
	best := workers[0].best
	for _, w := range workers[1:] {
		for i, c := range w.best {
			if c.score > best[i].score || c.score == best[i].score && c.row < best[i].row {
				best[i] = c
			}
		}
	}
	return best, err
}

// firstAbove returns the first j, starting at from, with b[j]−a[j]+c[j] > least,
// or else len(a). Kept apart, its loop has the registers to itself.
//
//go:noinline
func firstAbove(a, b, c []float32, from int, least float32) int {
	a = a[from:]
	b, c = b[from:][:len(a)], c[from:][:len(a)]
	for j := range a {
		if b[j]-a[j]+c[j] > least {
			return from + j
		}
	}
	return from + len(a)
}
