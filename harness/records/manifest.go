package records

import "sentbench/configs/settings"

// Manifest says how a run's records came about. Reports draw from it and from
// the records alone.
type Manifest struct {
	Format  int      `json:"format"`  // set by Write
	Version string   `json:"version"` // of the program
	Command []string `json:"command"` // repeats the run: the program's name, then its arguments, unquoted
	Profile Profile  `json:"profile"`
	Machine Machine  `json:"machine"`

	Studies []Study   `json:"studies"`
	Data    []Dataset `json:"data"`
	Models  []Model   `json:"models,omitempty"`
	// Papers holds those that the run was given, so that its report can be drawn again.
	Papers []PaperFile `json:"papers,omitempty"`

	Seconds float64  `json:"seconds"` // wall time of the whole run
	Timings []Timing `json:"timings,omitempty"`

	ResultsDigest string `json:"results_digest"` // set by Write
	ItemsDigest   string `json:"items_digest"`   // set by Write
}

// PaperFile is the text of a paper file.
type PaperFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Profile says on what data, and at what size, the studies ran.
type Profile struct {
	Name        string `json:"name"` // "" for a run without one
	Description string `json:"description,omitempty"`
	Corpus      string `json:"corpus,omitempty"` // the main training corpus
	Generated   bool   `json:"generated"`        // the data is generated, and no evidence about a paper
	Verdicts    bool   `json:"verdicts"`         // the run is fit to judge a paper's claims
}

// Machine is what the run computed on.
type Machine struct {
	Platform string `json:"platform"` // such as "linux/amd64"
	Kernel   string `json:"kernel"`   // the CPU path, such as "avx2"
	Jobs     int    `json:"jobs"`
}

// Study describes the rows whose study column is Name.
type Study struct {
	Name        string    `json:"name"`
	Experiment  string    `json:"experiment"` // as the study names it: a kind of evaluation, or "eval" for several
	Description string    `json:"description,omitempty"`
	Protocol    string    `json:"protocol,omitempty"` // whose rules the scores follow, if not our own
	Config      string    `json:"config"`             // YAML, with the profile and overrides applied
	Sources     []Source  `json:"sources"`            // in the study's order
	Methods     []string  `json:"methods,omitempty"`  // names, in the study's order
	Tasks       []string  `json:"tasks,omitempty"`    // leaf tasks, in the study's order
	Ours        []Setting `json:"ours,omitempty"`     // settings that the paper leaves open

	// Own says that the study is a user's. The built-in papers do not speak of it, whatever its name.
	Own bool `json:"own,omitempty"`
	// Defaults gives each method's default settings, some of which the params column leaves out.
	Defaults map[string]settings.Values `json:"defaults,omitempty"`
	// Named gives the method, such as "sif+pcr", behind each name that the study gave to one.
	Named map[string]string `json:"named,omitempty"`

	Evaluations []Evaluation `json:"evaluations"`
}

// The protocols of other benchmarks that a study may follow.
const (
	MTEB     = "mteb"
	SentEval = "senteval"
)

// Origin is where a source's vectors come from.
type Origin string

// The origins of a source.
const (
	Trained     Origin = "trained"
	Loaded      Origin = "loaded"
	Precomputed Origin = "precomputed"
	Lexical     Origin = "lexical" // there are no vectors: the methods weigh the texts' own words
)

// Source describes the rows of a study whose source column is Label.
type Source struct {
	Label     string `json:"label"`
	Name      string `json:"name"` // the label without its swept settings
	Origin    Origin `json:"origin"`
	Model     string `json:"model,omitempty"`
	Corpus    string `json:"corpus,omitempty"`
	Tokens    int64  `json:"tokens,omitempty"` // in the corpus; 0 if unknown
	Words     int    `json:"words,omitempty"`
	Dim       int    `json:"dim,omitempty"`
	Tokeniser string `json:"tokeniser,omitempty"`
	Repeats   int    `json:"repeats,omitempty"` // words that a loaded file lists more than once

	// Replicates is the number of models that were trained, one for each of the
	// study's seeds. It is 0 if the same vectors served every seed.
	Replicates int `json:"replicates,omitempty"`
	// Settings holds every setting that made the vectors, defaults included.
	Settings settings.Values `json:"settings,omitzero"`
	// Swept names the settings that the label shows.
	Swept []string `json:"swept,omitempty"`
}

// Setting is a value that the run used, with a note on what it means.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	Note  string `json:"note,omitempty"`
}

// Dataset is a corpus, task, word list or vector file that the run read.
type Dataset struct {
	Name   string `json:"name"`   // unique within its kind, and the same on every machine
	Kind   string `json:"kind"`   // corpus, task, frequencies or vectors
	Digest string `json:"digest"` // of the content, not of an archive that holds it
	Credit string `json:"credit,omitempty"`
	Terms  string `json:"terms,omitempty"`
}

// Model is what a word model or an encoder says of itself.
type Model struct {
	Name       string `json:"name"`
	Input      string `json:"input"`
	Output     string `json:"output"`
	Hypothesis string `json:"hypothesis"`
	Loss       string `json:"loss"`
}

// Timing is how long one step took when it was computed.
type Timing struct {
	Kind    string  `json:"kind"`
	Label   string  `json:"label"`
	Seconds float64 `json:"seconds"`
	Cached  bool    `json:"cached"` // by an earlier run
}

// Study returns the study of that name.
func (m *Manifest) Study(name string) (Study, bool) {
	for _, study := range m.Studies {
		if study.Name == name {
			return study, true
		}
	}
	return Study{}, false
}

// Source returns the source with that label.
func (s Study) Source(label string) (Source, bool) {
	for _, source := range s.Sources {
		if source.Label == label {
			return source, true
		}
	}
	return Source{}, false
}
