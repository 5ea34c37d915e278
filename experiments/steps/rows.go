package steps

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets/table"
	"sentbench/datasets/task"
	"sentbench/experiments/internal/gobfile"
	"sentbench/experiments/steps/train"
	"sentbench/harness/step"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/rawbytes"
	"sentbench/internal/unpack"
	"sentbench/wordvec"
)

const (
	rowsFile    = "rows.npy"
	rawRowsFile = "rows.f32"
	linesFile   = "lines.gob"

	// leastCosine is how alike the rows of equal texts must be. Rounding in a
	// model leaves them far closer, and rows in the wrong order far less close.
	leastCosine = 0.99
)

// LoadRows is the job that reads the vectors that an outside model gave a task's texts, in their order.
type LoadRows struct {
	File step.File
	Task *step.Step // with its texts whole
}

// Run stores a row for each text.
func (j LoadRows) Run(ctx context.Context, w *step.Work) error {
	t, err := OpenTask(w, j.Task)
	if err != nil {
		return err
	}
	rows, err := wordvec.ReadMatrix(ctx, j.File.Path)
	if err != nil {
		return err
	}
	if rows.Rows != len(t.Texts) {
		return inputerr.At(j.File.Path, 0, `has %d rows, but the task has %d texts; give a row for each line of "sentbench data export", `+
			"or name the texts that the rows are of with --texts", rows.Rows, len(t.Texts))
	}
	if err := checkEqualTexts(j.File.Path, rows, t.Texts); err != nil {
		return err
	}
	return writeRows(ctx, w, rows)
}

// Uses says that loading depends on no model or encoder.
func (LoadRows) Uses() []string { return nil }

// checkEqualTexts refuses rows that differ for one text, which is the sign that they are out of order.
func checkEqualTexts(path string, rows *wordvec.Matrix, texts []string) error {
	firstWith := make(map[string]int, len(texts))
	for i, text := range texts {
		first, seen := firstWith[text]
		if !seen {
			firstWith[text] = i
			continue
		}
		if cosine := wordvec.Cosine(rows.Row(first), rows.Row(i)); cosine < leastCosine && !slices.Equal(rows.Row(first), rows.Row(i)) {
			return inputerr.At(path, 0, "rows %d and %d are both of the text %.60q, but their cosine is %.3f, below %v; "+
				"the rows are not in the order of the texts, or the model is random, as with dropout on", first+1, i+1, text, cosine, leastCosine)
		}
	}
	return nil
}

func writeRows(ctx context.Context, w *step.Work, rows *wordvec.Matrix) error {
	if err := train.WriteFacts(w.Dir, train.Facts{Dim: rows.Cols}); err != nil {
		return err
	}
	return wordvec.WriteRows(ctx, filepath.Join(w.Dir, rowsFile), rows.Cols, func(write func(*wordvec.Matrix) error) error { return write(rows) })
}

// IndexRows is the job that reads an outside model's vectors with the texts that
// they are of. It reads them once, however many tasks take their rows from it.
type IndexRows struct{ File, Texts step.File }

// Run stores the texts and their rows for [MatchRows].
func (j IndexRows) Run(ctx context.Context, w *step.Work) error {
	lines, err := readLines(ctx, j.Texts.Path)
	if err != nil {
		return err
	}
	rows, err := wordvec.ReadMatrix(ctx, j.File.Path)
	if err != nil {
		return err
	}
	if rows.Rows != len(lines) {
		return inputerr.At(j.File.Path, 0, "has %d rows, but %s has %d texts; each line needs a row, even an empty one", rows.Rows, j.Texts.Path, len(lines))
	}
	if err := checkEqualTexts(j.File.Path, rows, lines); err != nil {
		return err
	}
	if err := train.WriteFacts(w.Dir, train.Facts{Dim: rows.Cols}); err != nil {
		return err
	}
	if err := gobfile.Write(w.Dir, linesFile, lines); err != nil {
		return err
	}
	return atomicfile.WriteUnsynced(filepath.Join(w.Dir, rawRowsFile), func(out io.Writer) error {
		for i := range rows.Rows {
			if _, err := out.Write(rawbytes.Of(rows.Row(i))); err != nil {
				return err
			}
		}
		return nil
	})
}

