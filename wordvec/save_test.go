package wordvec

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio"
	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"sentbench/internal/npy"
)

func wantSame(t *testing.T, got, want *Vectors) {
	t.Helper()
	if !slices.Equal(got.Words, want.Words) || !sameRows(got.Input, want.Input) || !sameRows(got.Output, want.Output) {
		t.Error("the words or vectors differ")
	}
	if !slices.Equal(got.Counts, want.Counts) || !slices.Equal(got.AllCounts(), want.AllCounts()) || got.Size() != want.Size() || !cmp.Equal(got.moments, want.moments) {
		t.Error("the counts, size or moments differ")
	}
	if got.Model != want.Model || got.Rate != want.Rate || got.Tokens != want.Tokens || got.Tokeniser != want.Tokeniser {
		t.Errorf("got %q, %v, %v, %v", got.Model, got.Rate, got.Tokens, got.Tokeniser)
	}
}

func TestSavedVectorsLoadExactly(t *testing.T) {
	v := trained(5000, 21)
	for _, name := range []string{"v.bin", "v.txt", "v.VEC", "v.npy"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, name)
			check(t, Save(path, v))
			wantSame(t, load(t, path, LoadOptions{}), v)

			part := load(t, path, LoadOptions{Keep: []string{"W4000"}, KeepFirst: 1})
			if !slices.Equal(part.Counts, []int64{v.Counts[0], v.Counts[4000]}) || !slices.Equal(part.AllCounts(), v.Counts) ||
				!cmp.Equal(rowsOf(part.Output), [][]float32{v.Output.Row(0), v.Output.Row(4000)}) {
				t.Errorf("with Keep: %q %v", part.Words, part.Counts)
			}

			info, err := Describe(t.Context(), path)
			check(t, err)
			files, _ := filepath.Glob(filepath.Join(dir, "*"))
			slices.Sort(info.Files)
			if want := (Info{21, 5000, v.Model, v.Tokeniser, true, true, files}); !cmp.Equal(info, want) {
				t.Errorf("got %+v, want %+v", info, want)
			}
		})
	}
}

func TestAnyChangedFileIsNoticed(t *testing.T) {
	for _, name := range []string{"v.npy", "v.words.txt", "v.npy" + countsSuffix, "v.npy" + outputSuffix} {
		dir := t.TempDir()
		path := filepath.Join(dir, "v.npy")
		check(t, Save(path, trained(3, 2)))
		data, err := os.ReadFile(filepath.Join(dir, name))
		check(t, err)
		data[len(data)-3] ^= 1
		write(t, dir, name, string(data))
		_, err = Load(t.Context(), path, LoadOptions{})
		wantError(t, err, name+": the file has changed since")

		check(t, os.Remove(path+sideSuffix))
		if v := load(t, path, LoadOptions{}); v.Output != nil || v.Counts != nil || len(v.Words) != 3 {
			t.Errorf("without the side file: %+v", v)
		}
	}
	for content, cause := range map[string]string{`{"version": 2, "rate": "new"}`: "a newer sentbench", `{"vers`: "damaged"} {
		dir := t.TempDir()
		write(t, dir, "v"+sideSuffix, content)
		_, err := Load(t.Context(), write(t, dir, "v", "a 1\n"), LoadOptions{})
		wantError(t, err, cause)
	}
}

func TestFailedSaveKeepsTheEarlierFiles(t *testing.T) {
	path, earlier := filepath.Join(t.TempDir(), "v.bin"), trained(3, 2)
	check(t, Save(path, earlier))
	stopped, stop := context.WithCancel(t.Context())
	stop()
	v := trained(4, 2)
	wantError(t, SaveContext(stopped, path, v), "canceled")
	wantError(t, Save(path+".csv", v), "the name must end in")
	v.Words[1] = "new york"
	wantError(t, Save(path, v), `cannot hold the word "new york"`)
	v.Output.Row(3)[1] = float32(math.NaN())
	wantError(t, Save(path, v), "NaN or infinity")
	wantSame(t, load(t, path, LoadOptions{}), earlier)
}

func TestTextKeepsWordsWithSpaces(t *testing.T) {
	path, v := filepath.Join(t.TempDir(), "v.txt"), trained(2, 2)
	v.Words[1], v.Input.Row(1)[0] = "apollo 11", 3
	check(t, Save(path, v))
	wantSame(t, load(t, path, LoadOptions{}), v)
	v.Words[1] = "web 2.0"
	wantError(t, Save(path, v), "cannot hold the word")
}

