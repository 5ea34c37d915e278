package table

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"

	"sentbench/internal/inputerr"
)

// sheetReader reads one sheet of a workbook. A row's line is its number in the sheet.
type sheetReader struct {
	path string
	// Stored values keep all their digits, but only shown ones tell a date or TRUE from a number.
	stored, shown *excelize.Rows
	line          int
	cells         int64 // read so far, with the empty ones between them

	header  Header
	columns []int
}

// newSheetReader opens the sheet that the request names, or else the only
// visible one that has rows under a fitting header.
func newSheetReader(content *io.SectionReader, request Request, path string) (*sheetReader, error) {
	book, err := openWorkbook(content, path)
	if err != nil {
		return nil, err
	}
	sheets := book.GetSheetList()
	if request.Sheet != "" {
		if !slices.ContainsFunc(sheets, func(name string) bool { return strings.EqualFold(name, request.Sheet) }) {
			return nil, inputerr.At(path, 0, "%w", inputerr.Unknown("sheet", request.Sheet, sheets))
		}
		return openSheet(book, request.Sheet, request, path)
	}
	var withHeader, withRows []string
	var complaint, likelier error
	for _, name := range sheets {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		sheet, err := openSheet(book, name, request, path)
		switch {
		case errors.As(err, new(noHeaderError)):
			complaint = cmp.Or(complaint, err)
		case err != nil:
			likelier = cmp.Or(likelier, err)
		default:
			withHeader = append(withHeader, name)
			if _, err := sheet.next(); !errors.Is(err, io.EOF) {
				withRows = append(withRows, name)
			}
		}
	}
	switch {
	case len(withRows) > 1:
		return nil, inputerr.At(path, 0, "the sheets %q all hold data; name one with --sheet or the key sheet (for a task's test rows, --test-sheet or test_sheet)", withRows)
	case len(withHeader) == 0:
		return nil, cmp.Or(likelier, complaint, inputerr.At(path, 0, "the workbook has no visible sheet"))
	}
	// Opening it again also makes its header the last that Choose sees.
	return openSheet(book, append(withRows, withHeader...)[0], request, path)
}

// openWorkbook holds a whole workbook in memory, so that it leaves no temporary file and needs no closing.
func openWorkbook(content *io.SectionReader, path string) (*excelize.File, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, damaged(path, err)
	}
	var unpacked uint64
	for _, member := range archive.File {
		unpacked += min(member.UncompressedSize64, MaxBytes+1)
	}
	if unpacked > MaxBytes || content.Size() > MaxBytes {
		return nil, tooLarge(path, MaxBytes)
	}
	book, err := excelize.OpenReader(content, excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return nil, damaged(path, err)
	}
	if len(book.GetSheetList()) == 0 {
		return nil, inputerr.At(path, 0, "this is a zip file, but not a workbook")
	}
	dropNumberFormats(book)
	return book, nil
}

// dropNumberFormats shows every date in one way, and all else without a format.
func dropNumberFormats(book *excelize.File) {
	const general, dateAndTime = 0, 22
	styles := book.Styles
	if styles.CellXfs == nil {
		return
	}
	literal := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	isDate := map[int]bool{}
	for id := range 59 { // the built-in formats
		isDate[id] = 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id
	}
	if styles.NumFmts != nil {
		for _, custom := range styles.NumFmts.NumFmt {
			isDate[custom.NumFmtID] = strings.ContainsAny(strings.ToLower(literal.ReplaceAllString(custom.FormatCode, "")), "ymdh")
		}
		styles.NumFmts = nil
	}
	for _, style := range styles.CellXfs.Xf {
		switch id := style.NumFmtID; {
		case id == nil:
		case isDate[*id]:
			*id = dateAndTime
		default:
			*id = general
		}
	}
}

// openSheet reads up to the first row that names the wanted columns. Failing
// that, it says what is wrong with the likeliest row.
func openSheet(book *excelize.File, name string, request Request, path string) (s *sheetReader, err error) {
	s = &sheetReader{path: path}
	for _, rows := range []**excelize.Rows{&s.stored, &s.shown} {
		if *rows, err = book.Rows(name); err != nil {
			return nil, damaged(path, err)
		}
	}
	var complaint error = noHeaderError{inputerr.At(path, 0, "sheet %q is empty", name)}
	mostKnown, widest := 0, 0
	for titles := range MaxTitleLines {
		cells, err := s.nextFilled()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		h := Header(cells)
		columns, err := request.Choose(h)
		located := inputerr.At(path, s.line, "sheet %q: %w", name, err)
		switch known := h.countUsualNames(); {
		case err == nil && len(columns) == 1 && titles > 0 && h.looksLikeData(widest):
		case err == nil:
			s.header, s.columns = h, columns
			return s, nil
		case known > mostKnown:
			mostKnown = known
			complaint = located
		case titles == 0:
			complaint = noHeaderError{located}
		}
		widest = max(widest, h.countFilled())
	}
	return nil, complaint
}

func (s *sheetReader) next() (Row, error) {
	for {
		cells, err := s.nextFilled()
		if err != nil {
			return Row{}, err
		}
		if len(s.header) > 1 && slices.Equal(cells, s.header) { // pasted tables repeat the header
			continue
		}
		row := Row{Line: s.line, Cells: make([]string, len(s.columns))}
		for i, column := range s.columns {
			if column < len(cells) {
				row.Cells[i] = cells[column]
			}
		}
		return row, nil
	}
}

// nextFilled returns the next row that is not empty, up to its last filled cell.
func (s *sheetReader) nextFilled() ([]string, error) {
	const mostCells = 100_000_000 // more than the limit on bytes allows, unless the cells lie far apart
	for s.stored.Next() && s.shown.Next() {
		s.line++
		stored, err := s.stored.Columns(excelize.Options{RawCellValue: true})
		cells, shownErr := s.shown.Columns()
		if err := cmp.Or(err, shownErr); err != nil {
			return nil, damaged(s.path, err)
		}
		s.cells += int64(len(cells))
		if s.cells > mostCells {
			return nil, inputerr.At(s.path, s.line, "the sheet spans more than the limit of %d cells", mostCells)
		}
		for i := range min(len(cells), len(stored)) {
			cells[i] = cellValue(stored[i], cells[i])
		}
		if filled := trimFields(cells); len(filled) > 0 {
			return filled, nil
		}
	}
	if err := s.stored.Error(); err != nil {
		return nil, damaged(s.path, err)
	}
	return nil, io.EOF
}

// cellValue returns what a cell shows, unless that is a rounded number.
func cellValue(stored, shown string) string {
	if stored == shown {
		return stored
	}
	exact, _ := parseFinite(stored)
	if rounded, isNumber := parseFinite(shown); isNumber && rounded != exact {
		return stored
	}
	return strings.TrimSuffix(shown, " 00:00")
}
