package fasttext

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sentbench/internal/modeltest"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
)

var small = modeltest.FastText{Dim: 3, Buckets: 50, LongestNGram: 4, Words: []string{"</s>", "the", "thé"}}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression) // the level is valid
	_, _ = w.Write(data)                                     // a buffer does not fail
	_ = w.Close()
	return packed.Bytes()
}

// load returns the input and output vectors of some words.
func load(t *testing.T, file []byte, jobs int, words ...string) (input, output *wordvec.Matrix, err error) {
	path := filepath.Join(t.TempDir(), "model.bin")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	ctx := parallel.WithJobs(t.Context(), jobs)
	m, err := Open(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	places := make([]int, len(words))
	for i, word := range words {
		places[i] = slices.Index(m.Words, word)
	}
	return m.Vectors(ctx, words, places, m.HasOutput)
}

func TestAWordIsTheMeanOfItsRows(t *testing.T) {
	bucket := func(ngram string) int {
		hash := uint32(2166136261)
		for _, b := range []byte(ngram) {
			hash ^= uint32(b)
			if b >= 0x80 {
				hash ^= 0xffffff00
			}
			hash *= 16777619
		}
		return 3 + int(hash%50)
	}
	rows := [][]int{
		{0},
		{2, bucket("<th"), bucket("<thé"), bucket("thé"), bucket("thé>"), bucket("hé>")},
		{bucket("<я>")},
	}
	values := modeltest.Values(56 * 3)
	input, output, err := load(t, small.Bytes(), 1, "</s>", "thé", "я")
	if err != nil {
		t.Fatal(err)
	}
	for word, listed := range rows {
		for j, got := range input.Row(word) {
			want := 0.0
			for _, row := range listed {
				want += float64(values[3*row+j]) / float64(len(listed))
			}
			if math.Abs(float64(got)-want) > 1e-6 {
				t.Errorf("word %d, value %d: got %v, want %v", word, j, got, want)
			}
		}
	}
	if !slices.Equal(output.Row(1), values[55*3:]) || !slices.Equal(output.Row(2), []float32{0, 0, 0}) {
		t.Errorf("the output vectors are %v and %v", output.Row(1), output.Row(2))
	}
}

// The model spans several blocks. One word is read by rows, and many by blocks.
func TestAVectorDoesNotDependOnHowItIsRead(t *testing.T) {
	file := modeltest.FastText{Dim: 4, Buckets: 200_000, LongestNGram: 6, Words: []string{"the"}}.Bytes()
	var words []string
	for i := range 2 * groupWords {
		words = append(words, fmt.Sprint("w", i))
	}
	want, _, err := load(t, file, 1, "theatre")
	if err != nil {
		t.Fatal(err)
	}
	for _, form := range [][]byte{file, gzipped(file)} {
		got, _, err := load(t, form, 3, append(words, "theatre")...)
		if err != nil || !slices.Equal(got.Row(len(words)), want.Row(0)) {
			t.Errorf("the vector differs, or: %v", err)
		}
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	file := small.Bytes()
	for size := 4; size < len(file); size += 7 {
		for _, form := range [][]byte{file[:size], gzipped(file[:size]), gzipped(file)[:size+20]} {
			if _, _, err := load(t, form, 1, "the"); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("at %d bytes: %v", size, err)
			}
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	with := func(offset int, value uint32) []byte {
		file := small.Bytes()
		binary.LittleEndian.PutUint32(file[offset:], value)
		return file
	}
	const version, dim, buckets, entries = 4, 8, 40, 64
	inputHeader := len(small.Bytes()) - 4*3*56 - 2*17
	for cause, file := range map[string][]byte{
		"older than":        small.Bytes()[8:],
		"format 13":         with(version, 13),
		"0 dimensions":      with(dim, 0),
		"call for 54 × 3":   with(buckets, 51),
		"the limits are":    with(buckets, 1<<30),
		"9 entries for 3":   with(entries, 9),
		"quantised":         with(inputHeader, 1),
		"not finite number": with(inputHeader+17+4*3, 0x7fc00000),
	} {
		if _, _, err := load(t, file, 1, "the"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func FuzzModel(f *testing.F) {
	f.Add(small.Bytes(), "thé")
	f.Add(gzipped(small.Bytes()), "\x80a")
	f.Fuzz(func(t *testing.T, file []byte, word string) {
		if input, _, err := load(t, file, 1, word, "the"); err == nil && (input.Rows != 2 || !input.Finite()) {
			t.Fatalf("got %v", input)
		}
	})
}
