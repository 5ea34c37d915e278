package records_test

import (
	"archive/zip"
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sentbench/harness/records"
	"sentbench/internal/npy"
	"sentbench/internal/rng"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want one with %q", err, cause)
	}
}

func sample() records.Set {
	first := records.Cell{Study: "s", Source: "=1+1", Method: "avg", Params: "a=1;b=2", Task: "x, y", Seed: 2}
	second := first
	second.Seed = 10
	var set records.Set
	set.Add(first, "cells", 6243952)
	set.Add(first, "pearson", -0.25)
	set.Add(second, "p", 5.5e-6)
	set.Items = []records.Items{
		{Cell: first, Gold: []float64{0, 255, 3}, Predicted: []float64{0.1, 0.2, -1}},
		{Cell: second, Gold: []float64{0, 255, 3}, Predicted: []float64{256, 0.5, -1}},
	}
	return set
}

const sampleCSV = `study,source,method,params,task,seed,metric,value
s,'=1+1,avg,a=1;b=2,"x, y",2,cells,6243952
s,'=1+1,avg,a=1;b=2,"x, y",2,pearson,-0.25
s,'=1+1,avg,a=1;b=2,"x, y",10,p,5.5e-06
`

func stored(t testing.TB) (string, *records.Manifest) {
	dir, manifest := t.TempDir(), &records.Manifest{Command: []string{"sentbench", "run"}, Studies: []records.Study{{Name: "s"}}}
	set := sample()
	set.Records[0], set.Records[2] = set.Records[2], set.Records[0]
	set.Items[0], set.Items[1] = set.Items[1], set.Items[0]
	must(t, records.Write(dir, manifest, set))
	return dir, manifest
}

func edit(t *testing.T, path string, change func(string) string) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(change(string(content))), 0o666))
}

func replace(old, with string) func(string) string {
	return func(s string) string { return strings.ReplaceAll(s, old, with) }
}

