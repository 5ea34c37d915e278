package unpack

import (
	"bytes"
	"compress/bzip2"
	"io"
	"os"
	"slices"
	"testing"
	"testing/synctest"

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

func TestBzip2BlocksAndStreams(t *testing.T) {
	counting := must(os.ReadFile("testdata/counting.bz2"))
	zeros := make([]byte, 4<<20)
	long := drawn(550_000, []byte("abcdefgh \n"))
	for name, c := range map[string]struct{ packed, want []byte }{
		"one long stream":     {bzipped(long), long},
		"many streams":        {bytes.Repeat(counting, 150), bytes.Repeat(squares(), 150)},
		"empty streams":       {slices.Concat(counting, bzipped(nil), counting, bzipped(nil)), bytes.Repeat(squares(), 2)},
		"an empty one first":  {slices.Concat(bzipped(nil), counting), squares()},
		"nothing":             {bzipped(nil), nil},
		"a block that swells": {slices.Concat(bzipped(zeros), counting), slices.Concat(zeros, squares())},
	} {
		for _, jobs := range []int{1, 3} {
			if got, err := read(parallel.WithJobs(t.Context(), jobs), t, c.packed, ""); err != nil || !bytes.Equal(got, c.want) {
				t.Errorf("%s, %d jobs: got %d of %d bytes, %v", name, jobs, len(got), len(c.want), err)
			}
		}
	}
}

func TestBzip2NoticesEveryCutAndFlip(t *testing.T) {
	first := bzipped([]byte("a short stream"))
	packed := slices.Concat(first, bzipped([]byte(", and another")))
	for at := headerBytes; at < len(packed); at++ {
		if _, err := read(t.Context(), t, packed[:at], ""); err == nil && at != len(first) {
			t.Errorf("a cut at byte %d goes unnoticed", at)
		}
		damaged := bytes.Clone(packed)
		damaged[at] ^= 0x80
		if got, err := read(t.Context(), t, damaged, ""); err == nil && string(got) != "a short stream, and another" {
			t.Errorf("a flip in byte %d gives %q", at, got)
		}
	}
}

// synctest fails the test if a goroutine is left waiting.
func TestBzip2WorkersEndWhenAFileIsLeftUnread(t *testing.T) {
	packed := bytes.Repeat(must(os.ReadFile("testdata/counting.bz2")), 150)
	synctest.Test(t, func(t *testing.T) {
		_, err := read(WithLimit(t.Context(), 10_000), t, packed, "")
		wantError(t, err, "larger than the limit")
	})
}

// The standard library's reader is the reference.
func FuzzBzip2(f *testing.F) {
	f.Add(slices.Concat(bzipped([]byte("one stream")), bzipped(nil), bzipped([]byte("another"))))
	f.Add(must(os.ReadFile("testdata/counting.bz2")))
	f.Fuzz(func(t *testing.T, packed []byte) {
		const limit = 1 << 16
		r := newBzip2Reader(t.Context(), bytes.NewReader(packed))
		defer r.Close()
		got, err := io.ReadAll(io.LimitReader(r, limit))
		want, wantErr := io.ReadAll(io.LimitReader(bzip2.NewReader(bytes.NewReader(packed)), limit))
		if wantErr == nil && len(want) < limit && (err != nil || !bytes.Equal(got, want)) {
			t.Errorf("got %d bytes, %v; want %d", len(got), err, len(want))
		}
	})
}