// Uses says that loading depends on no model or encoder.
func (IndexRows) Uses() []string { return nil }

// readLines reads a file of texts as "sentbench embed" would.
func readLines(ctx context.Context, path string) ([]string, error) {
	file, err := unpack.Open(unpack.WithLimit(ctx, table.MaxBytes), path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	texts, err := table.NewTexts(file, file.Name(), table.Options{})
	if err != nil {
		return nil, err
	}
	var all strings.Builder
	if n, err := io.Copy(&all, io.LimitReader(texts, table.MaxBytes+1)); err != nil {
		return nil, err
	} else if n > table.MaxBytes {
		return nil, inputerr.At(path, 0, "its texts are %w of %d bytes", unpack.ErrTooLarge, table.MaxBytes)
	}
	var lines []string
	for line := range strings.Lines(all.String()) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, nil
}

// MatchRows is the job that finds the row of each of a task's texts by its content.
type MatchRows struct {
	Index *step.Step // of an IndexRows job
	Task  *step.Step // with its texts whole

	// These serve only to place a text that is missing.
	TaskName, TextsPath string         `step:"location"`
	Tables              []*table.Table `step:"location"`
}

// Run stores a row for each text, as [LoadRows] does.
func (j MatchRows) Run(ctx context.Context, w *step.Work) error {
	t, err := OpenTask(w, j.Task)
	if err != nil {
		return err
	}
	index := w.Input(j.Index)
	lines, err := gobfile.Read[[]string](index, linesFile)
	if err != nil {
		return err
	}
	found := findTexts(t.Texts, lines)
	if slices.Contains(found, notFound) {
		return j.missing(t.Texts, found)
	}
	facts, err := train.ReadFacts(index)
	if err != nil {
		return err
	}
	stored, err := os.Open(filepath.Join(index, rawRowsFile))
	if err != nil {
		return err
	}
	defer stored.Close()
	rows := wordvec.NewMatrix(len(found), facts.Dim)
	for i, line := range found {
		row := rawbytes.Of(rows.Row(i))
		if _, err := stored.ReadAt(row, int64(line)*int64(len(row))); err != nil {
			return err
		}
	}
	return writeRows(ctx, w, rows)
}

// Uses says that matching depends on no model or encoder.
func (MatchRows) Uses() []string { return nil }

const notFound = -1

// findTexts gives each text the first line that is its own as exported. Failing
// that it takes one that differs only in white space, which programs often trim.
func findTexts(texts, lines []string) []int {
	tidy := func(line string) string { return strings.Join(strings.Fields(task.OneLine(line)), " ") }
	exact, loose := map[string]int{}, map[string]int{}
	for i, line := range slices.Backward(lines) {
		exact[line] = i
	}
	found := make([]int, len(texts))
	for i, text := range texts {
		line, ok := exact[task.OneLine(text)]
		if !ok && len(loose) == 0 {
			for i, line := range slices.Backward(lines) {
				loose[tidy(line)] = i
			}
		}
		if !ok {
			line, ok = loose[tidy(text)]
		}
		if !ok {
			line = notFound
		}
		found[i] = line
	}
	return found
}

// missing places the first text that was not found in the user's table, or else in the task's own export.
func (j MatchRows) missing(texts []string, found []int) error {
	first := slices.Index(found, notFound)
	count := len(slices.DeleteFunc(slices.Clone(found), func(line int) bool { return line != notFound }))
	const advice = `(%d of the task's %d texts are missing); write the file with "sentbench data export" for the same tasks and options`
	for _, t := range j.Tables {
		for _, row := range t.Rows {
			if slices.Contains(row.Cells, texts[first]) {
				return inputerr.At(t.Path, row.Line, "%s lacks the text %.60q "+advice, j.TextsPath, texts[first], count, len(texts))
			}
		}
	}
	return inputerr.At(j.TextsPath, 0, "it lacks the text %.60q, which is line %d of the export of %s alone "+advice,
		texts[first], first+1, j.TaskName, count, len(texts))
}
