package gate

import (
	"maps"
	"math"
	"slices"

	"sentbench/harness/records"
)

// Status is how a row fared.
type Status int

// A row fails unless it Held, is New or Improved.
const (
	Held      Status = iota
	New              // not in the baseline, and so not checked
	Moved            // by more than its tolerance
	Missing          // from the run
	NotFinite        // NaN or infinite in the run
	Improved         // it Moved in its better direction, and that is allowed
)

// RowCheck is a row of the baseline, or of the run, or of both.
type RowCheck struct {
	records.Key
	Status   Status
	Expected *Row    // nil if the baseline lacks it
	Value    float64 // in the run, unless Missing
}

// Failed reports whether the row fails the gate.
func (c RowCheck) Failed() bool { return c.Status != Held && c.Status != New && c.Status != Improved }

// DataCheck is a data set that the baseline names.
type DataCheck struct {
	Name            string
	Expected, Found string // digests; Found is "" if the run did not use it
	MayChange       bool
}

// Failed reports whether the run used other data.
func (c DataCheck) Failed() bool {
	return c.Expected != c.Found && c.Expected != anyDigest && !c.MayChange
}

// Outcome is a run held to a baseline.
type Outcome struct {
	Data []DataCheck
	Rows []RowCheck // in the order of results.csv
}

// Check holds a run's rows, whose keys are distinct, to the baseline.
func Check(baseline *Baseline, manifest *records.Manifest, rows []records.Record) *Outcome {
	outcome, found := &Outcome{}, digests(manifest)
	for _, name := range slices.Sorted(maps.Keys(baseline.Data)) {
		outcome.Data = append(outcome.Data, DataCheck{Name: name, Expected: baseline.Data[name], Found: found[name]})
	}
	unseen := map[records.Key]*Row{}
	for i, row := range baseline.Rows {
		unseen[row.Key()] = &baseline.Rows[i]
	}
	for _, r := range rows {
		expected := unseen[r.Key()]
		delete(unseen, r.Key())
		outcome.Rows = append(outcome.Rows, RowCheck{r.Key(), judge(r.Value, expected), expected, r.Value})
	}
	for key, expected := range unseen {
		outcome.Rows = append(outcome.Rows, RowCheck{Key: key, Status: Missing, Expected: expected})
	}
	slices.SortFunc(outcome.Rows, func(a, b RowCheck) int { return a.Compare(b.Key) })
	return outcome
}

// AllowBetter passes the rows that moved in their metric's better direction, and vectors whose content changed.
func (o *Outcome) AllowBetter(manifest *records.Manifest, rows []records.Record) {
	manifest = manifest.Upgraded(rows)
	for i, data := range o.Data {
		o.Data[i].MayChange = slices.ContainsFunc(manifest.Data, func(d records.Dataset) bool { return d.Kind == "vectors" && dataName(d) == data.Name })
	}
	for i, row := range o.Rows {
		if row.Status != Moved {
			continue
		}
		study, _ := manifest.Study(row.Study)
		better := study.Metric(row.Task, row.Metric).Better
		if rose := row.Value > row.Expected.Value; rose && better == records.Higher || !rose && better == records.Lower {
			o.Rows[i].Status = Improved
		}
	}
}

func judge(value float64, expected *Row) Status {
	// A move of exactly the tolerance holds, whichever way the decimals round in binary.
	const slack = 1 - 1e-9
	switch {
	case !finite(value):
		return NotFinite
	case expected == nil:
		return New
	case slack*math.Abs(rounded(value)-rounded(expected.Value)) > float64(expected.Tolerance):
		return Moved
	}
	return Held
}

// Passed reports whether the data is the same and no row failed.
func (o *Outcome) Passed() bool {
	return !slices.ContainsFunc(o.Data, DataCheck.Failed) && !slices.ContainsFunc(o.Rows, RowCheck.Failed)
}

// Count returns the number of rows with that status.
func (o *Outcome) Count(status Status) int {
	n := 0
	for _, row := range o.Rows {
		if row.Status == status {
			n++
		}
	}
	return n
}