func saved(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "r.csv")
	must(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func TestARunReadsBackSorted(t *testing.T) {
	dir, want := stored(t)
	edit(t, filepath.Join(dir, records.ResultsFile), func(text string) string {
		if text != sampleCSV {
			t.Errorf("wrote\n%s", text)
		}
		return strings.ReplaceAll(text, "\n", "\r\n") // as git may check it out
	})
	manifest, set, err := records.Read(dir)
	must(t, err)
	if diff := cmp.Diff(want, manifest) + cmp.Diff(sample(), set); diff != "" {
		t.Error(diff)
	}
}

func TestAnEmptySetReadsBack(t *testing.T) {
	dir := t.TempDir()
	must(t, records.Write(dir, &records.Manifest{}, records.Set{}))
	_, set, err := records.Read(dir)
	if err != nil || len(set.Records)+len(set.Items) != 0 {
		t.Errorf("got %v, %v", set, err)
	}
}

func TestAnyNameAndValueReadsBackAndIsNoFormula(t *testing.T) {
	path := saved(t, "")
	name := rapid.StringOfN(rapid.RuneFrom([]rune("=+-@'\",;|\t #aé<")), 0, 5, -1)
	rapid.Check(t, func(t *rapid.T) {
		cell := records.Cell{Study: name.Draw(t, "study"), Source: name.Draw(t, "source"), Task: name.Draw(t, "task"), Seed: rapid.Int().Draw(t, "seed")}
		want := []records.Record{{Cell: cell, Metric: "m", Value: rapid.Float64().Draw(t, "value")}}
		for _, field := range want[0].Fields()[:5] {
			if strings.IndexAny(field, "=+-@\t ") == 0 {
				t.Fatalf("%q may run as a formula", field)
			}
		}
		var text bytes.Buffer
		if err := records.WriteCSV(&text, want); err != nil || os.WriteFile(path, text.Bytes(), 0o666) != nil {
			t.Fatal("cannot write", err)
		}
		if got, err := records.ReadCSV(path); err != nil || !cmp.Equal(want, got) {
			t.Fatalf("%q gave %v, %v", text.String(), got, err)
		}
	})
}

func TestBadRecordsLeaveTheLastRunWhole(t *testing.T) {
	dir, _ := stored(t)
	for cause, spoil := range map[string]func(*records.Set){
		"is NaN":                           func(s *records.Set) { s.Records[1].Value = math.NaN() },
		"is -Inf":                          func(s *records.Set) { s.Records[1].Value = math.Inf(-1) },
		"has two results":                  func(s *records.Set) { s.Append(sample()) },
		"on one line":                      func(s *records.Set) { s.Records[0].Task = "a\r\nb" },
		"not finite":                       func(s *records.Set) { s.Items[0].Predicted[0] = math.Inf(1) },
		"3 gold values have 0 predictions": func(s *records.Set) { s.Items[0].Predicted = nil },
	} {
		set := sample()
		spoil(&set)
		wantError(t, records.Write(dir, &records.Manifest{}, set), cause)
		_, _, err := records.Read(dir)
		must(t, err)
	}
}

func TestNoFileIsReplacedUnlessAllCanBe(t *testing.T) {
	dir, _ := stored(t)
	items := filepath.Join(dir, records.ItemsFile)
	must(t, os.Remove(items))
	must(t, os.Mkdir(items, 0o777))
	wantError(t, records.Write(dir, &records.Manifest{}, records.Set{}), "not a regular file")
	rows, err := records.ReadCSV(filepath.Join(dir, records.ResultsFile))
	must(t, err)
	if len(rows) == 0 {
		t.Error("the earlier rows were replaced")
	}
}

func TestDamagedRunsAreRefused(t *testing.T) {
	other := t.TempDir()
	must(t, records.Write(other, &records.Manifest{}, records.Set{}))
	otherItems, err := os.ReadFile(filepath.Join(other, records.ItemsFile))
	must(t, err)
	half := func(s string) string { return s[:len(s)/2] }
	for _, c := range []struct {
		file   string
		change func(string) string
		cause  string
	}{
		{records.ResultsFile, replace("0.25", "0.26"), "results.csv: does not match manifest.json"},
		{records.ResultsFile, replace(",p,5.5e-06\n", ",p"), "results.csv:4: ragged row: 7 fields"},
		{records.ItemsFile, half, "items.npz: is damaged"},
		{records.ItemsFile, func(s string) string { return s[:50] + "??" + s[52:] }, "items.npz: is damaged"},
		{records.ItemsFile, func(string) string { return string(otherItems) }, "items.npz: does not match"},
		{records.ManifestFile, half, "is damaged"},
		{records.ManifestFile, replace(`"format": 2`, `"format": 3`), "has format 3"},
		{records.ManifestFile, replace(`"format": 2`, `"name": "app"`), "states no format"},
	} {
		dir, _ := stored(t)
		edit(t, filepath.Join(dir, c.file), c.change)
		_, _, err := records.Read(dir)
		wantError(t, err, c.cause)
	}
	_, _, err = records.Read(t.TempDir())
	wantError(t, err, "holds no run")
}

func TestSpreadsheetForms(t *testing.T) {
	want := []records.Record{{Cell: records.Cell{Study: "s", Source: "g", Method: "avg", Task: "t", Seed: 1}, Metric: "m", Value: 0.5}}
	for _, text := range []string{
		"\ufeffStudy;Source;Method;Params;Task;Seed;Metric;Value\r\ns;g;avg;;t;1;m;0,5\r\n;;;;;;;\r\n",
		"My results\n\nvalue\tstudy\tsource\tmethod\tparams\ttask\tseed\tmetric\tnote\n5E-01\ts\tg\tavg\t\tt\t1.0\tm\tgood\n",
		"study, source, method, params, task, seed, metric, value\rs, g, avg, , t, 1, m, 0.5,,",
	} {
		if got, err := records.ReadCSV(saved(t, text)); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestBadCSVNamesTheLine(t *testing.T) {
	for cause, text := range map[string]string{
		"r.csv:1: is not a results file":        "text,label\nfine,1\n",
		"the header has no column seed":         strings.Replace(sampleCSV, "seed", "run", 1),
		`r.csv:3: the value "-0,25" is not`:     strings.Replace(sampleCSV, "-0.25", `"-0,25"`, 1),
		"r.csv:3: ragged row: 9 fields":         strings.Replace(sampleCSV, "-0.25", "-0,25", 1),
		`r.csv:4: the seed "ten"`:               strings.Replace(sampleCSV, ",10,", ",ten,", 1),
		"r.csv:3: repeats line 2":               strings.Replace(sampleCSV, "pearson", "cells", 1),
		"r.csv:5: a quoted field is not closed": sampleCSV + `s,"open`,
	} {
		_, err := records.ReadCSV(saved(t, text))
		wantError(t, err, cause)
	}
}

func TestAFilePastTheLimitIsRefused(t *testing.T) {
	path := saved(t, sampleCSV)
	must(t, os.Truncate(path, records.MostBytes+1))
	_, err := records.ReadCSV(path)
	wantError(t, err, "larger than the limit")
}

func TestParams(t *testing.T) {
	params := records.ParseParams("frequencies=a;b.txt;a=1e-3")
	if params.String() != "a=1e-3;frequencies=a;b.txt" || params.Values().Float("a") != 0.001 {
		t.Errorf("got %v", params)
	}
}

func FuzzReadCSV(f *testing.F) {
	f.Add(sampleCSV)
	f.Add("title\nstudy;source;method;params;task;seed;metric;value\n;;;;;1;m;0,5\n\"")
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := records.ReadCSV(saved(t, text))
		var again strings.Builder
		if err != nil || records.WriteCSV(&again, rows) != nil {
			return
		}
		if back, err := records.ReadCSV(saved(t, again.String())); err != nil || len(back) != len(rows) {
			t.Errorf("%d rows came back as %d: %v", len(rows), len(back), err)
		}
	})
}

// The target packs the members, since zip's checksums would stop every mutation.
func FuzzReadItems(f *testing.F) {
	const index = `{"format": 1, "cells": [{"task": "t", "seed": 1, "gold": "0", "predicted": "0"}]}`
	for dtype, values := range map[string]string{"|u1": "12", "<f4": "12345678", "<f8": "1234567812345678"} {
		f.Add(index, string(npy.VectorHeader(dtype, 2))+values)
	}
	f.Fuzz(func(t *testing.T, index, column string) {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for name, content := range map[string]string{"index.json": index, "0.npy": column, "1.npy": string(npy.VectorHeader("|u1", 0))} {
			member, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			must(t, err)
			_, err = io.WriteString(member, content)
			must(t, err)
		}
		must(t, archive.Close())
		items, _ := records.DecodeItems(packed.Bytes())
		for _, it := range items {
			if len(it.Gold) != len(it.Predicted) {
				t.Errorf("accepted %d gold values with %d predictions", len(it.Gold), len(it.Predicted))
			}
		}
	})
}

// fullRun has the five million items of both papers.
func fullRun() (set records.Set) {
	random, gold := rng.New(1, "items"), make([]float64, 25000)
	for seed := range 200 {
		it := records.Items{Cell: records.Cell{Seed: seed}, Gold: gold, Predicted: make([]float64, len(gold))}
		for i := range gold {
			it.Predicted[i] = float64(random.IntN(6) / 5)
		}
		set.Items = append(set.Items, it)
	}
	return set
}

func BenchmarkWrite(b *testing.B) {
	dir, set := b.TempDir(), fullRun()
	for b.Loop() {
		must(b, records.Write(dir, &records.Manifest{}, set))
	}
}

func BenchmarkRead(b *testing.B) {
	dir := b.TempDir()
	must(b, records.Write(dir, &records.Manifest{}, fullRun()))
	for b.Loop() {
		_, _, err := records.Read(dir)
		must(b, err)
	}
}
