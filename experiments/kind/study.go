package kind

import (
	"cmp"
	"maps"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/experiments/steps"
	"sentbench/experiments/steps/train"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/internal/kernel"
	"sentbench/sentvec"
)

// Study is the part of a study that falls to one kind, with every name resolved
// and every setting checked.
type Study struct {
	Protocol string          // "" for our own, or records.MTEB or records.SentEval
	Settings settings.Values // of the kind's schema
	Tasks    []*Task         // only those of the kind
	Sources  []*Source
	// Methods is empty unless the kind takes them. It lists those on each source
	// in turn, and then the lexical ones, whose source is not among Sources.
	Methods []*Method
	Tests   []Test

	// NewMethod prepares a method of the kind's own choosing on a source.
	NewMethod func(source *Source, m *sentvec.Method) (*Method, error)

	// A kind may add to these.
	Metrics []records.Metric // at first, those that the kind declares
	Pools   []records.Task   // tasks that score several of the others as one
	Notes   []string         // for the user, about the run
	Unused  []string         // settings that the protocol overrules, which the report then leaves out
}

// Each plans a step for each task, method and seed, with a cell for each of the
// method's variants. verb says what the jobs do.
func (s *Study) Each(verb string, newJob func(steps.Encoding, steps.Input, *Task) step.Job) []Scoring {
	var scorings []Scoring
	for _, t := range s.Tasks {
		for _, m := range s.Methods {
			for _, seed := range m.Source.Seeds {
				scoring := m.Step(verb, newJob(m.Encoding(seed), m.Source.Inputs[t], t), t)
				scoring.Label = t.Name + " by " + scoring.Label
				scorings = append(scorings, Scoring{Step: scoring, Cells: m.Cells(t.Name, seed)})
			}
		}
	}
	return scorings
}

// Test asks whether the method called A scores higher than the one called B.
type Test struct{ A, B string }

// Task is one leaf task. Its Item has the name that results show, and its sizes after any cap.
type Task struct {
	datasets.Item
	Own bool // it is a user's, and not built in
}

// Source is word vectors, or precomputed sentence vectors. Until the steps have
// run, its Words are an estimate and its Facts are empty.
type Source struct {
	records.Source
	Seeds []int // of the cells that it fills
	Facts train.Facts

	Vectors    *step.Step         // those of the first seed; nil for precomputed vectors and for lexical methods
	WholeWords *step.Step         // nil unless the source is a model whose tokens are not words
	Retrained  map[int]*step.Step // the vectors of each later seed, if each seed trains its own
	Inputs     map[*Task]steps.Input
}

// WordVectorsFor is VectorsFor for a kind that takes whole words.
func (s *Source) WordVectorsFor(seed int) *step.Step { return cmp.Or(s.WholeWords, s.VectorsFor(seed)) }

// VectorsFor returns the step that makes the vectors of one of the source's seeds.
func (s *Source) VectorsFor(seed int) *step.Step { return cmp.Or(s.Retrained[seed], s.Vectors) }

// TrainingSeeds lists the seeds whose vectors differ.
func (s *Source) TrainingSeeds() []int { return s.Seeds[:max(1, s.Replicates)] }

// Bytes estimates the size of so many of the source's vectors.
func (s *Source) Bytes(rows int) int64 { return 4 * int64(rows) * int64(kernel.StrideFor(s.Dim)) }

// Memory estimates what a step takes by looking up the words of so many tokens.
func (s *Source) Memory(tokens int64) int64 {
	const indexBytes = 64
	return 2*s.Bytes(min(s.Words, train.DistinctWords(tokens))) + indexBytes*int64(s.Words)
}

// Method is a method on a source, in variants that one step encodes together
// because they share most of their work.
type Method struct {
	Name     string // as results show it, which a study may choose
	Source   *Source
	Variants []*sentvec.Method // none for precomputed vectors as they are
	// Select names the setting that is to be chosen on training texts, or is "".
	// The variants then differ only in that setting, which rises.
	Select string

	Frequencies *step.Step // nil unless it needs a list
}

// Encoding returns the method as a job holds it.
func (m *Method) Encoding(seed int) steps.Encoding {
	e := steps.Encoding{Method: m.Name, Vectors: m.Source.VectorsFor(seed), Frequencies: m.Frequencies}
	for _, variant := range m.Variants {
		e.Method = variant.Name()
		e.Variants = append(e.Variants, variant.Values())
		if variant.Seeded() {
			e.Seed = seed
		}
	}
	return e
}

// Cells returns a cell for each variant, or one for precomputed vectors.
func (m *Method) Cells(task string, seed int) []records.Cell {
	cells := make([]records.Cell, max(1, len(m.Variants)))
	for i := range cells {
		cells[i] = records.Cell{Source: m.Source.Label, Method: m.Name, Task: task, Seed: seed}
		if m.Variants != nil {
			cells[i].Params = m.Variants[i].Params()
		}
	}
	return cells
}

// SharedParams returns the params in which the variants agree.
func (m *Method) SharedParams() records.Params {
	cells := m.Cells("", 0)
	shared := records.ParseParams(cells[0].Params)
	for _, cell := range cells[1:] {
		params := records.ParseParams(cell.Params)
		maps.DeleteFunc(shared, func(key, value string) bool { return params[key] != value })
	}
	return shared
}

// Step returns a step for a job that encodes tasks, with the cost of doing so
// once. verb says what the job does, such as "classify".
func (m *Method) Step(verb string, job step.Job, tasks ...*Task) *step.Step {
	const bagBytes = 10 // a token's id, and its share of a bag
	const scoreBytes = 16
	source, variants := m.Source, max(1, len(m.Variants))
	s := &step.Step{Job: job, Kind: verb, Label: records.Labelled(m.Name, m.SharedParams().String()) + " of " + source.Label}
	if source.Origin == records.Lexical {
		s.Label = m.Name
	}
	matrices := int64(1 + min(variants, steps.VariantsAtOnce))
	for _, t := range tasks {
		s.Memory = max(s.Memory, source.Memory(t.Tokens)+bagBytes*t.Tokens+matrices*source.Bytes(t.Texts))
		if source.Origin == records.Lexical {
			s.Memory = max(s.Memory, 3*bagBytes*t.Tokens) // the bags, the rows, and a copy of those
		}
		s.Disk += scoreBytes * int64(variants*t.Texts)
		for _, variant := range m.Variants {
			s.Seconds += variant.Seconds(t.Texts, t.Tokens, source.Dim)
		}
	}
	return s
}
