package model2vec

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"sentbench/internal/modeltest"
)

type tensorList = []modeltest.Tensor

// files returns a model of three tokens with some files replaced. An empty one is left out.
func files(changes map[string]string) map[string]string {
	all := modeltest.Model2Vec(2, "a", "b")
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_, content string) bool { return content == "" })
	return all
}

func holding(tensors ...modeltest.Tensor) map[string]string {
	return files(map[string]string{TensorsFile: string(modeltest.Safetensors(tensors...))})
}

func matrix(kind string, values any) modeltest.Tensor {
	return modeltest.Tensor{Name: "embeddings", Type: kind, Shape: []int{3, 1}, Values: values}
}

func list[T any](name, kind string, values ...T) modeltest.Tensor {
	return modeltest.Tensor{Name: name, Type: kind, Shape: []int{len(values)}, Values: values}
}

func load(t *testing.T, files map[string]string) (m *Model, firstColumn []float32, err error) {
	if m, err = Open(t.Context(), modeltest.Write(t, t.TempDir(), files)); err != nil {
		return nil, nil, err
	}
	vectors, err := m.Vectors(t.Context())
	if err != nil {
		return nil, nil, err
	}
	for i := range vectors.Rows {
		firstColumn = append(firstColumn, vectors.Row(i)[0])
	}
	return m, firstColumn, nil
}

var plain = matrix("F32", []float32{1, -2, 3})

func TestEveryTypeAndLayoutGivesTheSameVectors(t *testing.T) {
	for name, tensors := range map[string]tensorList{
		"F32":    {plain},
		"F64":    {matrix("F64", []float64{1, -2, 3})},
		"F16":    {matrix("F16", []uint16{0x3c00, 0xc000, 0x4200})},
		"BF16":   {matrix("BF16", []uint16{0x3f80, 0xc000, 0x4040})},
		"I8":     {matrix("I8", []int8{1, -2, 3})},
		"mapped": {matrix("F32", []float32{9, 6, 2}), list[int64]("mapping", "I64", 2, 2, 1), list("weights", "F64", 0.5, -1, 0.5)},
	} {
		if _, got, err := load(t, holding(tensors...)); err != nil || !slices.Equal(got, []float32{1, -2, 3}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestSentenceTransformersLayout(t *testing.T) {
	const static = `{"type": "sentence_transformers.models.StaticEmbedding"}`
	for modules, normalises := range map[string]bool{static: false, static + `, {"type": "sentence_transformers.models.Normalize"}`: true} {
		m, _, err := load(t, map[string]string{
			"config_sentence_transformers.json":   `{"similarity_fn_name": "cosine"}`,
			"modules.json":                        "[" + modules + "]",
			"0_StaticEmbedding/tokenizer.json":    files(nil)[tokeniserFile],
			"0_StaticEmbedding/model.safetensors": files(nil)[TensorsFile],
		})
		if err != nil || m.Normalise != normalises || len(m.Files) != 4 {
			t.Errorf("%s: %+v, %v", modules, m, err)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	whole := files(nil)[TensorsFile]
	for cause, model := range map[string]map[string]string{
		"has no tokenizer.json":           files(map[string]string{tokeniserFile: ""}),
		"has no config.json":              files(map[string]string{"config.json": ""}),
		"config.json: the JSON":           files(map[string]string{"config.json": `{"normalize": "yes"}`}),
		`module "Dense"`:                  files(map[string]string{modulesFile: `[{"type": "sentence_transformers.models.Dense"}]`}),
		"1 bytes past the end":            files(map[string]string{TensorsFile: whole[:len(whole)-1]}),
		"claims a header":                 files(map[string]string{TensorsFile: whole[:20]}),
		"Git LFS":                         files(map[string]string{TensorsFile: "version https://git-lfs.github.com/spec/v1\n"}),
		"4 tokens, but the embeddings":    files(map[string]string{tokeniserFile: modeltest.WordPiece("a", "b", "c")}),
		"4 rows, but the tokeniser has":   holding(tensorList{{Name: "embeddings", Type: "F32", Shape: []int{4, 1}, Values: []float32{1, 2, 3, 4}}}...),
		"not a static model":              holding(list[float32]("pooler.dense.bias", "F32", 1)),
		"does not fit its bytes":          holding(matrix("F64", []float32{1, 2, 3})),
		`type "F8_E4M3"`:                  holding(matrix("F8_E4M3", []int8{1, 2, 3})),
		"gives token 1 the row 3":         holding(plain, list[int32]("mapping", "I32", 0, 3, 1)),
		"gives token 2 the row -1":        holding(plain, list[int32]("mapping", "I32", 0, 1, -1)),
		"the mapping has the shape [2]":   holding(plain, list[int32]("mapping", "I32", 0, 1)),
		"the weights have the shape [1]":  holding(plain, list("weights", "F64", 1.0)),
		"values that are not finite numb": holding(plain, list("weights", "F64", 1, math.Inf(1), 1)),
	} {
		if _, _, err := load(t, model); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func FuzzTensors(f *testing.F) {
	f.Add(modeltest.Safetensors(plain))
	f.Add(modeltest.Safetensors(matrix("I8", []int8{1, 2, 3}), list[int32]("mapping", "I32", 2, 2, 1), list("weights", "F64", 0.5, -1, 0.5)))
	f.Fuzz(func(t *testing.T, file []byte) {
		const tokens = 3
		found, err := findTensors(bytes.NewReader(file), int64(len(file)))
		if err != nil || found.check(tokens) != nil {
			return
		}
		if vectors, err := found.vectors(t.Context(), bytes.NewReader(file), tokens); err == nil && (vectors.Rows != tokens || !vectors.Finite()) {
			t.Fatalf("got %v", vectors)
		}
	})
}
