// Package model2vec reads the static embedding models that Model2Vec and
// sentence-transformers save: a folder with a tokeniser, and a vector for each
// of its tokens.
package model2vec

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sentbench/datasets/subword"
	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
	"sentbench/wordvec"
)

// MaxValues limits a model's tokens times its dimensions. The largest published ones have an eighth of it.
const MaxValues = 1 << 30

const (
	// TensorsFile is the name of the file that holds the vectors.
	TensorsFile   = "model.safetensors"
	tokeniserFile = "tokenizer.json"
	modulesFile   = "modules.json"
	moduleFolder  = "0_StaticEmbedding"

	maxConfigBytes = 16 << 20
)

// configFiles are Model2Vec's and sentence-transformers'. The first that says whether to normalise counts.
var configFiles = []string{"config.json", "config_sentence_transformers.json"}

// Model is a model whose vectors are still on disk.
type Model struct {
	Dim       int
	Tokeniser *subword.Tokeniser
	// Normalise says that the model's library scales a text's vector to unit length.
	Normalise bool

	TokeniserFile string
	Files         []string // every file that is read

	tensorsFile string
	tensors     tensors
}

// Open checks a model's folder, and reads all but its vectors.
func Open(ctx context.Context, dir string) (*Model, error) {
	inner := dir
	if exists(filepath.Join(dir, moduleFolder, TensorsFile)) {
		inner = filepath.Join(dir, moduleFolder)
	}
	m := &Model{tensorsFile: filepath.Join(inner, TensorsFile), TokeniserFile: filepath.Join(inner, tokeniserFile)}
	m.Files = []string{m.tensorsFile, m.TokeniserFile}
	for _, file := range m.Files {
		if !exists(file) {
			return nil, inputerr.At(dir, 0, "a folder of vectors must be a Model2Vec or sentence-transformers static model, and this one has no %s", filepath.Base(file))
		}
	}
	err := m.withTensors(func(file io.ReaderAt, size int64) (err error) {
		m.tensors, err = findTensors(file, size)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := m.readConfig(ctx, dir); err != nil {
		return nil, err
	}
	if m.Tokeniser, err = subword.Read(ctx, m.TokeniserFile); err != nil {
		return nil, err
	}
	if err := m.tensors.check(m.Tokeniser.Len()); err != nil {
		return nil, &inputerr.Error{File: m.tensorsFile, Err: err}
	}
	m.Dim = m.tensors.dim()
	return m, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// withTensors opens the file of tensors for use, and names it in any error.
func (m *Model) withTensors(use func(file io.ReaderAt, size int64) error) error {
	file, err := os.Open(m.tensorsFile)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := use(file, info.Size()); err != nil {
		return &inputerr.Error{File: m.tensorsFile, Err: err}
	}
	return nil
}

// readConfig sets Normalise: from a config file, or else from sentence-transformers' list of modules.
func (m *Model) readConfig(ctx context.Context, dir string) error {
	var modules []struct{ Type string }
	if err := readJSON(ctx, m, filepath.Join(dir, modulesFile), &modules); err != nil {
		return err
	}
	for _, module := range modules {
		switch name := module.Type[strings.LastIndex(module.Type, ".")+1:]; name {
		case "Normalize":
			m.Normalise = true
		case "StaticEmbedding":
		default:
			return inputerr.At(filepath.Join(dir, modulesFile), 0, "the module %.40q is not supported; %s", name, precomputeAdvice)
		}
	}
	var normalise *bool
	found := false
	for _, name := range configFiles {
		var config struct{ Normalize *bool }
		if err := readJSON(ctx, m, filepath.Join(dir, name), &config); err != nil {
			return err
		}
		normalise = cmp.Or(normalise, config.Normalize)
		found = found || exists(filepath.Join(dir, name))
	}
	if !found {
		return inputerr.At(dir, 0, "the model has no %s, to say whether its vectors are normalised", strings.Join(configFiles, " or "))
	}
	if normalise != nil {
		m.Normalise = *normalise
	}
	return nil
}

const precomputeAdvice = "embed the texts with the model's own library, and give the result as precomputed vectors"

// readJSON reads one of a model's files, if it exists.
func readJSON[T any](ctx context.Context, m *Model, path string, value *T) error {
	if !exists(path) {
		return nil
	}
	m.Files = append(m.Files, path)
	file, err := unpack.Open(unpack.WithLimit(ctx, maxConfigBytes), path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.NewDecoder(unpack.Text(file)).Decode(value); err != nil {
		return &inputerr.Error{File: path, Err: fmt.Errorf("the JSON is damaged or cut short: %w", err)}
	}
	return nil
}

// Vectors returns a row for each id of the tokeniser.
func (m *Model) Vectors(ctx context.Context) (vectors *wordvec.Matrix, err error) {
	err = m.withTensors(func(file io.ReaderAt, _ int64) (err error) {
		vectors, err = m.tensors.vectors(ctx, file, m.Tokeniser.Len())
		return err
	})
	return vectors, err
}
