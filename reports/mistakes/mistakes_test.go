package mistakes

import (
	"slices"
	"testing"

	"sentbench/harness/records"
)

func TestMisplacements(t *testing.T) {
	// The first negative pair ranks above both positive ones. The second is where it belongs.
	got := misplacements([]float64{0, 0, 1, 1}, []float64{0.9, 0.1, 0.2, 0.3})
	if want := []float64{0.5, 0, 0.25, 0}; !slices.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestScoresByClass(t *testing.T) {
	o := &outcome{Items: records.Items{Gold: []float64{0, 0, 0, 1, 2}, Classes: []string{"a", "b", "c"}}, decisions: []float64{0, 1, 1, 1, 0}}
	want := [][]string{{"a", "3", "0.500", "0.333", "0.400"}, {"b", "1", "0.333", "1.000", "0.500"}}
	if got := o.byClass().Rows[:2]; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%q, want %q", got, want)
	}
	if got := o.confusion(10).Rows[0]; !slices.Equal(got, []string{"a", "1", "2", "0"}) {
		t.Errorf("the first row of the matrix is %q", got)
	}
}
