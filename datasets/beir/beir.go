// Package beir reads a retrieval task in BEIR's layout: a corpus, queries and
// qrels/test.tsv, in a folder or a zip archive.
package beir

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sentbench/datasets/table"
	"sentbench/datasets/task"
	"sentbench/internal/inputerr"
)

// Kind is the kind of a retrieval task. Its training texts are the documents, in
// the order in which they rank when they tie. Its test texts are the queries,
// which follow them. Links lead from each query in turn to its relevant documents.
const Kind task.Kind = "queries and documents"

// Collection is a retrieval task whose texts go by ids.
type Collection struct {
	Documents, Queries map[string]string
	Grades             map[string]map[string]float64 // by query, then document
}

// Judge records a document's grade for a query.
func (c *Collection) Judge(query, document string, grade float64) {
	if c.Grades == nil {
		c.Grades = map[string]map[string]float64{}
	}
	if c.Grades[query] == nil {
		c.Grades[query] = map[string]float64{}
	}
	c.Grades[query][document] = grade
}

// Task keeps the judged queries. It orders the texts by id, so the order of a
// file makes no difference. Documents descend, which is how trec_eval breaks ties.
func (c *Collection) Task() *task.Task {
	descending := func(a, b string) int { return strings.Compare(b, a) }
	documents := slices.SortedFunc(maps.Keys(c.Documents), descending)
	t := &task.Task{Kind: Kind, Split: slices.Repeat([]task.Part{task.Train}, len(documents))}
	for _, id := range documents {
		t.Texts = append(t.Texts, c.Documents[id])
	}
	for _, query := range slices.Sorted(maps.Keys(c.Grades)) {
		for _, id := range slices.SortedFunc(maps.Keys(c.Grades[query]), descending) {
			if grade := c.Grades[query][id]; grade > 0 {
				document, _ := slices.BinarySearchFunc(documents, id, descending)
				t.Links = append(t.Links, task.Link{From: len(t.Texts), To: document, Grade: grade})
			}
		}
		t.Texts = append(t.Texts, c.Queries[query])
		t.Split = append(t.Split, task.Test)
	}
	return t
}

// Read reads the task at path. It returns nil and no error if path is not in
// BEIR's layout. A test file takes the place of qrels/test.tsv.
func Read(path string, columns task.Columns) (*task.Task, error) {
	files := findLayout(path)
	if files == nil {
		return nil, nil
	}
	if columns != (task.Columns{Encoding: columns.Encoding, TestFile: columns.TestFile}) {
		return nil, inputerr.At(path, 0, "BEIR's layout fixes its columns, so none can be named")
	}
	if columns.TestFile != "" {
		files[judgementsName] = []string{columns.TestFile}
	}
	for _, name := range []string{corpusName, queriesName, judgementsName} {
		if found := files[name]; len(found) == 0 {
			return nil, inputerr.At(path, 0, "it is in BEIR's layout, but has no %s", name)
		} else if len(found) > 1 {
			return nil, inputerr.At(path, 0, "both %s and %s could be its %s; keep one", found[0], found[1], name)
		}
	}
	r := reader{encoding: columns.Encoding, corpusPath: files[corpusName][0], queriesPath: files[queriesName][0]}
	var err error
	if r.Documents, err = r.readTexts(r.corpusPath); err != nil {
		return nil, err
	}
	if len(r.Documents) < 2 {
		return nil, inputerr.At(r.corpusPath, 0, "there is only one document, so there is nothing to rank")
	}
	if r.Queries, err = r.readTexts(r.queriesPath); err != nil {
		return nil, err
	}
	if err := r.readJudgements(files[judgementsName][0]); err != nil {
		return nil, err
	}
	t := r.Task()
	t.Notes = r.notes()
	t.Tables = r.tables
	return t, nil
}

type reader struct {
	Collection
	encoding, corpusPath, queriesPath string
	tables                            []*table.Table // of texts
}

