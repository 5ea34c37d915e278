package papers

import (
	"os"
	"strings"
	"testing"
)

func TestBuiltInPapersNameBuiltInStudies(t *testing.T) {
	for _, paper := range All() {
		for _, use := range paper.Uses() {
			if _, err := os.Stat("../studies/" + use.Study + ".yaml"); err != nil {
				t.Error(use.Errorf("%w", err))
			}
		}
	}
}

const sound = `tables:
  - name: main
    study: eval
    columns: [{task: sick/test, metric: pearson}]
    rows:
      - {method: avg, printed: [0.7]}
      - {method: sif, printed: [~]}
claims:
  - text: Table 1
    close: {table: main, tolerance: 0.01}
`

func TestDefaults(t *testing.T) {
	paper, err := Parse("drafts/mine.yaml", sound)
	if err != nil {
		t.Fatal(err)
	}
	table, claim := paper.Tables[0], paper.Claims[0]
	if paper.Name != "mine" || table.Columns[0].Head != "sick/test" || table.Rows[1].Labels[0] != "sif" || table.Rows[1].Printed[0] != nil ||
		claim.Study != "eval" || claim.Agreement != Absolute {
		t.Errorf("got %+v", paper)
	}
}

func TestABadFileNamesItsLineAndCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"rows:", "row:", `p.yaml:5: unknown key "row"; did you mean "rows"?`},
		{"[0.7]", "[0,7]", "p.yaml:6: printed needs a value for each of the table's columns (1), and has 2"},
		{"[0.7]", "[70%]", "p.yaml:6: printed takes numbers"},
		{"[0.7]", "[.nan]", "p.yaml:6: printed takes numbers"},
		{"method: avg", "labels: [a, b]", "p.yaml:6: labels needs an entry for each"},
		{"method: avg", "params: lambda", "p.yaml:6: rows: params: "},
		{"method: avg", "params: {lambda: 1}", "p.yaml:6: params takes one piece of text"},
		{", metric: pearson", "", "p.yaml:4: columns: a column needs a task and a metric"},
		{"study: eval", "study: eval\n    study: other", `p.yaml:4: "study" is already set on line 3`},
		{"study: eval", "study: eval\n    bold: worst", `p.yaml:2: tables: unknown value of bold "worst"`},
		{"table: main", "table: mian", `p.yaml:9: unknown table "mian"; did you mean "main"?`},
		{", tolerance: 0.01", "", "p.yaml:9: claims: close needs a table, and a tolerance"},
		{"    close: {table: main, tolerance: 0.01}", "", "p.yaml:9: claims: a claim needs a text and one rule"},
		{"text: Table 1", "text: Table 1\n    study: other", `p.yaml:9: the claim is about the study "other"`},
		{"[0.7]", "[~]", `p.yaml:9: the table "main" has no printed values`},
		{"    rows:", "\trows:", "p.yaml:5: not valid YAML: found character that cannot start any token"},
		{"claims:", "---\nclaims:", "p.yaml:8: a second YAML document"},
		{"tables:", "version: 2\ntables:", "needs a newer sentbench"},
		{sound, "", "p.yaml: has no tables, figures or claims"},
		{sound, "a,b\n1,2", `p.yaml:1: the file takes "key: value" lines`},
		{sound, "tables: &t [*t]", "p.yaml:1: nested deeper"},
	} {
		if _, err := Parse("p.yaml", strings.Replace(sound, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sound)
	f.Fuzz(func(_ *testing.T, text string) {
		if paper, err := Parse("p.yaml", text); err == nil {
			paper.Uses()
		}
	})
}
