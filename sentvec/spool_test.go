package sentvec

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"sentbench/datasets/tokenise"
)

var tinyLimits = spoolLimits{line: 1000, block: 32, batch: 3000, resident: 7000, visited: 17}

func TestSpoolGivesTheBytesOfADirectRun(t *testing.T) {
	v, texts := toyVectors(100, 9), append(toyTexts(700, 100), "", "unknown", "w3")
	spool := must(tinyLimits.read(t.Context(), strings.NewReader(strings.Join(texts, "\r\n")), "texts", v.Tokeniser, nil))
	if spool.file == nil || spool.batches[0].blocks == nil || spool.Len() != len(texts) {
		t.Fatalf("want %d texts, both in memory and on disk; got %d", len(texts), spool.Len())
	}
	source, batches := Source{Vectors: v, Seed: 1}, spool.Bags(t.Context(), v)
	for _, spec := range everyMethod() {
		m := method(quick(spec))
		f := must(m.Fit(t.Context(), source, batches))
		got := &Matrix{Cols: f.Dim()}
		// As in the embed command, a part's vectors are read only after the next part is encoded.
		var previous []float32
		err := Recycling(batches).Each(func(b *Bags) error {
			encoded := must(f.Encode(t.Context(), b))
			got.Data = append(got.Data, previous...)
			previous = encoded.Data
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		got.Data = append(got.Data, previous...)
		wantSame(t, spec, got, must(Embed(t.Context(), []*Method{m}, source, bagsOf(t, v, texts...), nil))[0].Vectors)
	}
	if err := spool.Close(); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(spool.file.Name()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the temporary file stays: %v", err)
	}
}

func TestSpoolDoesNotDependOnItsBlocks(t *testing.T) {
	v := toyVectors(20, 3)
	pieces := []string{"w1", "w2", "W13", "é", "語", "。", "7", " ", " ", "\n", "\r\n"}
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 150).Draw(r, "text"), "")
		size := func(name string) int { return rapid.IntRange(1, 400).Draw(r, name) }
		limits := spoolLimits{line: 1000, block: size("block"), batch: size("batch"), resident: size("resident"), visited: size("visited")}
		spool := must(limits.read(t.Context(), strings.NewReader(text), "in", v.Tokeniser, nil))
		defer spool.Close()
		var got []Bag
		err := spool.Bags(t.Context(), v).Each(func(b *Bags) error {
			got = append(got, b.Texts...)
			return nil
		})
		want := bagsOf(t, v, slices.Collect(strings.Lines(text))...).Texts
		if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			r.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestSpoolRefusesWhatIsNotLines(t *testing.T) {
	for cause, r := range map[string]io.Reader{
		"in:41: the line is longer": strings.NewReader(strings.Repeat("\n", 40) + strings.Repeat("a", 1001)),
		"in:2: the line is longer":  strings.NewReader("a\n" + strings.Repeat("a ", 501)),
		"in:2: a zero byte":         strings.NewReader("a\nb\x00\n"),
		"carriage return alone":     strings.NewReader("a\rb\r"),
		"timeout":                   iotest.TimeoutReader(strings.NewReader("a\n")),
	} {
		_, err := tinyLimits.read(t.Context(), r, "in", tokenise.Tokeniser{}, nil)
		wantError(t, err, cause)
	}
}

func FuzzSpool(f *testing.F) {
	for _, seed := range []string{"", "\n", "a\n\nb", "a\r\nb\rc\n", "\xff\u0085é\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spool, err := NewSpool(t.Context(), strings.NewReader(text), "in", tokenise.Tokeniser{})
		if err != nil {
			return
		}
		defer spool.Close()
		if want := len(slices.Collect(strings.Lines(text))); spool.Len() != want {
			t.Errorf("%d texts from %d lines", spool.Len(), want)
		}
	})
}