func TestWordLists(t *testing.T) {
	dir := t.TempDir()
	path := write(t, dir, "m.npy", string(npy.MatrixHeader(2, 1))+floats(1, 2))
	_, err := Load(t.Context(), path, LoadOptions{})
	wantError(t, err, "needs a list of its words beside it, one to a line, named one of: m.words.txt")
	for _, list := range []string{"\ufeffnew york\t12\r\ncat\t5\r\n\r\n", "new york\rcat\r", "new york\n  \ncat"} {
		write(t, dir, "vocab.txt", list)
		if v := load(t, path, LoadOptions{}); !slices.Equal(v.Words, []string{"new york", "cat"}) {
			t.Errorf("%q gives %q", list, v.Words)
		}
	}
	write(t, dir, "m.vocab", "one\n")
	_, err = Load(t.Context(), path, LoadOptions{})
	wantError(t, err, "m.vocab: the list has 1 words, but")
}

func npyFile(description, values string) string {
	header := binary.LittleEndian.AppendUint32([]byte(npy.Magic+"\x02\x00"), uint32(len(description)))
	return string(header) + description + values
}

func TestReadMatrix(t *testing.T) {
	const tiny = 0x1p-24 // the least float16
	var doubles bytes.Buffer
	check(t, npyio.Write(&doubles, mat.NewDense(2, 3, []float64{1, -2, 0.5, 0, tiny, 3})))
	for name, content := range map[string]string{
		"float64":    doubles.String(),
		"by columns": npyFile("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }", floats(1, 0, -2, tiny, 0.5, 3)),
		"big halves": npyFile("{'descr': '>f2', 'fortran_order': False, 'shape': (2L, 3L), }", "\x3c\x00\xc0\x00\x38\x00\x00\x00\x00\x01\x42\x00"),
		"text":       "1 -2 0.5\r\n0\t5.9604645e-08\t3\n",
	} {
		m, err := ReadMatrix(t.Context(), write(t, t.TempDir(), "m", content))
		if err != nil || !cmp.Equal(rowsOf(m), [][]float32{{1, -2, 0.5}, {0, tiny, 3}}) {
			t.Errorf("%s: got %v, %v", name, rowsOf(m), err)
		}
	}
	for content, cause := range map[string]string{
		string(npy.MatrixHeader(2, 2)) + floats(1, 2, 3):                                 "vector 2: the file is cut short",
		string(npy.MatrixHeader(MaxRows, MaxDim)):                                        "cut short",
		string(npy.MatrixHeader(1<<40, 2)):                                               "the limit is",
		npy.Magic + "\x02\x00\xff\xff\xff\xff":                                           "header is damaged",
		npy.Magic + "\x04\x00\x00\x00\x00\x00":                                           "format 4",
		npyFile("{'descr': '<f4', 'shape': (3,), }", ""):                                 "expected a matrix",
		npyFile("{'descr': '|O', 'shape': (3, 1), }", ""):                                `type is "|O"`,
		npyFile("{'descr': '<f2', 'shape': (1, 1), }", "\x00\x7e"):                       "vector 1: value 1 is NaN",
		npyFile("{'descr': '<f8', 'fortran_order': True, 'shape': (9000000, 9000)}", ""): "cut short",
		"1 2\n1 2 3\n":   "m:2: the row has 3 values",
		"cat 1\ndog 2\n": `m:1: the row starts with "cat"`,
	} {
		_, err := ReadMatrix(t.Context(), write(t, t.TempDir(), "m", content))
		wantError(t, err, cause)
	}
}

func TestStreamedRows(t *testing.T) {
	want, dir := trained(4000, 19).Input, t.TempDir()
	for _, name := range []string{"m.npy", "m.txt"} {
		path := filepath.Join(dir, name)
		check(t, WriteRows(t.Context(), path, want.Cols, func(write func(*Matrix) error) error {
			return errors.Join(write(want.Slice(0, 3)), write(want.Slice(3, 3)), write(want.Slice(3, want.Rows)))
		}))
		wantError(t, WriteRows(t.Context(), path, 1, func(func(*Matrix) error) error { return errors.New("failed") }), "failed")
		if got, err := ReadMatrix(t.Context(), path); err != nil || !sameRows(got, want) {
			t.Errorf("%s: other rows, or %v", name, err)
		}
	}
	data, err := os.ReadFile(filepath.Join(dir, "m.npy"))
	check(t, err)
	var values []float32
	if err := npyio.Read(bytes.NewReader(data), &values); err != nil || !slices.Equal(values, slices.Concat(rowsOf(want)...)) {
		t.Errorf("npyio reads other values, or %v", err)
	}
}

