package unpack

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"math/big"
)

// A bzip2 stream is a header, blocks and an end. Each block, and the end, opens
// with a mark and a checksum, at any bit of a byte. Nothing gives their lengths.
const (
	streamHeaderBits = 32
	markBits         = 48
	checksumBits     = 32
	blockMark        = 0x314159265359
	endMark          = 0x177245385090

	longestBlockBytes = 3 << 20 // 900,000 symbols of 20 bits, and their tables
	scanBytes         = 1 << 17
)

// inMark says, for each value of the two bytes after a mark's first, at which
// bits of that first byte a mark can start. The scan is serial, so it must be quick.
var inMark = func() (shifts [2][256]uint8) {
	for shift := range 8 {
		for _, value := range []uint64{blockMark, endMark} {
			shifts[0][byte(value>>(markBits-16+shift))] |= 1 << shift
			shifts[1][byte(value>>(markBits-24+shift))] |= 1 << shift
		}
	}
	return shifts
}()

type mark struct {
	at         int64 // in bits from the file's start
	endsStream bool
}

// markedFile is a window on a bzip2 file, with whatever looks like a mark in it.
type markedFile struct {
	source  io.Reader // nil once it has ended
	window  bytes.Buffer
	start   int64 // the window's offset in the file
	scanned int64 // the offset before which every mark is known
	marks   []mark
}

func (f *markedFile) end() int64 { return f.start + int64(f.window.Len()) }

func (f *markedFile) from(offset int64) []byte { return f.window.Bytes()[offset-f.start:] }

// bits reads up to 56 bits. Those past the window's end are zero.
func (f *markedFile) bits(at int64, count int) uint64 {
	var word [8]byte
	copy(word[:], f.from(min(at/8, f.end())))
	return binary.BigEndian.Uint64(word[:]) << (at % 8) >> (64 - count)
}

func (f *markedFile) checksum(m mark) uint32 { return uint32(f.bits(m.at+markBits, checksumBits)) }

// marksFrom forgets what lies before a bit, and returns the marks from there
// on: at least count of them, unless the file ends first.
func (f *markedFile) marksFrom(at int64, count int) ([]mark, error) {
	for len(f.marks) > 0 && f.marks[0].at < at {
		f.marks = f.marks[1:]
	}
	f.start += int64(len(f.window.Next(int(at/8 - f.start))))
	f.scanned = max(f.scanned, f.start)
	for len(f.marks) < count && f.source != nil {
		last := f.start
		if len(f.marks) > 0 {
			last = f.marks[len(f.marks)-1].at / 8
		}
		if f.scanned-last > longestBlockBytes {
			return nil, bzip2.StructuralError("a block has no end")
		}
		if _, err := io.CopyN(&f.window, f.source, scanBytes); errors.Is(err, io.EOF) {
			f.source = nil
		} else if err != nil {
			return nil, err
		}
		f.scan()
	}
	return f.marks, nil
}

// scan leaves the window's last bytes, in which no mark can be whole, for later.
func (f *markedFile) scan() {
	data := f.from(f.scanned)
	length := max(0, len(data)-markBits/8)
	for i := range length {
		if inMark[0][data[i+1]]&inMark[1][data[i+2]] == 0 {
			continue
		}
		for shift := range int64(8) {
			at := 8*(f.scanned+int64(i)) + shift
			if value := f.bits(at, markBits); value == blockMark || value == endMark {
				f.marks = append(f.marks, mark{at, value == endMark})
			}
		}
	}
	f.scanned += int64(length)
}

// asStream returns a stream of one block, whose checksum is then the stream's too.
func (f *markedFile) asStream(block, next mark) []byte {
	length := next.at - block.at + markBits + checksumBits
	stream := new(big.Int).SetBytes(f.from(block.at / 8)[:(next.at+7)/8-block.at/8])
	stream.Rsh(stream, uint(-next.at&7))
	stream.Lsh(stream, markBits).Or(stream, big.NewInt(endMark))
	stream.Lsh(stream, checksumBits).Or(stream, big.NewInt(int64(f.checksum(block))))
	stream.Lsh(stream, uint(-length&7))
	data := stream.FillBytes(make([]byte, (streamHeaderBits+length+7)/8))
	copy(data, "BZh9") // over the bits that came before the block in its first byte
	return data
}
