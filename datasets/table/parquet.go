package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"sentbench/internal/inputerr"
)

// rowOverhead is about what a row takes in memory besides its text. It bounds
// the rows of a Parquet file, which can claim billions of them in a few bytes.
const rowOverhead = 64

// parquetReader streams the chosen columns of a Parquet file. A row's line is its number, from 1.
type parquetReader struct {
	path      string
	columns   []*parquetColumn
	row, rows int64
}

func newParquetReader(content *io.SectionReader, request Request, t *Table) (*parquetReader, error) {
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(t.Path, err)
	}
	all := file.Root().Columns()
	var header Header
	for _, column := range all {
		header = append(header, column.Name())
	}
	chosen, err := request.Choose(header)
	if err != nil {
		return nil, inputerr.At(t.Path, 0, "%w", err)
	}
	p := &parquetReader{path: t.Path, rows: file.NumRows()}
	if p.rows > request.MaxBytes/rowOverhead {
		return nil, inputerr.At(t.Path, 0, "%d rows, and the limit is %d", p.rows, request.MaxBytes/rowOverhead)
	}
	var unpacked int64
	for _, i := range chosen {
		spell, err := speller(all[i])
		if err != nil {
			return nil, inputerr.At(t.Path, 0, "column %.40q holds %w, not a text or a number in each row", header[i], err)
		}
		column := &parquetColumn{spell: spell}
		for g, group := range file.RowGroups() {
			column.chunks = append(column.chunks, group.ColumnChunks()[all[i].Index()])
			unpacked += file.Metadata().RowGroups[g].Columns[all[i].Index()].MetaData.TotalUncompressedSize
		}
		p.columns = append(p.columns, column)
	}
	if unpacked > request.MaxBytes {
		return nil, tooLarge(t.Path, request.MaxBytes)
	}
	t.ClassNames = classNames(file)
	return p, nil
}

func (p *parquetReader) next() (Row, error) {
	for p.row < p.rows {
		p.row++
		row := Row{Line: int(p.row), Cells: make([]string, len(p.columns))}
		for i, column := range p.columns {
			var err error
			if row.Cells[i], err = column.next(); err != nil {
				return Row{}, damaged(p.path, err)
			}
		}
		// A text to embed keeps its row even if it is empty.
		if len(row.Cells) == 1 || slices.Max(row.Cells) != "" {
			return row, nil
		}
	}
	if _, err := p.columns[0].next(); !errors.Is(err, errColumnEnds) {
		return Row{}, damaged(p.path, errors.New("a column goes on past the last row"))
	}
	return Row{}, io.EOF
}

var errColumnEnds = errors.New("a column ends before the last row")

// parquetColumn reads a column's values from one row group after another.
type parquetColumn struct {
	spell  func(parquet.Value) string
	chunks []parquet.ColumnChunk // that are still to be opened
	open   parquet.ColumnChunkValueReader
	buffer [256]parquet.Value
	values []parquet.Value // the part of buffer that is still to be given
}

// next returns the next value, or "" for a null.
func (c *parquetColumn) next() (string, error) {
	for len(c.values) == 0 {
		if c.open == nil {
			if len(c.chunks) == 0 {
				return "", errColumnEnds
			}
			c.open = parquet.NewColumnChunkValueReader(c.chunks[0])
			c.chunks = c.chunks[1:]
		}
		n, err := c.open.ReadValues(c.buffer[:])
		c.values = c.buffer[:n]
		if errors.Is(err, io.EOF) {
			err = c.open.Close()
			c.open = nil
		}
		if err != nil {
			return "", err
		}
	}
	value := c.values[0]
	c.values = c.values[1:]
	if value.IsNull() {
		return "", nil
	}
	return c.spell(value), nil
}

// speller returns the function that writes a column's values as text. Its error
// names what the column holds instead of texts or numbers.
func speller(column *parquet.Column) (func(parquet.Value) string, error) {
	if !column.Leaf() || column.Repeated() {
		return nil, errors.New("lists or records")
	}
	logical := column.Type().LogicalType()
	if logical == nil {
		return parquet.Value.String, nil
	}
	switch kind := logical.Value.(type) {
	case *format.StringType, *format.EnumType, *format.NullType:
		return parquet.Value.String, nil
	case *format.IntType:
		if kind.IsSigned {
			return parquet.Value.String, nil
		}
		return spellUnsigned, nil
	case *format.DecimalType:
		const mostDigits = 76 // as in Arrow
		if kind.Scale >= 0 && kind.Scale <= mostDigits {
			return func(v parquet.Value) string { return spellDecimal(v, int(kind.Scale)) }, nil
		}
	}
	return nil, fmt.Errorf("values of type %s", logical)
}

func spellUnsigned(v parquet.Value) string {
	if v.Kind() == parquet.Int32 {
		return strconv.FormatUint(uint64(v.Uint32()), 10)
	}
	return strconv.FormatUint(v.Uint64(), 10)
}

// spellDecimal writes a whole number of units of 10^-scale.
func spellDecimal(v parquet.Value, scale int) string {
	units := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		units.SetString(v.String(), 10)
	} else {
		stored := v.ByteArray() // in two's complement
		units.SetBytes(stored)
		if len(stored) > 0 && stored[0] >= 0x80 {
			units.Sub(units, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
	}
	one := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(units, one).FloatString(scale)
}

// classNames returns the names that Hugging Face's library stores for each column of class numbers.
func classNames(file *parquet.File) map[string][]string {
	var metadata struct {
		Info struct {
			Features map[string]struct{ Names []string }
		}
	}
	text, _ := file.Lookup("huggingface")
	_ = json.Unmarshal([]byte(text), &metadata) // It skips features of other shapes, and most files have none.
	names := map[string][]string{}
	for column, feature := range metadata.Info.Features {
		names[column] = feature.Names
	}
	return names
}
