package gate

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"sentbench/harness/records"
	"sentbench/internal/inputerr"
)

// Overrides sets tolerances by metric, or base tolerances by origin: "trained",
// or "loaded", which takes in precomputed vectors.
type Overrides map[string]Tolerance

// ParseOverrides reads settings such as "trained=0.005" and "kl=any". A bare
// tolerance is the base for both origins.
func ParseOverrides(settings []string) (Overrides, error) {
	overrides := Overrides{}
	for _, setting := range settings {
		names := []string{string(records.Trained), string(records.Loaded)}
		if name, value, named := strings.Cut(setting, "="); named {
			names, setting = []string{name}, value
		}
		tolerance, err := ParseTolerance(setting)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			overrides[name] = tolerance
		}
	}
	return overrides, nil
}

// Update returns the baseline of a run. A row that old has keeps its tolerance,
// unless an override applies to it, and old's comments stay. old may be empty.
func Update(old *Baseline, manifest *records.Manifest, rows []records.Record, overrides Overrides) (*Baseline, error) {
	if len(rows) == 0 {
		return nil, errors.New("the run has no results to make a baseline of")
	}
	if err := overrides.validate(rows); err != nil {
		return nil, err
	}
	kept := map[records.Key]Tolerance{}
	for _, row := range old.Rows {
		kept[row.Key()] = row.Tolerance
	}
	manifest = manifest.Upgraded(rows)
	baseline := &Baseline{Data: digests(manifest), Comments: old.Comments}
	for name := range baseline.Data {
		if old.Data[name] == anyDigest {
			baseline.Data[name] = anyDigest
		}
	}
	for _, r := range rows {
		r.Value = rounded(r.Value)
		study, _ := manifest.Study(r.Study)
		tolerance, overridden := overrides.tolerance(r, study)
		if before, ok := kept[r.Key()]; ok && !overridden {
			tolerance = before
		}
		baseline.Rows = append(baseline.Rows, Row{r, tolerance})
	}
	slices.SortFunc(baseline.Rows, func(a, b Row) int { return a.Key().Compare(b.Key()) })
	return baseline, nil
}

func (o Overrides) validate(rows []records.Record) error {
	valid := map[string]bool{string(records.Trained): true, string(records.Loaded): true}
	for _, r := range rows {
		valid[r.Metric] = true
	}
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !valid[name] {
			return inputerr.Unknown("metric or origin", name, slices.Sorted(maps.Keys(valid)))
		}
	}
	return nil
}

func (o Overrides) tolerance(r records.Record, study records.Study) (tolerance Tolerance, overridden bool) {
	if tolerance, ok := o[r.Metric]; ok {
		return tolerance, true
	}
	rule := study.Metric(r.Task, r.Metric).Tolerance
	switch {
	case rule.Exact:
		return 0, false
	case rule.Any:
		return Any, false
	}
	origin, base := records.Loaded, LoadedBase
	if source, _ := study.Source(r.Source); source.Origin == records.Trained {
		origin, base = records.Trained, TrainedBase
	}
	if given, ok := o[string(origin)]; ok {
		return given.scaled(rule, r.Value), true
	}
	return base.scaled(rule, r.Value), false
}

func digests(manifest *records.Manifest) map[string]string {
	data := map[string]string{}
	for _, d := range manifest.Data {
		if d.Digest != "" {
			data[dataName(d)] = d.Digest
		}
	}
	return data
}
