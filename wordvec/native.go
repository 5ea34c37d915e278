package wordvec

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/edsrzf/mmap-go"

	"sentbench/datasets/tokenise"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
	"sentbench/internal/rawbytes"
)

// The native format is Vectors as they lie in memory, for the step cache: a
// table of section lengths, then the sections, each starting on a cache line.

const nativeVersion, nativeAlignment = 1, 64

var nativeMagic = [4]byte{'S', 'B', 'w', 'v'}

const (
	factsSection = iota
	wordsSection
	wordEndsSection
	countsSection
	allCountsSection
	meanSection
	covarianceSection
	inputSection
	outputSection
	sectionCount
)

type nativeHeader struct {
	Magic   [4]byte
	Version uint32
	Lengths [sectionCount]uint64
}

type nativeFacts struct {
	Dim, Repeats         int
	HasOutput, HasCounts bool
	Tokens               int64
	Model                string
	Rate                 float64
	Tokeniser            tokenise.Tokeniser
	Part                 *part
}

func padding(length int) int { return -length & (nativeAlignment - 1) }

// WriteNative stores everything that v knows in one file, for OpenNative.
func WriteNative(path string, v *Vectors) error {
	var sections [sectionCount][]byte
	facts, err := json.Marshal(nativeFacts{v.Input.Cols, v.Repeats, v.Output != nil, v.Counts != nil, v.Tokens, v.Model, v.Rate, v.Tokeniser, v.part})
	if err != nil {
		return err
	}
	ends, end := make([]int, len(v.Words)), 0
	for i, word := range v.Words {
		end += len(word)
		ends[i] = end
	}
	sections[factsSection], sections[countsSection] = facts, rawbytes.Of(v.Counts)
	sections[wordsSection], sections[wordEndsSection] = []byte(strings.Join(v.Words, "")), rawbytes.Of(ends)
	sections[inputSection] = rawbytes.Of(v.Input.Data)
	if v.Output != nil {
		sections[outputSection] = rawbytes.Of(v.Output.Data)
	}
	if v.part != nil {
		sections[allCountsSection] = rawbytes.Of(v.part.counts)
	}
	if v.moments != nil {
		sections[meanSection], sections[covarianceSection] = rawbytes.Of(v.moments.Mean), rawbytes.Of(v.moments.Covariance)
	}
	header := nativeHeader{Magic: nativeMagic, Version: nativeVersion}
	for i, section := range sections {
		header.Lengths[i] = uint64(len(section))
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		err, last := binary.Write(w, binary.LittleEndian, header), binary.Size(header)
		for _, section := range sections {
			for _, data := range [][]byte{make([]byte, padding(last)), section} {
				if err == nil {
					_, err = w.Write(data)
				}
			}
			last = len(section)
		}
		return err
	})
}

// OpenNative maps a file that WriteNative wrote, so that rows are read only as
// they are used, and steps share them. The matrices are valid until Close;
// changes to them stay in this process.
func OpenNative(path string) (*Vectors, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	mapping, err := mmap.Map(f, mmap.COPY, 0)
	if err != nil {
		return nil, &inputerr.Error{File: path, Err: err}
	}
	v, err := parseNative(mapping)
	if err != nil {
		return nil, errors.Join(&inputerr.Error{File: path, Err: err}, mapping.Unmap())
	}
	v.mapping = mapping
	return v, nil
}

// Close releases the matrices of vectors from OpenNative. For others it does nothing.
func (v *Vectors) Close() error {
	if v.mapping == nil {
		return nil
	}
	v.Input, v.Output = nil, nil
	return v.mapping.Unmap()
}

var errDamagedNative = errors.New("the stored vectors are damaged")

func cutSections(data []byte) (sections [sectionCount][]byte, err error) {
	var header nativeHeader
	at, err := binary.Decode(data, binary.LittleEndian, &header)
	if err != nil || header.Magic != nativeMagic {
		return sections, errDamagedNative
	}
	if header.Version != nativeVersion {
		return sections, fmt.Errorf("the stored vectors are in format %d, and this sentbench reads format %d", header.Version, nativeVersion)
	}
	for i, length := range header.Lengths {
		at += padding(at)
		if at > len(data) || length > uint64(len(data)-at) {
			return sections, errDamagedNative
		}
		if length > 0 {
			sections[i] = data[at:][:length]
		}
		at += int(length)
	}
	return sections, nil
}

func parseNative(data []byte) (*Vectors, error) {
	sections, err := cutSections(data)
	if err != nil {
		return nil, err
	}
	var facts nativeFacts
	ends := rawbytes.As[int](sections[wordEndsSection])
	if json.Unmarshal(sections[factsSection], &facts) != nil || facts.Dim < 1 || facts.Dim > MaxDim ||
		len(ends) > 0 && (ends[0] < 0 || !slices.IsSorted(ends) || ends[len(ends)-1] != len(sections[wordsSection])) {
		return nil, errDamagedNative
	}
	whole := true
	matrix := func(section int) *Matrix {
		m := &Matrix{Rows: len(ends), Cols: facts.Dim, Stride: kernel.StrideFor(facts.Dim), Data: rawbytes.As[float32](sections[section])}
		whole = whole && len(m.Data) == m.Rows*m.Stride
		return m
	}
	v := &Vectors{
		Words: cutWords(string(sections[wordsSection]), ends), Input: matrix(inputSection), Repeats: facts.Repeats,
		Tokens: facts.Tokens, Model: facts.Model, Rate: facts.Rate, Tokeniser: facts.Tokeniser, part: facts.Part,
	}
	if facts.HasOutput {
		v.Output = matrix(outputSection)
	}
	if facts.HasCounts {
		v.Counts = append([]int64{}, rawbytes.As[int64](sections[countsSection])...)
		whole = whole && len(v.Counts) == len(v.Words)
	}
	if v.part != nil {
		v.part.counts = slices.Clone(rawbytes.As[int64](sections[allCountsSection]))
	}
	if sections[meanSection] != nil {
		v.moments = &Moments{slices.Clone(rawbytes.As[float64](sections[meanSection])), slices.Clone(rawbytes.As[float64](sections[covarianceSection]))}
		whole = whole && len(v.moments.Mean) == facts.Dim && len(v.moments.Covariance) == facts.Dim*facts.Dim
	}
	if !whole {
		return nil, errDamagedNative
	}
	return v, nil
}
