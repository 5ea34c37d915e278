package sentvec

import (
	"context"
	"maps"
	"math/rand/v2"
	"path"
	"runtime"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/internal/moments"
	"sentbench/internal/rng"
	"sentbench/wordvec"
)

// Encoder is a fitted encoder.
type Encoder interface {
	// Encode returns a row for each text. It may be called from several
	// goroutines at once.
	Encode(ctx context.Context, texts *Bags) (*Matrix, error)
}

// EncoderFunc makes an Encoder of a function.
type EncoderFunc func(ctx context.Context, texts *Bags) (*Matrix, error)

// Encode calls f.
func (f EncoderFunc) Encode(ctx context.Context, texts *Bags) (*Matrix, error) { return f(ctx, texts) }

// sweeper is an Encoder whose fitted state serves every λ.
type sweeper struct {
	lambda float64 // the one that Encode uses
	sweep  func(ctx context.Context, texts *Bags, lambdas []float64) ([]*Matrix, error)
}

func (s sweeper) Encode(ctx context.Context, texts *Bags) (*Matrix, error) {
	vectors, err := s.sweep(ctx, texts, []float64{s.lambda})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// Source is what encoders start from.
type Source struct {
	Vectors *wordvec.Vectors
	Seed    int
	// Frequencies finds a list by the name in the setting "frequencies", and
	// returns each lower-cased word's share of its corpus. It may be nil if no
	// method needs one.
	Frequencies func(ctx context.Context, name string) (map[string]float64, error)
}

// Job is a source with a method's settings.
type Job struct {
	Source
	Values
}

// Random returns random numbers that depend only on the seed and the arguments.
// An encoder that draws a stream for each word or text, such as Random(word),
// gives the same vectors on any number of cores. It must declare itself Seeded.
func (job Job) Random(purpose string, position ...int) *rand.Rand {
	return rng.New(job.Seed, purpose, position...)
}

// Description places a model in the transfer paper's Table 1.
type Description struct{ Input, Output, Hypothesis, Loss string }

// Needs lists what a method asks of its source, besides input vectors.
type Needs struct {
	Output      bool   // output vectors
	Moments     bool   // the mean and covariance of the whole vocabulary
	Frequencies string // the name of a list for Source.Frequencies to find, or ""
}

// Info is what an encoder or a post-processing step says of itself.
type Info struct {
	Name    string
	Summary string
	Description
	Settings settings.Schema
	Seeded   bool // its vectors depend on Source.Seed

	// Needs may be nil for an encoder that reads only input vectors.
	Needs func(Values) Needs
	// Check, which may be nil, refuses settings that conflict with each other or
	// with vectors of dim dimensions. dim is 0 while it is not known.
	Check func(v Values, dim int) error
	// CheckTexts, if set, refuses to be fitted on so few texts, before any are read.
	CheckTexts func(v Values, texts int) error
	// Work estimates the rows that are read for a text of so many distinct
	// words. If it is nil, each word is read once.
	Work func(v Values, words float64) float64

	File string // its source file; set by Register

	sweeps bool // it builds a sweeper
}

// Definition is an encoder whose fitted state has the type S. The state is
// saved with encoding/gob, and must name words by their text, since their rows
// may differ when it is loaded.
type Definition[S any] struct {
	Info
	// Fit learns the state from training texts. It is nil if there is nothing
	// to learn; S is then NoState.
	Fit func(ctx context.Context, job Job, train *Training) (S, error)
	// Build makes an encoder of a state that was just fitted or loaded.
	Build func(job Job, state S) (Encoder, error)
}

// NoState is the state of an encoder that learns nothing.
type NoState struct{}

// entry is a Definition with its type parameter hidden: a state is a *S.
type entry struct {
	Info
	newState func() any
	fit      func(ctx context.Context, job Job, train *Training, state any) error
	build    func(job Job, state any) (Encoder, error)

	weighting *weighting // in place of those three, for a lexical method
}

// postProcessor is a step that may follow any encoder. It is fitted on the
// vectors of the training texts.
type postProcessor struct {
	Info
	fit func(ctx context.Context, v Values, train *moments.Sums) (*projection, error)
}

var (
	encoders       = map[string]*entry{}
	postProcessors = map[string]*postProcessor{}
)

// Register adds an encoder to every command and study. Call it from an init
// function in a file of the encoder's own, whose declarations no other file uses.
// Editing that file then recomputes only this encoder's scores.
func Register[S any](d Definition[S]) {
	if _, taken := encoders[d.Name]; taken || d.Name == "" || strings.ContainsAny(d.Name, "+()") || d.Build == nil {
		panic("sentvec: an encoder needs Build, and a name of its own without '+' or brackets: " + d.Name)
	}
	d.File = registeringFile()
	e := &entry{
		Info:     d.Info,
		newState: func() any { return new(S) },
		build:    func(job Job, state any) (Encoder, error) { return d.Build(job, *state.(*S)) },
	}
	if d.Fit != nil {
		e.fit = func(ctx context.Context, job Job, train *Training, state any) (err error) {
			*state.(*S), err = d.Fit(ctx, job, train)
			return err
		}
	}
	encoders[d.Name] = e
}

func registerPostProcessor(p postProcessor) {
	p.File = registeringFile()
	postProcessors[p.Name] = &p
}

// registeringFile returns the file that called this function's caller, relative
// to the module's root if it lies there.
func registeringFile() string {
	_, here, _, _ := runtime.Caller(0)
	_, file, _, _ := runtime.Caller(2)
	return strings.TrimPrefix(file, path.Dir(path.Dir(here))+"/")
}

// Encoders describes every encoder of word vectors, in order of name.
func Encoders() []Info {
	var list []Info
	for _, name := range slices.Sorted(maps.Keys(encoders)) {
		if encoders[name].weighting == nil {
			list = append(list, encoders[name].Info)
		}
	}
	return list
}

// PostProcessors describes every step that may follow a "+", in order of name.
func PostProcessors() []Info {
	var list []Info
	for _, name := range slices.Sorted(maps.Keys(postProcessors)) {
		list = append(list, postProcessors[name].Info)
	}
	return list
}
