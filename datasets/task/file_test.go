package task

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"sentbench/internal/filetest"
)

func readString(t *testing.T, content string, columns Columns) (*Task, error) {
	return Read(filetest.Write(t, filepath.Join(t.TempDir(), "mine"), content), columns)
}

var ignoreTables = cmpopts.IgnoreFields(Task{}, "Tables")

const plainPairs = "sentence1,sentence2,score\ncafé,\"a, b\",1.5\n\"say \"\"hi\"\"\",c,0.25\nd,e,4.125\n"

var savedPairs = map[string]string{
	"plain":          plainPairs,
	"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(plainPairs, "\n", "\r\n"),
	"CR":             strings.ReplaceAll(plainPairs, "\n", "\r"),
	"UTF-16":         must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainPairs)),
	"gzip":           string(filetest.Gzipped([]byte(plainPairs))),
	"title":          "My \"pairs\", by score\n\n" + plainPairs + ",,\n\n",
	"semicolons":     "sep=;\nSentence 1;SENTENCE_2;Score;\ncafé;a, b;1,5;\n;;;\nsay \"hi\";c;0,25;\nd;e;4,125;\n",
	"tabs":           "id\tlabel\tsentence_A\tsentence_B\n1\t1.5\tcafé\ta, b\n2\t.25\tsay \"hi\"\tc\n3\t4.125\td\te",
	"quoted tabs":    "text1\ttext2\tgold\ncafé\t\"a, b\"\t1.5\n\"say \"\"hi\"\"\"\tc\t0.25\nd\te\t4.125\n",
	"spaces, joined": "s1, s2, score\ncafé, \"a, b\", 1.5\ns1, s2, score\nsay \"hi\", c, 0.25\nd , e, 4.125\n",
	"JSON Lines": `{"sentence1": "caf\u00e9", "sentence2": "a, b", "score": 1.5, "more": [1]}

{"score": "0.25", "sentence1": "say \"hi\"", "sentence2": "c"}
{"Sentence1": "d", "Sentence2": "e", "Score": 4125e-3}`,
	"JSON": `[{"s1": "café", "s2": "a, b", "score": 1.5},
{"s1": "say \"hi\"", "s2": "c", "score": 0.25}, {"s1": "d", "s2": "e", "score": 4.125}]`,
}

