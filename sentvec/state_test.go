package sentvec

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"sentbench/wordvec"
)

func savedState(t testing.TB, spec string) []byte {
	var saved bytes.Buffer
	if err := fit(t, spec, toyVectors(20, 8), toyTexts(30, 20)...).Save(&saved); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

func TestStateIsTiedToItsVectors(t *testing.T) {
	state := must(ReadState(bytes.NewReader(savedState(t, "idf-avg lambda=1"))))
	for name, c := range map[string]struct {
		change func(*wordvec.Vectors)
		cause  string
	}{
		"input":     {func(v *wordvec.Vectors) { v.Input.Row(3)[2] += 1e-3 }, "other vectors"},
		"output":    {func(v *wordvec.Vectors) { v.Output.Row(0)[0] += 1e-3 }, "other vectors"},
		"counts":    {func(v *wordvec.Vectors) { v.Counts[0]++ }, "other vectors"},
		"word":      {func(v *wordvec.Vectors) { v.Words[0] = "new" }, `lack the word "w0"`},
		"dimension": {func(v *wordvec.Vectors) { v.Input = toyVectors(20, 9).Input }, "other vectors"},
		"no output": {func(v *wordvec.Vectors) { v.Output = nil }, "needs output vectors"},
		"tokeniser": {func(v *wordvec.Vectors) { v.Tokeniser.Kind = "text8" }, "tokeniser"},
	} {
		t.Run(name, func(t *testing.T) {
			v := toyVectors(20, 8)
			c.change(v)
			_, err := state.Restore(v)
			wantError(t, err, c.cause)
		})
	}
}

func TestDamagedStateIsRefused(t *testing.T) {
	saved := savedState(t, "idf-avg+pcr")
	for i := range saved {
		flipped := slices.Clone(saved)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{saved[:i], flipped} {
			if _, err := ReadState(bytes.NewReader(damaged)); err == nil {
				t.Fatalf("damage at byte %d passes", i)
			}
		}
	}
	_, err := ReadState(strings.NewReader(stateMagic + "2\n"))
	wantError(t, err, "format version 2")
	_, err = ReadState(strings.NewReader("a text file\n"))
	wantError(t, err, "not fitted state")
}

func TestMisshapenStateIsRefused(t *testing.T) {
	v := toyVectors(20, 8)
	for spec, spoil := range map[string]func(f *Fitted){
		"avg+pcr":                  func(f *Fitted) { f.projections[0].Basis.Rows = 1000 },
		"avg+whiten":               func(f *Fitted) { f.projections = nil },
		"power-mean+whiten":        func(f *Fitted) { f.projections[0].Centre = []float32{1} },
		"all-but-the-top":          func(f *Fitted) { (*f.state.(**projection)).Basis = nil },
		"usif":                     func(f *Fitted) { f.state.(*usifModel).Removal.Removed = []float32{1} },
		"input-trans steps=3":      func(f *Fitted) { f.state.(*noisePlan).Steps[1].Rows[0] = 1 << 30 },
		"word-input-trans steps=3": func(f *Fitted) { f.state.(*learntWords).Words = nil },
		"pv-dbow steps=3":          func(f *Fitted) { f.state.(*paragraphModel).Noise.Vectors.Stride = 1 },
	} {
		t.Run(spec, func(t *testing.T) {
			f, saved := fit(t, spec, v, toyTexts(60, 20)...), new(bytes.Buffer)
			spoil(f)
			must(0, f.Save(saved))
			_, err := must(ReadState(saved)).Restore(v)
			wantError(t, err, "damaged")
		})
	}
}

// The target adds the checksum, which would otherwise stop every mutation.
func FuzzReadState(f *testing.F) {
	const head = stateMagic + "1\n"
	for _, spec := range everyMethod() {
		saved := savedState(f, quick(spec))
		f.Add(saved[len(head) : len(saved)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		state, err := ReadState(bytes.NewReader(binary.LittleEndian.AppendUint32(append([]byte(head), stream...), crc32.ChecksumIEEE(stream))))
		if err != nil {
			return
		}
		v := toyVectors(20, 8)
		fitted, err := state.Restore(v)
		if err != nil {
			return
		}
		if rows, err := fitted.Encode(t.Context(), bagsOf(t, v, "w0 w7 w19")); err == nil && rows.Rows != 1 {
			t.Error("one text does not give one row")
		}
	})
}
