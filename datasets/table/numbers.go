package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"sentbench/internal/inputerr"
)

var (
	pointGroups = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	commaGroups = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	spaceGroups = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([ '\x{a0}\x{202f}]\d{3})+([.,]\d*)?$`)
	dropSpaces  = strings.NewReplacer(" ", "", "'", "", "\u00a0", "", "\u202f", "")
)

// readings is a number as read with a decimal point, and with a decimal comma.
type readings struct {
	point, comma     float64
	pointOK, commaOK bool
}

// parseFinite reads a number as Go writes it, but no NaN or infinity.
func parseFinite(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func readNumber(text string) readings {
	if value, ok := parseFinite(text); ok && !strings.Contains(text, ".") {
		return readings{value, value, true, true}
	}
	text = strings.Replace(text, "\u2212", "-", 1)
	if spaceGroups.MatchString(text) {
		text = dropSpaces.Replace(text)
	}
	withPoint, withComma := text, text
	if commaGroups.MatchString(text) {
		withPoint = strings.ReplaceAll(text, ",", "")
	}
	if pointGroups.MatchString(text) {
		withComma = strings.ReplaceAll(text, ".", "")
	}
	point, pointOK := parseFinite(withPoint)
	comma, commaOK := parseFinite(strings.Replace(withComma, ",", ".", 1))
	return readings{point, comma, pointOK, commaOK && !strings.Contains(withComma, ".")}
}

// Numbers reads one cell of each row. A number such as 1,234 has two
// readings, and takes the one that the rest of its column uses. If the column
// does not tell, that is an error, except that a score of 1.234 is a fraction.
func (t *Table) Numbers(cell int, role string) ([]float64, error) {
	path, rows := t.Path, t.Rows
	all := make([]readings, len(rows))
	var usesPoint, usesComma bool
	for i, r := range rows {
		n := readNumber(r.Cells[cell])
		if value, ok := parseFinite(r.Cells[cell]); ok && t.typed {
			n = readings{value, value, true, true}
		}
		if r.Cells[cell] == "" {
			return nil, inputerr.At(path, r.Line, "the %s is missing", role)
		}
		if !n.pointOK && !n.commaOK {
			return nil, inputerr.At(path, r.Line, "the %s %.40q is not a finite number", role, r.Cells[cell])
		}
		all[i] = n
		usesPoint = usesPoint || !n.commaOK
		usesComma = usesComma || !n.pointOK
	}
	values := make([]float64, len(rows))
	for i, n := range all {
		text := rows[i].Cells[cell]
		switch {
		case !n.pointOK, n.commaOK && usesComma && !usesPoint:
			values[i] = n.comma
		case !n.commaOK, n.point == n.comma, usesPoint && !usesComma, role == "score" && !usesComma && strings.Contains(text, "."):
			values[i] = n.point
		default:
			small, large := min(n.point, n.comma), max(n.point, n.comma)
			return nil, inputerr.At(path, rows[i].Line, "the %s %q is ambiguous; write it as %.4f or as %v", role, text, small, large)
		}
	}
	return values, nil
}
