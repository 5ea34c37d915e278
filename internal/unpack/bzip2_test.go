package unpack

import (
	"bytes"
	"compress/bzip2"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	encoder "github.com/dsnet/compress/bzip2"

	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

// bzipped packs content as one stream, in blocks of 100 kB.
func bzipped(content []byte) []byte {
	return compress(content, func(w io.Writer) io.WriteCloser { return must(encoder.NewWriter(w, &encoder.WriterConfig{Level: 1})) })
}

// drawn is random bytes from an alphabet, with none twice in a row.
func drawn(length int, alphabet []byte) []byte {
	r, text, letter := rng.New(1, "bzip2"), make([]byte, length), 0
	for i := range text {
		letter = (letter + 1 + r.IntN(len(alphabet)-1)) % len(alphabet)
		text[i] = alphabet[letter]
	}
	return text
}

// spellingMark is an alphabet whose table, in each block's header, has a mark's bits.
func spellingMark(value uint64) (alphabet []byte) {
	for i := range byte(markBits) {
		if value>>(markBits-1-i)&1 == 1 {
			alphabet = append(alphabet, ' '+i)
		}
	}
	return alphabet
}

func marksIn(packed []byte) []mark {
	return must((&markedFile{source: bytes.NewReader(packed)}).marksFrom(0, len(packed)))
}

func TestBzip2BlocksAndStreams(t *testing.T) {
	counting, zeros := must(os.ReadFile("testdata/counting.bz2")), make([]byte, 3*usualBlockBytes)
	long := drawn(1_250_000, []byte("abcdefgh \n"))
	falseBlocks, falseEnds := drawn(550_000, spellingMark(blockMark)), drawn(550_000, spellingMark(endMark))
	for name, c := range map[string]struct {
		packed, want []byte
		marks        int
	}{
		"one long stream":     {bzipped(long), long, 13 + 1},
		"many streams":        {bytes.Repeat(counting, 150), bytes.Repeat(squares(), 150), 2 * 150},
		"empty streams":       {slices.Concat(counting, bzipped(nil), counting, bzipped(nil)), bytes.Repeat(squares(), 2), 6},
		"an empty one first":  {slices.Concat(bzipped(nil), counting), squares(), 3},
		"nothing":             {bzipped(nil), nil, 1},
		"a block that swells": {slices.Concat(bzipped(zeros), counting), slices.Concat(zeros, squares()), 4},
		"false block marks":   {bzipped(falseBlocks), falseBlocks, 2*6 + 1},
		"false end marks":     {bzipped(falseEnds), falseEnds, 2*6 + 1},
	} {
		if found := len(marksIn(c.packed)); found != c.marks {
			t.Errorf("%s: %d marks, want %d", name, found, c.marks)
		}
		for _, jobs := range []int{1, 3} {
			if got, err := read(parallel.WithJobs(t.Context(), jobs), t, c.packed, ""); err != nil || !bytes.Equal(got, c.want) {
				t.Errorf("%s, %d jobs: got %d of %d bytes, %v", name, jobs, len(got), len(c.want), err)
			}
		}
	}
}

func TestBzip2NoticesEveryCutAndFlip(t *testing.T) {
	stream := bzipped([]byte("a short stream"))
	packed := bytes.Repeat(stream, 2)
	for at := headerBytes; at < len(packed); at++ {
		if _, err := read(t.Context(), t, packed[:at], ""); err == nil && at != len(stream) {
			t.Errorf("a cut at byte %d goes unnoticed", at)
		}
		damaged := bytes.Clone(packed)
		damaged[at] ^= 0x80
		if got, err := read(t.Context(), t, damaged, ""); err == nil && string(got) != strings.Repeat("a short stream", 2) {
			t.Errorf("a flip in byte %d gives %q", at, got)
		}
	}
	_, err := read(t.Context(), t, slices.Concat(stream[:len(stream)-11], make([]byte, 2*longestBlockBytes)), "")
	wantError(t, err, "a block has no end")
}

// The standard library's reader, on one core, is the reference.
func FuzzBzip2(f *testing.F) {
	f.Add(slices.Concat(bzipped([]byte("one stream")), bzipped(nil), bzipped(drawn(100, spellingMark(blockMark)))))
	f.Add(must(os.ReadFile("testdata/counting.bz2")))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if !startsBzip2(packed) {
			return
		}
		const limit = 1 << 16
		got, err := io.ReadAll(io.LimitReader(newBzip2Reader(t.Context(), bytes.NewReader(packed)), limit))
		want, wantErr := io.ReadAll(io.LimitReader(bzip2.NewReader(bytes.NewReader(packed)), limit))
		if err == nil && !bytes.Equal(got, want) || len(want) < limit && (err == nil) != (wantErr == nil) {
			t.Errorf("got %d bytes, %v; want %d, %v", len(got), err, len(want), wantErr)
		}
	})
}