// readTable reads some columns, each given by the names that it may have, and then any title.
func (r *reader) readTable(path string, wanted ...[]string) (*table.Table, error) {
	t, err := table.Read(path, table.Request{Encoding: r.encoding, AllowNull: true, MixedKeys: true, Choose: func(h table.Header) ([]int, error) {
		var columns []table.Column
		for _, names := range wanted {
			if h.First(names...) == "" {
				return nil, fmt.Errorf("there is no %q among %.30q, and BEIR's layout needs that name", names[0], []string(h))
			}
			columns = append(columns, table.Column{Role: names[0], Name: h.First(names...)})
		}
		if h.Has("title") {
			columns = append(columns, table.Column{Role: "title"})
		}
		return h.Find(columns...)
	}})
	if err == nil && len(t.Rows) == 0 {
		return nil, inputerr.At(path, 0, "there are no rows")
	}
	return t, err
}

// readTexts reads documents or queries by id. A title comes before its text.
func (r *reader) readTexts(path string) (map[string]string, error) {
	t, err := r.readTable(path, []string{"_id", "doc-id", "query-id"}, []string{"text", "contents"})
	if err != nil {
		return nil, err
	}
	r.tables = append(r.tables, t)
	texts := make(map[string]string, len(t.Rows))
	for _, row := range t.Rows {
		id, text := row.Cells[0], row.Cells[1]
		if id == "" {
			return nil, inputerr.At(path, row.Line, "the id is missing")
		}
		if len(row.Cells) > 2 && row.Cells[2] != "" {
			text = strings.TrimSpace(row.Cells[2] + " " + text)
		}
		if earlier, seen := texts[id]; seen && earlier != text {
			return nil, inputerr.At(path, row.Line, "the id %.40q is that of another text too", id)
		}
		texts[id] = text
	}
	return texts, nil
}

func (r *reader) readJudgements(path string) error {
	t, err := r.readTable(path, []string{"query-id", "qid"}, []string{"corpus-id", "doc-id"}, []string{"score", "relevance"})
	if err != nil {
		return err
	}
	grades, err := t.Numbers(2, "score")
	if err != nil {
		return err
	}
	answered := map[string]bool{}
	for i, row := range t.Rows {
		query, document := row.Cells[0], row.Cells[1]
		if text, known := r.Queries[query]; !known {
			return inputerr.At(path, row.Line, "the query %.40q is not in %s", query, r.queriesPath)
		} else if text == "" {
			return inputerr.At(path, row.Line, "the query %.40q has no text in %s", query, r.queriesPath)
		}
		if _, known := r.Documents[document]; !known {
			return inputerr.At(path, row.Line, "the document %.40q is not in %s", document, r.corpusPath)
		}
		if earlier, seen := r.Grades[query][document]; seen && earlier != grades[i] {
			return inputerr.At(path, row.Line, "an earlier line gives the document %.40q another score for this query (%v)", document, earlier)
		}
		r.Judge(query, document, grades[i])
		answered[query] = answered[query] || grades[i] > 0
	}
	for _, row := range t.Rows {
		if query := row.Cells[0]; !answered[query] {
			return inputerr.At(path, row.Line, "the query %.40q has no relevant document, as none of its scores is above 0", query)
		}
	}
	return nil
}

func (r *reader) notes() []string {
	var notes []string
	if len(r.Grades) < len(r.Queries) {
		notes = append(notes, fmt.Sprintf("%d of its %d queries are judged, and only those count.", len(r.Grades), len(r.Queries)))
	}
	amongDocuments := 0
	for id := range r.Grades {
		if r.Documents[id] == r.Queries[id] {
			amongDocuments++
		}
	}
	if amongDocuments > 0 {
		notes = append(notes, fmt.Sprintf("%d queries are documents too, under the same id. "+
			"They are ranked like any other, whereas BEIR's own scores leave them out.", amongDocuments))
	}
	return notes
}
