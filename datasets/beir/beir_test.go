package beir

import (
	"archive/zip"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sentbench/datasets/task"
)

func TestAZipWithCompressedMembers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.zip")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(file)
	for name, content := range map[string]string{
		"mine/corpus.jsonl.gz":   `{"_id": 10, "title": "A", "text": "ten"} {"_id": 9, "text": "nine"}`,
		"mine/Queries.csv.gz":    "_id,text\nq,which\nunjudged,what\n",
		"mine/qrels/test.tsv.gz": "query-id\tcorpus-id\tscore\nq\t10\t2\nq\t9\t-1\n",
		"mine/qrels/dev.tsv.gz":  "query-id\tcorpus-id\tscore\nunjudged\t9\t1\n",
	} {
		member, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		packed := gzip.NewWriter(member)
		if _, err := io.WriteString(packed, content); err != nil || packed.Close() != nil {
			t.Fatal(name, err)
		}
	}
	if archive.Close() != nil || file.Close() != nil {
		t.Fatal("cannot write the archive")
	}
	got, err := Read(path, task.Columns{})
	if err != nil {
		t.Fatal(err)
	}
	// Ids are compared as text, so 9 ranks before 10.
	if !slices.Equal(got.Texts, []string{"nine", "A ten", "which"}) || !slices.Equal(got.Links, []task.Link{{From: 2, To: 1, Grade: 2}}) {
		t.Errorf("texts %q, links %v", got.Texts, got.Links)
	}
}
