package retrieval

import (
	"cmp"
	"slices"

	"sentbench/datasets/beir"
	"sentbench/datasets/table"
	"sentbench/datasets/task"
	"sentbench/internal/inputerr"
)

var shape = &task.Shape{Holds: "questions and answers", Columns: chooseColumns, Build: build, ReadLayout: beir.Read}

// chooseColumns takes a table of questions and answers. One that has a label too
// is for classifying its questions, unless the user names one of the two columns.
func chooseColumns(h table.Header, c task.Columns) []table.Column {
	question := cmp.Or(c.Question, h.First("question", "questions", "query", "prompt", "q"))
	answer := cmp.Or(c.Answer, h.First("answer", "answers", "response", "reply", "passage", "document", "a"))
	namesOthers := c.Text+c.Label+c.Sentence1+c.Sentence2+c.Score != ""
	if c.Question+c.Answer == "" && (question == "" || answer == "" || namesOthers || h.Has("label") || h.Has("score")) {
		return nil
	}
	return []table.Column{{Role: "question", Name: question}, {Role: "answer", Name: answer}}
}

// build makes each distinct answer a document, and each distinct question a
// query. A text is its own id. With a split, only the test rows' questions are asked.
func build(files []*task.File, _ task.Columns) (*task.Task, error) {
	c := beir.Collection{Documents: map[string]string{}, Queries: map[string]string{}}
	hasTest := slices.ContainsFunc(files, func(f *task.File) bool { return slices.Contains(f.Parts, task.Test) })
	for _, f := range files {
		for i, row := range f.Rows {
			question, answer := row.Cells[0], row.Cells[1]
			if answer == "" {
				return nil, inputerr.At(f.Path, row.Line, "the question %.40q has no answer", question)
			}
			if question == "" {
				return nil, inputerr.At(f.Path, row.Line, "the question is missing")
			}
			c.Documents[answer] = answer
			if !hasTest || f.Parts[i] == task.Test {
				c.Queries[question] = question
				c.Judge(question, answer, 1)
			}
		}
	}
	if len(c.Documents) < 2 {
		return nil, inputerr.At(files[0].Path, files[0].Rows[0].Line, "every question has this one answer, so there is nothing to rank")
	}
	return c.Task(), nil
}