func TestPairsAsPeopleSaveThem(t *testing.T) {
	want := &Task{Name: "mine", Kind: Pairs, Texts: []string{"café", "a, b", `say "hi"`, "c", "d", "e"}, Gold: []float64{1.5, 0.25, 4.125}}
	for name, content := range savedPairs {
		got, err := readString(t, content, Columns{})
		if diff := cmp.Diff(want, got, ignoreTables); diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestQuotesInTSV(t *testing.T) {
	for content, want := range map[string][]string{
		"\"opens\tb\t1\ncloses\"\tc\t2\nd\te\t3": {`"opens`, "b", `closes"`, "c", "d", "e"},
		"\"two\nlines\"\tb\t1\nc\td\t2\ne\tf\t3": {"two\nlines", "b", "c", "d", "e", "f"},
	} {
		if diff := cmp.Diff(want, must(readString(t, "s1\ts2\tscore\n"+content, Columns{})).Texts); diff != "" {
			t.Error(diff)
		}
	}
}

// rowsOf repeats some rows.
func rowsOf(n int, rows ...string) string { return strings.Repeat(strings.Join(rows, "\n")+"\n", n) }

func TestLabelledProtocols(t *testing.T) {
	nested := must(readString(t, "Review,Sentiment\n"+rowsOf(5, "a,Pos", "b,pos", ",1", "d,1.0"), Columns{}))
	if nested.Split != nil || !cmp.Equal(nested.Classes, []string{"1", "pos"}) || !cmp.Equal(nested.Labels[:4], []int{1, 1, 0, 0}) {
		t.Errorf("nested: %+v", nested)
	}
	named := must(readString(t, "text,words,y,fold\nx,a,p,Train\nx,b,n,train\nx,c,p,validation\nx,d,n,TEST\n", Columns{Text: "Words", Label: "y", Split: "fold"}))
	if !cmp.Equal(named.Split, []Part{Train, Train, Dev, Test}) || named.Texts[0] != "a" {
		t.Errorf("named: %+v", named)
	}
	test := filetest.Write(t, filepath.Join(t.TempDir(), "test.jsonl"), `{"label": "n", "text": "c"}`)
	two := must(readString(t, "text,label\n"+rowsOf(5, "a,p", "b,n"), Columns{TestFile: test}))
	if !cmp.Equal(two.Indices(Test), []int{10}) || two.Labels[10] != 0 {
		t.Errorf("two files: %+v", two)
	}
	_, err := readString(t, "text,label\n"+rowsOf(5, "a,p", "b,q"), Columns{TestFile: test})
	filetest.WantError(t, err, `test.jsonl:1: class "n" has no training text`)
	if words := must(readString(t, "Word 1,Word 2,score\na,b,1\na,c,2\nb,c,3", Columns{})); words.Kind != WordPairs {
		t.Errorf("word pairs are read as %s", words.Kind)
	}
}

func TestBadTasks(t *testing.T) {
	const pairs, labelled = "sentence1,sentence2,score\n", "text,label\n"
	enough := rowsOf(10, "a,p", "b,n")
	for _, c := range []struct {
		content, want string
		columns       Columns
	}{
		{content: " \n", want: "mine: the file is empty"},
		{content: labelled, want: "no rows below the header"},
		{content: enough, want: `mine:1: no text column among ["a" "p"]`},
		{content: "A title\n\ntext;stars\na;1", want: `mine:3: no label column among ["text" "stars"]`},
		{content: "review,comment,label\n", want: `mine:1: both "review" and "comment" could be the text column`},
		{content: labelled + enough, columns: Columns{Text: "txet"}, want: `mine:1: unknown column "txet"; did you mean "text"?`},
		{content: labelled + enough, columns: Columns{Text: "label"}, want: "cannot be the label column too"},
		{content: labelled + "\"a\nb\",p\nc,d,n\n", want: "mine:4: ragged row: 3 fields, where the header has 2"},
		{content: "text\tlabel\n\"a\tp\nb\n", want: "mine:3: ragged row: 1 fields"},
		{content: labelled + "a,p\n\"b,n\n\"c\",p\n", want: "mine:3: a quoted field is not closed"},
		{content: labelled + "a,p\ncaf\xe9,n\n", want: "mine:3: not UTF-8"},
		{content: labelled + "a,p\nb,\n", want: "mine:3: the label is missing"},
		{content: labelled + "a,NaN\n", want: "mine:2: the label is missing"},
		{content: labelled + rowsOf(20, "a,p"), want: `mine:2: only one class ("p")`},
		{content: labelled + "a,1\nb,2\nc,3\n", want: "each of the 3 texts has a class of its own"},
		{content: "text,label,split\na,p,tarin\n", want: `mine:2: unknown split "tarin"; did you mean "train"?`},
		{content: "text,label,split\n" + rowsOf(10, "a,p,train", "b,n,train"), want: "no test texts"},
		{content: pairs + "a,b,1\nc,d,NaN\n", want: `mine:3: the score "NaN" is not a finite number`},
		{content: pairs + "a,b,1\nc,d,\n", want: "mine:3: the score is missing"},
		{content: plainPairs + "Total,,5.875\n", want: "mine:5: text 2 of the pair is missing"},
		{content: labelled + rowsOf(10, ",p", ",n"), want: "every text is empty"},
		{content: pairs + rowsOf(5, "a,b,2"), want: "mine:2: the gold score is constant"},
		{content: pairs + "a,b,1\nc,d,2\n", want: "only 2 scored pairs"},
		{content: pairs + "a,b,1\nc,d,\"1,250\"\n", want: `mine:3: the score "1,250" is ambiguous; write it as 1.2500 or as 1250`},
		{content: "s1,s2,score,split\n" + rowsOf(2, "a,b,1,train", "a,b,2,test"), want: "only 2 scored pairs to test on"},
		{content: "{\"text\": \"a\", \"label\": 1}\n\n{\"text\": \"b\", \"lab", want: "mine:3: not valid JSON"},
		{content: "{\"text\": \"a\", \"label\": 1}\n{\"text\": \"b\"}", want: "mine:2: no label column"},
		{content: "{\"text\": \"a\", \"label\": 1}\n{\"text\": \"b\", \"label\": 1, \"split\": \"test\"}", want: "mine:2: this record has the keys"},
		{content: "{\"text\": \"a\", \"label\": 1}\n5", want: "mine:2: not a JSON object"},
		{content: `{"text": "a", "label": null}`, want: `mine:1: "label" is null`},
		{content: `[{"text": "a", "label": 1}`, want: "mine:1: the JSON array is not closed"},
	} {
		_, err := readString(t, c.content, c.columns)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q gives %v, want %q", c.content, err, c.want)
		}
	}
}

func TestPairsWithASplit(t *testing.T) {
	const header, rows = "s1,s2,score,split\n", "a,b,1,train\nc,d,2,test\ne,f,3,TEST\ng,h,4,test\n"
	want := []Part{Train, Train, Test, Test, Test, Test, Test, Test}
	if got := must(readString(t, header+rows, Columns{})); !cmp.Equal(got.Split, want) || len(got.Gold) != 4 {
		t.Errorf("a split column: %+v", got)
	}
	test := filetest.Write(t, filepath.Join(t.TempDir(), "test.csv"), "x,y,z\nc,d,2\ne,f,3\ng,h,4\n")
	if got := must(readString(t, "x,y,z\na,b,1\n", Columns{Sentence1: "x", Sentence2: "y", Score: "z", TestFile: test})); !cmp.Equal(got.Split, want) {
		t.Errorf("a test file: %+v", got)
	}
	for _, content := range []string{header + "a,b,1,dev\nc,d,2,dev\ne,f,3,dev\n", "s1,s2,score,subset\na,b,1,news\nc,d,2,news\ne,f,3,forum\n"} {
		if got := must(readString(t, content, Columns{})); got.Split != nil {
			t.Errorf("%q has the split %v", content, got.Split)
		}
	}
}

func TestRareAndMergedClasses(t *testing.T) {
	got := must(readString(t, "text,label\n"+rowsOf(5, "a,UK", "b,uk", "c,Zulu", "d,2.0", "e,2")+"f,apple\n", Columns{}))
	if diff := cmp.Diff([]string{"2", "apple", "uk", "zulu"}, got.Classes); diff != "" {
		t.Error(diff)
	}
	want := []string{`The labels "2" and "2.0" were merged into the class "2".`, `The labels "UK" and "uk" were merged into the class "uk".`}
	if diff := cmp.Diff(want, got.MergeNotes()); diff != "" {
		t.Error(diff)
	}
}

func TestNamedEncodingGivesTheSameTask(t *testing.T) {
	want := must(readString(t, "text,label\n"+rowsOf(2, "crème brûlée,sucré", "œuf,salé"), Columns{}))
	saved := "text,label\r\n" + rowsOf(2, "cr\xe8me br\xfbl\xe9e,sucr\xe9\r", "\x9cuf,sal\xe9\r")
	if diff := cmp.Diff(want, must(readString(t, saved, Columns{Encoding: "windows-1252"})), ignoreTables); diff != "" {
		t.Error(diff)
	}
	_, err := readString(t, saved, Columns{})
	filetest.WantError(t, err, "mine:2: not UTF-8", "--encoding")
}

func TestFolders(t *testing.T) {
	root := filepath.Join(t.TempDir(), "posts")
	for _, folder := range []string{"train/cars", "train/Bikes", "test/cars", "test/Bikes"} {
		for i := range 6 {
			filetest.Write(t, filepath.Join(root, folder, fmt.Sprint(i, ".txt")), strings.Replace(folder, "/", " ", 1))
		}
	}
	for _, clutter := range []string{"README", "train/cars/.DS_Store", "train/cars/Thumbs.db", ".git/x"} {
		filetest.Write(t, filepath.Join(root, clutter), "\x00")
	}
	task := must(Read(root, Columns{}))
	if task.Name != "posts" || !cmp.Equal(task.Classes, []string{"bikes", "cars"}) || len(task.Texts) != 24 ||
		!strings.Contains(task.Texts[6], "train cars") || task.Labels[6] != 1 || len(task.Indices(Test)) != 12 {
		t.Errorf("read %+v", task)
	}
	filetest.Write(t, filepath.Join(root, "train", "cars", "9.txt"), "coup\xe9")
	if got := must(Read(filepath.Join(root, "train"), Columns{Encoding: "latin-1"})); got.Split != nil || got.Texts[12] != "coupé" {
		t.Errorf("read %+v", got)
	}
	_, err := Read(filepath.Join(root, "train", "cars"), Columns{})
	filetest.WantError(t, err, "no folder for each class")
	filetest.Write(t, filepath.Join(root, "train", "unsup", "0.txt"), "unlabelled")
	_, err = Read(root, Columns{Encoding: "latin-1"})
	filetest.WantError(t, err, "those for training are", "unsup")
}

func FuzzTable(f *testing.F) {
	for _, content := range savedPairs {
		f.Add(content)
	}
	f.Add("text,label,split\na,p,train\nb,n,train\nc,p,dev\nd,n,test\n")
	f.Fuzz(func(t *testing.T, content string) {
		if task, err := readString(t, content, Columns{}); err == nil && len(task.Labels)+2*len(task.Gold) != len(task.Texts) {
			t.Errorf("read %+v", task)
		}
	})
}

func BenchmarkReadTask(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		content := "text,label\n" + rowsOf(rows/2, `"a good story, and a great cast",positive`, "the soup was cold,negative")
		path := filetest.Write(b, filepath.Join(b.TempDir(), "reviews.csv"), content)
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				must(Read(path, Columns{}))
			}
		})
	}
}
