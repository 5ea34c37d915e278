package unpack

import (
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"math/bits"
	"slices"

	"sentbench/internal/parallel"
)

const (
	blocksPerCore = 8
	mostBlocks    = 128
	// A block that swells past this is finished as it is read, which bounds memory.
	usualBlockBytes = 5 << 18
	// A mark's bits turn up by chance inside a block about once in 20 TB. So
	// many of them are passed over before a block counts as damaged.
	falseMarks = 2
)

// startsBzip2 wants a header and then the mark of a block, or the one that ends
// an empty stream. "BZh" alone could be text.
func startsBzip2(data []byte) bool {
	return len(data) >= headerBytes && startsStream(data) && slices.Contains([]string{"1AY&SY", "\x17rE8P\x90"}, string(data[4:headerBytes]))
}

func startsStream(data []byte) bool {
	return len(data) >= 4 && string(data[:3]) == "BZh" && '1' <= data[3] && data[3] <= '9'
}

// bzip2Reader decompresses blocks on every idle core, whether they form one
// stream or many. github.com/cosnicolaou/pbzip2 does that too, but its init
// function would add 20 to 30 ms to the start of every command.
type bzip2Reader struct {
	ctx   context.Context
	file  markedFile
	at    int64  // the bit at which the next mark is due
	sum   uint32 // of the stream's blocks so far
	ready io.Reader
	err   error // what follows ready
}

// newBzip2Reader takes a source for which startsBzip2 holds.
func newBzip2Reader(ctx context.Context, source io.Reader) *bzip2Reader {
	return &bzip2Reader{ctx: ctx, file: markedFile{source: source}, at: streamHeaderBits, ready: io.MultiReader()}
}

func (b *bzip2Reader) Read(p []byte) (int, error) {
	for {
		n, err := b.ready.Read(p)
		switch {
		case !errors.Is(err, io.EOF):
			return n, err
		case n > 0:
			return n, nil
		case b.err != nil:
			return 0, b.err
		}
		var outputs []io.Reader
		outputs, b.err = b.nextBlocks()
		b.ready = io.MultiReader(outputs...)
	}
}

// nextBlocks decodes from each mark to the next, all at once, and then checks
// in order that those stretches make up whole streams.
func (b *bzip2Reader) nextBlocks() (outputs []io.Reader, err error) {
	count := min(blocksPerCore*parallel.Jobs(b.ctx), mostBlocks)
	marks, err := b.file.marksFrom(b.at, count+1+falseMarks)
	if err != nil {
		return nil, err
	}
	if len(marks) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	count = min(count, len(marks))
	decoded := make([]io.Reader, count)
	err = parallel.For(b.ctx, min(count, len(marks)-1), func(i int) error {
		if !marks[i].endsStream {
			decoded[i] = b.decode(marks[i], marks[i+1])
		}
		return nil
	})
	for i := 0; i < count && err == nil; i++ {
		switch m := marks[i]; {
		case m.at < b.at: // It lay inside a block by chance.
		case m.at > b.at:
			err = bzip2.StructuralError("bad magic value found")
		case m.endsStream:
			err = b.endStream(m)
		default:
			if decoded[i], err = b.takeBlock(marks[i:], decoded[i]); err == nil {
				outputs = append(outputs, decoded[i])
			}
		}
	}
	return outputs, err
}

// takeBlock moves past the block at marks[0]. If output is nil, decoding it up
// to the next mark has failed.
func (b *bzip2Reader) takeBlock(marks []mark, output io.Reader) (io.Reader, error) {
	for _, next := range marks[1:min(len(marks), 2+falseMarks)] {
		if output == nil {
			output = b.decode(marks[0], next)
		}
		if output != nil {
			b.at = next.at
			b.sum = bits.RotateLeft32(b.sum, 1) ^ b.file.checksum(marks[0])
			return output, nil
		}
	}
	if len(marks) == 1 {
		return nil, io.ErrUnexpectedEOF
	}
	return nil, bzip2.StructuralError("a block does not decode to its checksum")
}

// endStream moves to the next stream, or returns io.EOF after the last.
func (b *bzip2Reader) endStream(m mark) error {
	next := (m.at + markBits + checksumBits + 7) / 8
	switch {
	case next > b.file.end():
		return io.ErrUnexpectedEOF
	case b.sum != b.file.checksum(m):
		return bzip2.StructuralError("file checksum mismatch")
	case next == b.file.end():
		return io.EOF
	case !startsStream(b.file.from(next)):
		return bzip2.StructuralError("other data follows a stream")
	}
	b.at = 8*next + streamHeaderBits
	b.sum = 0
	return nil
}

// decode returns what a block holds, or nil if it is not a sound block that ends at next.
func (b *bzip2Reader) decode(block, next mark) io.Reader {
	decoder := bzip2.NewReader(bytes.NewReader(b.file.asStream(block, next)))
	output := make([]byte, usualBlockBytes)
	for filled := 0; filled < len(output); {
		n, err := decoder.Read(output[filled:])
		filled += n
		if errors.Is(err, io.EOF) {
			return bytes.NewReader(output[:filled])
		} else if err != nil {
			return nil
		}
	}
	return io.MultiReader(bytes.NewReader(output), decoder)
}
