package records

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/klauspost/compress/zip"
)

// The items file is a NumPy .npz archive. Each distinct column is stored once,
// in the narrowest type that holds it exactly, and an index says whose it is.
const (
	itemsFormat = 2 // format 1 had only gold and predicted, and reads as it is
	indexMember = "index.json"

	// MostItemBytes limits what an items file unpacks to. Both papers together take about 6 MB.
	MostItemBytes = 512 << 20
)

type itemsIndex struct {
	Format int          `json:"format"`
	Cells  []indexEntry `json:"cells"`
}

// indexEntry is an Items with the names of arrays in place of its columns.
type indexEntry struct {
	Cell
	Gold       string            `json:"gold,omitempty"`
	Predicted  string            `json:"predicted,omitempty"`
	Scores     map[string]string `json:"scores,omitempty"`
	Numbers    string            `json:"numbers,omitempty"`
	Groups     string            `json:"groups,omitempty"`
	Classes    []string          `json:"classes,omitempty"`
	Candidates string            `json:"candidates,omitempty"`
}

func encodeItems(w io.Writer, items []Items) error {
	members := memberWriter{archive: zip.NewWriter(w), names: map[[sha256.Size]byte]string{}}
	index := itemsIndex{Format: itemsFormat, Cells: []indexEntry{}}
	for _, it := range slices.SortedFunc(slices.Values(items), func(a, b Items) int { return a.Compare(b.Cell) }) {
		entry := indexEntry{Cell: it.Cell, Classes: it.Classes, Candidates: it.Candidates, Scores: map[string]string{}}
		entry.Gold = members.store(it.Gold)
		entry.Predicted = members.store(it.Predicted)
		entry.Numbers = members.store(convert[float64](it.Numbers))
		entry.Groups = members.store(convert[float64](it.Groups))
		for _, metric := range slices.Sorted(maps.Keys(it.Scores)) {
			entry.Scores[metric] = members.store(it.Scores[metric])
		}
		if err := cmp.Or(members.err, it.checkLengths()); err != nil {
			return fmt.Errorf("%v: %w", Key{it.Cell, "items"}, err)
		}
		index.Cells = append(index.Cells, entry)
	}
	encoded, err := json.Marshal(index)
	if err != nil {
		return err
	}
	return errors.Join(addMember(members.archive, indexMember, encoded), members.archive.Close())
}

// memberWriter adds columns to an archive, and keeps its first error.
type memberWriter struct {
	archive *zip.Writer
	names   map[[sha256.Size]byte]string
	err     error
}

// store returns the name of the array that holds column, or "" for an empty column.
func (m *memberWriter) store(column []float64) string {
	if len(column) == 0 || m.err != nil {
		return ""
	}
	var encoded []byte
	if encoded, m.err = encodeColumn(column); m.err != nil {
		return ""
	}
	digest := sha256.Sum256(encoded)
	if _, stored := m.names[digest]; !stored {
		m.names[digest] = strconv.Itoa(len(m.names))
		m.err = addMember(m.archive, m.names[digest]+".npy", encoded)
	}
	return m.names[digest]
}

func convert[To, From int | float64](values []From) []To {
	var converted []To
	for _, value := range values {
		converted = append(converted, To(value))
	}
	return converted
}

// Len returns the number of items.
func (it Items) Len() int {
	n := len(it.Gold)
	for _, scores := range it.Scores {
		n = max(n, len(scores))
	}
	return n
}

func (it Items) checkLengths() error {
	if len(it.Gold) != len(it.Predicted) {
		return fmt.Errorf("%d gold values have %d predictions", len(it.Gold), len(it.Predicted))
	}
	lengths := []int{len(it.Gold), len(it.Numbers), len(it.Groups)}
	for _, scores := range it.Scores {
		lengths = append(lengths, len(scores))
	}
	if slices.ContainsFunc(lengths, func(n int) bool { return n != 0 && n != it.Len() }) {
		return errors.New("its columns differ in length")
	}
	return nil
}

func addMember(archive *zip.Writer, name string, content []byte) error {
	member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate})
	if err == nil {
		_, err = member.Write(content)
	}
	return err
}

// decodeItems reads an items file. Cells with equal columns share them.
func decodeItems(content []byte) ([]Items, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("is damaged, or not an items file: %w", err)
	}
	members := memberReader{files: map[string]*zip.File{}, columns: map[string][]float64{}}
	for _, f := range archive.File {
		members.files[f.Name] = f
	}
	var index itemsIndex
	encoded, err := members.read(indexMember)
	if err == nil {
		err = decodeVersioned(encoded, itemsFormat, &index)
	}
	if err != nil {
		return nil, err
	}
	var items []Items
	for _, entry := range index.Cells {
		it := Items{Cell: entry.Cell, Classes: entry.Classes, Candidates: entry.Candidates}
		it.Gold = members.column(entry.Gold)
		it.Predicted = members.column(entry.Predicted)
		it.Numbers = convert[int](members.column(entry.Numbers))
		it.Groups = convert[int](members.column(entry.Groups))
		for metric, name := range entry.Scores {
			if it.Scores == nil {
				it.Scores = map[string][]float64{}
			}
			it.Scores[metric] = members.column(name)
		}
		if err := cmp.Or(members.err, it.checkLengths()); err != nil {
			return nil, err
		}
		items = append(items, it)
	}
	return items, nil
}

type memberReader struct {
	files    map[string]*zip.File
	columns  map[string][]float64
	unpacked uint64
	err      error // the first that column met
}

func (m *memberReader) read(name string) ([]byte, error) {
	f, ok := m.files[name]
	if !ok {
		return nil, fmt.Errorf("is damaged, or not an items file: it has no %.40s", name)
	}
	if f.UncompressedSize64 > MostItemBytes-m.unpacked {
		return nil, fmt.Errorf("unpacks to more than the limit of %d MB", MostItemBytes>>20)
	}
	m.unpacked += f.UncompressedSize64
	r, err := f.Open()
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	defer r.Close()
	content, err := io.ReadAll(r) // checks the size and the checksum
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	return content, nil
}

// column returns the array of that name, or nil for the name "".
func (m *memberReader) column(name string) []float64 {
	if column, ok := m.columns[name]; ok || name == "" || m.err != nil {
		return column
	}
	var encoded []byte
	if encoded, m.err = m.read(name + ".npy"); m.err != nil {
		return nil
	}
	column, err := decodeColumn(encoded)
	if err != nil {
		m.err = fmt.Errorf("is damaged: array %.40s: %w", name, err)
	}
	m.columns[name] = column
	return column
}
