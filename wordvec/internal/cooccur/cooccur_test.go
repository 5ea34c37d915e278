package cooccur

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"sentbench/datasets/corpus"
	"sentbench/wordvec/internal/corpustest"
)

type pair struct{ Word, Context int32 }

func cellsOf(ctx context.Context, n *Counts) (map[pair]float64, error) {
	cells, reader := map[pair]float64{}, n.NewReader()
	for part := range n.options.Parts {
		err := reader.Part(ctx, part, func(row Row) error {
			if !slices.IsSorted(row.Contexts) || int(row.Word)%n.options.Parts != part {
				return fmt.Errorf("part %d has the row %v", part, row)
			}
			for i, c := range row.Contexts {
				cells[pair{row.Word, c}] += row.Counts[i]
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// byDefinition counts pair by pair, from the text.
func byDefinition(c *corpus.Corpus, lines []string, o Options) (cells map[pair]float64, margins []float64) {
	cells, margins = map[pair]float64{}, make([]float64, o.Words)
	for _, line := range lines {
		var ids []int32
		for word := range strings.FieldsSeq(line) {
			if id := slices.Index(c.Words[:o.Words], word); id >= 0 {
				ids = append(ids, int32(id))
			}
		}
		for i, w := range ids {
			for j, neighbour := range ids {
				if distance := max(i-j, j-i); distance > 0 && distance <= o.Window {
					weight := 1.0
					if o.Harmonic {
						weight /= float64(distance)
					}
					cells[pair{w, neighbour}] += weight
					margins[w] += weight
				}
			}
		}
	}
	return cells, margins
}

func TestCountsMatchTheDefinition(t *testing.T) {
	line := rapid.Map(rapid.SliceOfN(rapid.StringMatching("[a-l]"), 0, 30), func(words []string) string { return strings.Join(words, " ") })
	rapid.Check(t, func(rt *rapid.T) {
		lines := append(rapid.SliceOfN(line, 0, 6).Draw(rt, "lines"), "a b")
		c := corpustest.New(t, lines...)
		o := Options{
			Words: rapid.IntRange(1, len(c.Words)).Draw(rt, "words"), Window: rapid.IntRange(1, 20).Draw(rt, "window"),
			Harmonic: rapid.Bool().Draw(rt, "harmonic"), Parts: rapid.IntRange(1, 5).Draw(rt, "parts"),
		}
		want, margins := byDefinition(c, lines, o)
		n, err := count(t.Context(), c, o, t.TempDir(), rapid.IntRange(1, 200).Draw(rt, "segment"))
		if len(want) == 0 && err != nil {
			return
		} else if len(want) == 0 || err != nil {
			rt.Fatalf("%d cells, and the error is %v", len(want), err)
		}
		defer n.Close()
		got, err := cellsOf(t.Context(), n)
		if err != nil {
			rt.Fatal(err)
		}
		nearly := cmpopts.EquateApprox(2e-5, 0)
		if diff := cmp.Diff(want, got, nearly) + cmp.Diff(margins, n.Margins, nearly); diff != "" {
			rt.Fatal(diff)
		}
	})
}

func TestRowsKeepCountsPast32Bits(t *testing.T) {
	const words, large = 100_000, 3<<32 + 1 // few cells of so many are sorted, not marked
	row := newDenseRow(words)
	row.addSide([]int32{0, 99_999, 0, 7}, []int32{0, 2}, []uint64{large}, +1)
	stored, total := row.drainTo(nil)
	for range 2 {
		if !row.addStored(stored[headBytes:]) {
			t.Fatal("a stored row did not parse")
		}
	}
	if contexts := row.takeContexts(); !slices.Equal(contexts, []int32{7, 99_999}) || row.sums[7] != 2*large || total != 2*large {
		t.Errorf("contexts %v, sum %d, total %d", contexts, row.sums[7], total)
	}
}

func TestSpillIsCheckedAndRemoved(t *testing.T) {
	dir := t.TempDir()
	n, err := Count(t.Context(), corpustest.New(t, "a b c a"), Options{Words: 3, Window: 2, Parts: 1}, dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "counts.spill"), []byte("not counts"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := cellsOf(t.Context(), n); !errors.Is(err, errDamaged) {
		t.Errorf("reading a changed file: %v", err)
	}
	if err := n.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func FuzzStoredRow(f *testing.F) {
	for _, seed := range []string{"", "\x00\x01\x02\x03", "\x05", "\x7f\x01", "\x01\x00", strings.Repeat("\xff", 12)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		row := newDenseRow(10)
		if !row.addStored(stored) {
			return
		}
		contexts := row.takeContexts()
		if slices.ContainsFunc(contexts, func(c int32) bool { return row.sums[c] == 0 }) {
			t.Errorf("a context among %v has no count", contexts)
		}
	})
}

func ExampleCount() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "cooccur")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "corpus.txt")
	_ = os.WriteFile(path, []byte("to be or not to be"), 0o666)
	_ = corpus.Build(ctx, path, dir, corpus.Options{})
	c, _ := corpus.Open(dir)
	defer c.Close()

	counts, _ := Count(ctx, c, Options{Words: len(c.Words), Window: 2, Harmonic: true, Parts: 1}, dir)
	defer counts.Close()
	_ = counts.NewReader().Part(ctx, 0, func(row Row) error {
		fmt.Println(c.Words[row.Word], row.Contexts, row.Counts)
		return nil
	})
	// Output:
	// be [1 2 3] [2 1 1]
	// to [0 2 3] [2 1 1]
	// not [0 1 3] [1 1 1]
	// or [0 1 2] [1 1 1]
}

func BenchmarkCount(b *testing.B) {
	c := corpustest.Topics(b, 50_000, 2000)
	for b.Loop() {
		n, err := Count(b.Context(), c, Options{Words: len(c.Words), Window: 10, Harmonic: true, Parts: 16}, b.TempDir())
		if err != nil {
			b.Fatal(err)
		}
		n.Close()
	}
}
