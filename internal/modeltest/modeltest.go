// Package modeltest builds small models in other tools' formats, for tests.
package modeltest

import (
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err) // the values are the tests' own, and always encode
	}
	return value
}

// Values returns n numbers between -1 and 1, the same at each call.
func Values(n int) []float32 {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, n)
	for i := range values {
		values[i] = 2*random.Float32() - 1
	}
	return values
}

// Tensor is an entry of a safetensors file. Values is a slice of fixed-size numbers.
type Tensor struct {
	Name, Type string
	Shape      []int
	Values     any
}

// Safetensors returns a file of the tensors.
func Safetensors(tensors ...Tensor) []byte {
	type entry struct {
		Type    string `json:"dtype"`
		Shape   []int  `json:"shape"`
		Offsets [2]int `json:"data_offsets"`
	}
	entries := map[string]entry{}
	var values []byte
	for _, t := range tensors {
		start := len(values)
		values = must(binary.Append(values, binary.LittleEndian, t.Values))
		entries[t.Name] = entry{t.Type, t.Shape, [2]int{start, len(values)}}
	}
	header := must(json.Marshal(entries))
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), values...)
}

// WordPiece returns a tokenizer.json like uncased BERT's. Its ids are 0 for
// [UNK], which is an added token, and then the tokens in order.
func WordPiece(tokens ...string) string {
	ids := map[string]int{"[UNK]": 0}
	for i, token := range tokens {
		ids[token] = i + 1
	}
	return `{"added_tokens": [{"id": 0, "content": "[UNK]", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": true}],
		"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
			"vocab": ` + string(must(json.Marshal(ids))) + `}}`
}

// Model2Vec returns the files of a model that normalises, with [Values] for its vectors.
func Model2Vec(dim int, tokens ...string) map[string]string {
	rows := len(tokens) + 1
	return map[string]string{
		"config.json":       `{"normalize": true}`,
		"tokenizer.json":    WordPiece(tokens...),
		"model.safetensors": string(Safetensors(Tensor{"embeddings", "F32", []int{rows, dim}, Values(rows * dim)})),
	}
}

// Write writes files, by their names within dir, and returns dir.
func Write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// FastText is a skip-gram model with n-grams of 3 characters up to LongestNGram.
// Its input and then its output matrix hold [Values], and word i of n has the count n-i.
type FastText struct {
	Dim, Buckets, LongestNGram int32
	Words                      []string
}

// Bytes returns the model's .bin file, in format 12.
func (m FastText) Bytes() []byte {
	var file []byte
	add := func(values ...any) {
		for _, value := range values {
			file = must(binary.Append(file, binary.LittleEndian, value))
		}
	}
	words := int32(len(m.Words))
	add([]int32{793712314, 12, m.Dim, 5, 5, 1, 5, 1, 2, 2, m.Buckets, 3, m.LongestNGram, 100}, 1e-4)
	add([]int32{words, words, 0}, []int64{1000, -1})
	for i, word := range m.Words {
		add([]byte(word+"\x00"), int64(len(m.Words)-i), false)
	}
	inputs := (words + m.Buckets) * m.Dim
	values := Values(int(inputs + words*m.Dim))
	add(false, int64(words+m.Buckets), int64(m.Dim), values[:inputs])
	add(false, int64(words), int64(m.Dim), values[inputs:])
	return file
}
