package subword

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charsMap is SentencePiece's compiled table of replacements: a double-array
// trie in the layout of Darts-clone, whose values are offsets into a list of
// strings that each end in a zero byte.
type charsMap struct {
	units        []byte // 32 bits each
	replacements []byte
}

const (
	unitBytes = 4
	// longestReplacement is in bytes. The longest in Unicode's compatibility forms has 33.
	longestReplacement = 64
	// longestCluster is the most bytes of a grapheme cluster that the tokenizers library looks up whole.
	longestCluster = 5
)

var errDamagedMap = errors.New("the normaliser's precompiled_charsmap is damaged")

func newPrecompiled(data []byte) (normaliser, error) {
	if len(data) < unitBytes {
		return nil, errDamagedMap
	}
	size := int(binary.LittleEndian.Uint32(data))
	data = data[unitBytes:]
	if size == 0 || size%unitBytes != 0 || size > len(data) {
		return nil, errDamagedMap
	}
	m := charsMap{units: data[:size], replacements: data[size:]}
	for replacement := range bytes.SplitSeq(m.replacements, []byte{0}) {
		if len(replacement) > longestReplacement || !utf8.Valid(replacement) {
			return nil, errDamagedMap
		}
	}
	return m.normalise, nil
}

// unit returns 0, which has no label and no leaf, outside the array.
func (m charsMap) unit(index uint32) uint32 {
	if int(index) >= len(m.units)/unitBytes {
		return 0
	}
	return binary.LittleEndian.Uint32(m.units[unitBytes*int(index):])
}

// find returns the replacement of the shortest key with which text starts.
func (m charsMap) find(text []byte) (replacement []byte, found bool) {
	const leafBit, valueBit = 1 << 8, 1 << 31
	offsetOf := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	index := offsetOf(m.unit(0))
	for _, label := range text {
		index ^= uint32(label)
		unit := m.unit(index)
		if label == 0 || unit&(valueBit|0xff) != uint32(label) {
			break
		}
		index ^= offsetOf(unit)
		if unit&leafBit != 0 {
			start := int(m.unit(index) &^ valueBit)
			if start >= len(m.replacements) || !utf8.RuneStart(m.replacements[start]) {
				break
			}
			replacement, _, _ = bytes.Cut(m.replacements[start:], []byte{0})
			return replacement, true
		}
	}
	return nil, false
}

// normalise replaces each short grapheme cluster whole, or else each of its characters.
func (m charsMap) normalise(dst, text []byte) []byte {
	for clusters := graphemes.FromBytes(text); clusters.Next(); {
		cluster := clusters.Value()
		if len(cluster) <= longestCluster {
			if replacement, found := m.find(cluster); found {
				dst = append(dst, replacement...)
				continue
			}
		}
		for len(cluster) > 0 {
			_, width := utf8.DecodeRune(cluster)
			replacement, found := m.find(cluster[:width])
			if !found {
				replacement = cluster[:width]
			}
			dst = append(dst, replacement...)
			cluster = cluster[width:]
		}
	}
	return dst
}
