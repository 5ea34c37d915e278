package task

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"sentbench/internal/filetest"
)

type hubRow struct {
	Text  string `parquet:"text"`
	Label int64  `parquet:"label"`
}

// hubFile is Parquet with class names as Hugging Face's library stores them.
func hubFile(rows ...hubRow) string {
	var file bytes.Buffer
	names := parquet.KeyValueMetadata("huggingface", `{"info": {"features": {"label": {"names": ["pos", "neg"], "_type": "ClassLabel"}}}}`)
	if err := parquet.Write(&file, rows, names); err != nil {
		panic(err)
	}
	return file.String()
}

func readTree(t *testing.T, files map[string]string) (*Task, error) {
	root := t.TempDir()
	for name, content := range files {
		filetest.Write(t, filepath.Join(root, name), content)
	}
	return Read(root, Columns{})
}

const (
	trainRows = "text,label\na,pos\nb,neg\n"
	testRows  = "text,label\nc,neg\n"
	card      = "---\ndataset_info:\n  features:\n  - name: text\n    dtype: string\n  - name: label\n    dtype:\n      class_label:\n" +
		"        names:\n          '0': pos\n          '1': neg\n---\n# A card\n"
)

func TestDataSetFolders(t *testing.T) {
	want := &Task{Kind: Labelled, Texts: []string{"a", "b", "c"}, Classes: []string{"neg", "pos"}, Labels: []int{1, 0, 0}, Split: []Part{Train, Train, Test}}
	training, test := hubFile(hubRow{"a", 0}, hubRow{"b", 1}), hubFile(hubRow{"c", 1})
	const validationScored = "the validation rows are scored"
	for name, c := range map[string]struct {
		files map[string]string
		note  string
	}{
		"plain": {files: map[string]string{"train.csv": trainRows, "my_test.csv": testRows, "README.md": "Hello", "scripts/load.py": ""}},
		"shards": {files: map[string]string{
			"data/train-00000-of-00002-ab12.parquet": hubFile(hubRow{"a", 0}), "data/train-00001-of-00002-cd34.parquet": hubFile(hubRow{"b", 1}),
			"data/test-00000-of-00001.parquet": test, "data/unsupervised-00000-of-00001.parquet": hubFile(hubRow{"d", -1}),
		}},
		"a folder for each part": {files: map[string]string{"default/train/0000.parquet": training, "default/test/0000.parquet": test}},
		"names on the card":      {files: map[string]string{"README.md": card, "train.csv": "text,label\na,0\nb,1\n", "test.jsonl": `{"text":"c","label":1}`}},
		"a split column too":     {files: map[string]string{"train.csv": "text,label,set\na,pos,x\nb,neg,y\n", "test.csv": testRows}},
		"some hidden labels": {
			map[string]string{"train.parquet": hubFile(hubRow{"a", 0}, hubRow{"x", -1}, hubRow{"b", 1}), "test.parquet": test},
			"1 of the 3 rows of train.parquet have no label",
		},
		"a hidden test":  {map[string]string{"train.parquet": training, "validation.parquet": test, "test.parquet": hubFile(hubRow{"x", -1})}, validationScored},
		"a test of -1":   {map[string]string{"train.csv": trainRows, "dev.csv": testRows, "test.csv": "text,label\nx,-1\n"}, validationScored},
		"a test of null": {map[string]string{"train.csv": trainRows, "dev.csv": testRows, "test.jsonl": `{"text":"x","label":null}`}, validationScored},
		"no label column": {
			map[string]string{"train.csv": trainRows, "dev.csv": testRows, "test.csv": "id,text\n1,x\n"}, "test.csv has no labels",
		},
		"classes in folders": {files: map[string]string{"train/pos/test.json": "a", "train/neg/1.json": "b", "test/neg/train.json": "c", "test/pos/.keep": ""}},
	} {
		got, err := readTree(t, c.files)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if name == "classes in folders" { // They are read class by class.
			got.Texts[0], got.Texts[1], got.Labels[0], got.Labels[1] = got.Texts[1], got.Texts[0], got.Labels[1], got.Labels[0]
		}
		if notes := strings.Join(got.Notes, " "); got.Digest() != want.Digest() || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestMinusOneCanBeARealLabel(t *testing.T) {
	got := must(readTree(t, map[string]string{"train.csv": "text,label\na,-1\nb,1\n", "dev.csv": "text,label\nc,1\n", "test.csv": "text,label\nd,-1\n"}))
	if diff := cmp.Diff([]Part{Train, Train, Dev, Test}, got.Split); diff != "" {
		t.Error(diff)
	}
}

func TestBadDataSetFolders(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"there are data sets in 2 folders":         {"en/train.csv": trainRows, "de/train.csv": trainRows},
		"are for the same part":                    {"train.csv": trainRows, "test_easy.csv": testRows, "test_hard.csv": testRows},
		"there are 2 shards, but the folder has 1": {"train-00000-of-00002.csv": trainRows},
		"train.parquet:2: the label is 2, but":     {"train.parquet": hubFile(hubRow{"a", 0}, hubRow{"b", 2})},
		`test.csv:3: class "new" has no training`:  {"train.csv": trainRows, "dev.csv": testRows, "test.csv": testRows + "d,new\n"},
		"test.csv:2: ragged row":                   {"train.csv": trainRows, "dev.csv": testRows, "test.csv": "text,label\na,b,c\n"},
		"no row has a label":                       {"test.parquet": hubFile(hubRow{"a", -1})},
	} {
		_, err := readTree(t, files)
		filetest.WantError(t, err, want)
	}
}

func TestSheetsForTrainingAndTest(t *testing.T) {
	book := excelize.NewFile()
	for sheet, rows := range map[string]string{"learn": trainRows, "check": testRows} {
		must(book.NewSheet(sheet))
		for i, line := range strings.Fields(rows) {
			cells := strings.Split(line, ",")
			if err := book.SetSheetRow(sheet, must(excelize.CoordinatesToCellName(1, i+1)), &cells); err != nil {
				t.Fatal(err)
			}
		}
	}
	got := must(readString(t, must(book.WriteToBuffer()).String(), Columns{Sheet: "learn", TestSheet: "check"}))
	if diff := cmp.Diff([]Part{Train, Train, Test}, got.Split); diff != "" {
		t.Error(diff)
	}
}
