package sentvec

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"sentbench/datasets/tokenise"
	"sentbench/wordvec"
)

// Saved state is a line of stateMagic and the version, a gob stream, and the
// stream's CRC-32.
const (
	stateMagic   = "sentbench fitted state "
	stateVersion = 1
)

// stateHeader starts the gob stream. The encoder's own state follows, if it has any.
type stateHeader struct {
	Method       string
	Keys, Values []string
	Seed         int
	Projections  []*projection

	Tokeniser tokenise.Tokeniser
	Words     []string // those of the training texts
	Digest    []byte   // of all that the source held for them
}

// Save writes the method and what it has learnt, for ReadState.
func (f *Fitted) Save(w io.Writer) error {
	m, v := f.method, f.source.Vectors
	keys := m.Settings().Active().Keys()
	var stream bytes.Buffer
	encoder := gob.NewEncoder(&stream)
	err := encoder.Encode(stateHeader{
		Method: m.Name(), Keys: keys, Values: collect(keys, m.values.Text), Seed: f.source.Seed, Projections: f.projections,
		Tokeniser: v.Tokeniser, Words: wordsAt(v, f.trainRows), Digest: m.digestOf(v, f.trainRows),
	})
	if err == nil && m.encoder.fit != nil {
		err = encoder.Encode(f.state)
	}
	if err != nil {
		return m.nameIn(err)
	}
	checksum := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(stream.Bytes()))
	_, err = fmt.Fprintf(w, "%s%d\n%s%s", stateMagic, stateVersion, stream.Bytes(), checksum)
	return err
}

// digestOf identifies some words' vectors, whatever file format they came from.
func (m *Method) digestOf(v *wordvec.Vectors, rows []int32) []byte {
	matrices := []*Matrix{v.Input}
	if m.Needs().Output {
		matrices = append(matrices, v.Output)
	}
	hash := sha256.New()
	fmt.Fprintln(hash, v.Model, v.Rate, v.Tokens)
	var record []byte
	for _, row := range rows {
		record = record[:0]
		for _, matrix := range matrices {
			for _, x := range matrix.Row(int(row)) {
				record = binary.LittleEndian.AppendUint32(record, math.Float32bits(x))
			}
		}
		if v.Counts != nil {
			record = binary.LittleEndian.AppendUint64(record, uint64(v.Counts[row]))
		}
		hash.Write(record)
	}
	return hash.Sum(nil)
}

// State is a saved Fitted that is not yet joined to its word vectors.
type State struct {
	header stateHeader
	method *Method
	state  any // as the encoder's Definition made it
}

var errDamagedState = errors.New("the fitted state is damaged or cut short; fit and save it again")

// ReadState reads what Fitted.Save wrote.
func ReadState(r io.Reader) (*State, error) {
	stream, err := readStateStream(r)
	if err != nil {
		return nil, err
	}
	s, decoder := new(State), gob.NewDecoder(bytes.NewReader(stream))
	if decoder.Decode(&s.header) != nil || len(s.header.Keys) != len(s.header.Values) {
		return nil, errDamagedState
	}
	if s.method, err = s.header.method(); err != nil {
		return nil, fmt.Errorf("the state is of a method that this build does not have: %w", err)
	}
	s.state = s.method.encoder.newState()
	if s.method.encoder.fit != nil && decoder.Decode(s.state) != nil {
		return nil, errDamagedState
	}
	return s, nil
}

func (h stateHeader) method() (*Method, error) {
	m, err := lookup(h.Method)
	if err != nil {
		return nil, err
	}
	stored := map[string]string{}
	for i, key := range h.Keys {
		// The first release listed a key twice if both the encoder and a step had it.
		if _, repeated := stored[key]; repeated {
			for _, step := range m.after {
				if _, declared := step.Settings.Find(key); declared {
					key = m.keyOf(step, key)
				}
			}
		}
		stored[key] = h.Values[i]
	}
	if m.values, err = m.Settings().ResolveStored(h.Method, stored); err != nil {
		return nil, err
	}
	return m, m.Check(true, 0)
}

func readStateStream(r io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(r)
	line, _ := buffered.ReadSlice('\n') // any failure shows as a line that does not match
	var version int
	if _, err := fmt.Sscanf(string(line), stateMagic+"%d\n", &version); err != nil {
		return nil, errors.New("this is not fitted state saved by sentbench")
	}
	if version != stateVersion {
		return nil, fmt.Errorf("the fitted state has format version %d, and this sentbench reads version %d; "+
			"use the release that saved it, or fit again", version, stateVersion)
	}
	data, err := io.ReadAll(buffered)
	if err != nil {
		return nil, err
	}
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errDamagedState
	}
	return data[:end], nil
}

// Method returns the method that was fitted.
func (s *State) Method() *Method { return s.method }

// Tokeniser returns the tokeniser that split the training texts.
func (s *State) Tokeniser() tokenise.Tokeniser { return s.header.Tokeniser }

// Words lists the words that the vectors given to Restore must hold.
func (s *State) Words() []string { return s.header.Words }

// suits reports whether the shapes in the encoder's state are right for v.
func (s *State) suits(v *wordvec.Vectors) bool {
	switch state := s.state.(type) {
	case **projection:
		return (*state).takes(v.Input.Cols)
	case interface{ suits(*wordvec.Vectors) bool }:
		return state.suits(v)
	}
	return true
}

// Restore joins the state to word vectors. They must be the ones that it was
// fitted with, though they may hold another subset of the words.
func (s *State) Restore(v *wordvec.Vectors) (*Fitted, error) {
	if v.Tokeniser != s.header.Tokeniser {
		return nil, fmt.Errorf("the state was fitted with the tokeniser %v, and these vectors use %v", s.header.Tokeniser, v.Tokeniser)
	}
	source := Source{Vectors: v, Seed: s.header.Seed}
	if err := s.method.checkSource(source); err != nil {
		return nil, err
	}
	rows := make([]int32, len(s.header.Words))
	for i, word := range s.header.Words {
		row, known := v.Lookup(word)
		if !known {
			return nil, fmt.Errorf("the state was fitted with other vectors: these lack the word %q", word)
		}
		rows[i] = row
	}
	if !bytes.Equal(s.method.digestOf(v, rows), s.header.Digest) {
		return nil, errors.New("the state was fitted with other vectors: their values or their side files differ from these")
	}
	if !s.suits(v) || len(s.header.Projections) != len(s.method.after) {
		return nil, errDamagedState
	}
	encoder, err := s.method.encoder.build(Job{source, s.method.values}, s.state)
	if err != nil {
		return nil, s.method.nameIn(err)
	}
	f := &Fitted{s.method, source, s.state, encoder, nil, rows}
	for _, p := range s.header.Projections {
		if !p.takes(f.Dim()) {
			return nil, errDamagedState
		}
		f.projections = append(f.projections, p)
	}
	return f, nil
}
