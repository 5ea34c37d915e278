package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"sentbench/internal/modeltest"
)

// writeModels makes a Model2Vec folder, m2v, and a fastText model, ft.bin, of the words in a file.
func writeModels(ts *testscript.TestScript, _ bool, args []string) {
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(ts.ReadFile(args[0]))))
	ts.Check(os.Mkdir(ts.MkAbs("m2v"), 0o777))
	for name, content := range modeltest.Model2Vec(16, append(words, "##s")...) {
		ts.Check(os.WriteFile(ts.MkAbs(filepath.Join("m2v", name)), []byte(content), 0o666))
	}
	ts.Check(os.WriteFile(ts.MkAbs("ft.bin"), modeltest.FastText{Dim: 64, Buckets: 5000, LongestNGram: 5, Words: words}.Bytes(), 0o666))
}