func TestNativeFile(t *testing.T) {
	dir := t.TempDir()
	saved, path := filepath.Join(dir, "v.bin"), filepath.Join(dir, "native")
	check(t, Save(saved, trained(40, 5)))
	for _, want := range []*Vectors{
		load(t, saved, LoadOptions{Keep: []string{"w9"}, Moments: true, SkipOutput: true}),
		load(t, saved, LoadOptions{Keep: []string{}}),
		loadText(t, "a 1\n"),
		trained(7, 17),
	} {
		check(t, WriteNative(path, want))
		got, err := OpenNative(path)
		check(t, err)
		wantSame(t, got, want)
		check(t, errors.Join(got.Close(), got.Close()))
	}
	data, err := os.ReadFile(path)
	check(t, err)
	_, err = OpenNative(write(t, dir, "cut", string(data[:len(data)-1])))
	wantError(t, err, "cut: the stored vectors are damaged")
}

func FuzzNative(f *testing.F) {
	path := filepath.Join(f.TempDir(), "native")
	check(f, WriteNative(path, trained(2, 1)))
	data, err := os.ReadFile(path)
	check(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, ok := parseNative(bytes.Clone(data)); ok && len(rowsOf(v.Input)) != len(v.Words) {
			t.Errorf("%d rows for %d words", v.Input.Rows, len(v.Words))
		}
	})
}

// The target fills in the side file's checksums, which would stop every mutation.
func FuzzSideFiles(f *testing.F) {
	f.Add(`"version": 1, "words": 2, "dim": 1, "tokeniser": {"kind": "text8"}`, "a\nb\t3\n", "a 2\nb 1\n",
		"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1)}", floats(1, 2))
	f.Add(`"version": 1, "words": 2, "dim": 2`, "\ufeffa\r\na\r\n\r\n", "2\n1", "{'descr': '>f2', 'fortran_order': True, 'shape': (2L, 2L)}", "12345678")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, facts, words, counts, description, values string) {
		saved := func(name, content string) uint32 {
			write(t, dir, name, content)
			return crc32.Checksum([]byte(content), crc32.MakeTable(crc32.Castagnoli))
		}
		matrix := npyFile(description, values)
		write(t, dir, "v.npy"+sideSuffix, fmt.Sprintf(`{"crc32c": {"vectors": %d, "output": %d, "word_list": %d, "counts": %d}, %s}`,
			saved("v.npy", matrix), saved("v.npy"+outputSuffix, matrix), saved("v.words.txt", words), saved("v.npy"+countsSuffix, counts), facts))
		v, err := Load(t.Context(), filepath.Join(dir, "v.npy"), LoadOptions{})
		if err == nil && (len(v.Words) != v.Input.Rows || v.Counts != nil && len(v.Counts) != len(v.Words) || v.Output != nil && !sameRows(v.Input, v.Output)) {
			t.Errorf("loaded %+v", v)
		}
	})
}

func TestSaveReplacesOnlyItsOwnSideFiles(t *testing.T) {
	for _, name := range []string{"c.words.txt", "c.npy" + countsSuffix, "c.npy" + outputSuffix, "c.npy" + sideSuffix} {
		for _, savedBefore := range []bool{false, true} {
			dir := t.TempDir()
			path := filepath.Join(dir, "c.npy")
			if savedBefore {
				check(t, Save(path, trained(3, 2)))
				check(t, CheckSave(path))
				wantError(t, CheckSave(path, filepath.Join(dir, name)), "would overwrite the input")
			}
			const notes = `{"version": 1, "notes": "mine"}`
			mine := write(t, dir, name, notes)
			wantError(t, CheckSave(path), name+", which is not as sentbench saved it")
			wantError(t, Save(path, trained(4, 2)), name)
			if data, _ := os.ReadFile(mine); string(data) != notes {
				t.Errorf("%s was replaced", name)
			}
		}
	}
}

func TestSaveRemovesItsStaleSideFiles(t *testing.T) {
	dir := t.TempDir()
	path, v := filepath.Join(dir, "v.bin"), trained(3, 2)
	check(t, Save(path, v))
	v.Output, v.Counts = nil, nil
	check(t, Save(path, v))
	if files, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(files, []string{path, path + sideSuffix}) {
		t.Errorf("the folder holds %q", files)
	}
}

func TestVectorsCompressedInPlaceKeepTheirSideFiles(t *testing.T) {
	dir := t.TempDir()
	path, v := filepath.Join(dir, "v.bin"), trained(3, 2)
	check(t, Save(path, v))
	data, err := os.ReadFile(path)
	check(t, err)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(data)
	check(t, errors.Join(err, w.Close(), os.Remove(path)))
	wantSame(t, load(t, write(t, dir, "v.bin.gz", packed.String()), LoadOptions{}), v)
}

func TestSideFilesAreFoundInAZipArchive(t *testing.T) {
	dir, v := t.TempDir(), trained(3, 2)
	check(t, Save(filepath.Join(dir, "v.npy"), v))
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	check(t, errors.Join(w.AddFS(os.DirFS(dir)), w.Close()))
	archive := write(t, t.TempDir(), "all.zip", packed.String())
	wantSame(t, load(t, filepath.Join(archive, "v.npy"), LoadOptions{}), v)
}
