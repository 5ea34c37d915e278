package experiments

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/harness/study"
)

// bytesPerToken suits English, for estimates.
const bytesPerToken = 6

// task is one leaf task of a study.
type task struct {
	kind.Task
	scorer *kind.Kind
	notes  []string
	origin records.TaskOrigin
	tables []*table.Table // that a user's task was read from

	job       steps.ReadTask
	allTokens int64 // before any cap
	downloads map[string]int64
	steps     map[splitting]*step.Step
}

var taskSchema = settings.Schema{
	{Key: "max_texts", Kind: settings.Whole, Default: "0"},
	{Key: "strip", Kind: settings.Bool, Default: "false"},
}

var (
	builtInTaskKeys = []string{"task", "name", "max_texts", "strip"}
	ownTaskKeys     = append([]string{"task", "name", "max_texts"}, slices.Sorted(maps.Keys(columnsByKey(&datasets.Columns{})))...)
)

// columnsByKey gives the fields of c by the keys that set them in a study.
func columnsByKey(c *datasets.Columns) map[string]*string {
	return map[string]*string{
		"text": &c.Text, "label": &c.Label, "split": &c.Split, "sentence1": &c.Sentence1, "sentence2": &c.Sentence2, "score": &c.Score,
		"question": &c.Question, "answer": &c.Answer, "test": &c.TestFile, "encoding": &c.Encoding,
		"sheet": &c.Sheet, "test_sheet": &c.TestSheet,
	}
}

func (p *planner) taskKeys(e study.Entry) ([]string, error) {
	name, ok := e.Get("task")
	if !ok {
		return nil, e.Lacks("task")
	}
	ref, err := p.resolve(name, datasets.Labelled) // any kind of task stands for them all
	if ref.BuiltIn {
		return builtInTaskKeys, err
	}
	return ownTaskKeys, err
}

func (p *planner) readTasks(ctx context.Context) error {
	entries, err := p.study.Entries(study.Section{Name: "tasks", Head: "task", Keys: p.taskKeys})
	if err != nil {
		return err
	}
	for _, e := range entries {
		values, err := e.Resolve(taskSchema)
		if err != nil {
			return err
		}
		options := datasets.Options{Strip: values.Bool("strip"), MaxTexts: values.Int("max_texts")}
		if datasets.IsBuiltIn(e.Text("task")) {
			err = p.readBuiltInTasks(ctx, e, options)
		} else {
			err = p.readOwnTask(e, options.MaxTexts)
		}
		if err != nil {
			return e.Locate(err)
		}
	}
	return nil
}

func (p *planner) readBuiltInTasks(ctx context.Context, e study.Entry, options datasets.Options) error {
	leaves, err := datasets.Expand([]string{e.Text("task")})
	if err != nil {
		return err
	}
	for _, leaf := range leaves {
		d, err := p.builtInData(ctx, leaf, taskData)
		if err != nil {
			return err
		}
		t := &task{Task: kind.Task{Item: d.Item}, allTokens: d.Tokens, downloads: d.downloads}
		t.job = steps.ReadTask{Data: d.input, Options: datasets.Options{Strip: options.Strip}}
		// A cap that cuts nothing is left out of the key.
		if most := options.MaxTexts; d.Classes > 0 && most > 0 && most < d.Texts {
			t.job.Options.MaxTexts = most
			t.Texts = most
			t.MTEB = "" // a part of the task may not pass for MTEB's
			t.Tokens = d.Tokens * int64(most) / int64(d.Texts)
		}
		t.origin = origin(leaf, d.Digest, t.job.Options, nil)
		if err := p.addTask(t, e); err != nil {
			return err
		}
	}
	return nil
}

// readOwnTask reads a user's file now, since only its content tells its shape.
func (p *planner) readOwnTask(e study.Entry, maxTexts int) error {
	var columns datasets.Columns
	for key, field := range columnsByKey(&columns) {
		*field = e.Text(key)
	}
	if test, ok := e.Get("test"); ok {
		ref, err := p.resolve(test)
		if err != nil {
			return err
		}
		columns.TestFile = ref.Path
	}
	file, _ := e.Get("task")
	own, err := kind.ReadTask(file.Path(), columns)
	if err != nil {
		return err
	}
	notes := slices.Concat(own.MergeNotes(), own.Notes)
	if own, err = own.Capped(maxTexts); err != nil {
		return err
	}
	item := datasets.Item{
		Name: own.Name, Kind: own.Kind, Digest: own.Digest(), Texts: len(own.Texts) + len(own.Questions),
		Classes: len(own.Classes), Unsplit: own.Split == nil,
	}
	for _, text := range own.Texts {
		item.Tokens += int64(1 + len(text)/bytesPerToken)
	}
	p.list(item, taskData)
	tables := own.Tables
	own.Name, own.Merged, own.Notes, own.Tables = "", nil, nil, nil // none of them bears on a score
	t := &task{Task: kind.Task{Item: item, Own: true}, notes: notes, tables: tables, job: steps.ReadTask{Own: own, OwnDigest: item.Digest}, allTokens: item.Tokens}
	t.origin = origin(file.Path(), item.Digest, datasets.Options{MaxTexts: maxTexts}, &columns)
	return p.addTask(t, e)
}

// addTask gives a task to the kind that takes its shape, unless the study has listed it already.
func (p *planner) addTask(t *task, e study.Entry) error {
	taker := slices.IndexFunc(p.evaluations, func(ev *evaluation) bool { return slices.Contains(ev.kind.Shapes, t.Kind) })
	if taker < 0 {
		return fmt.Errorf("%s holds %s, which the %s experiment does not take", t.Name, t.Kind, p.study.Experiment)
	}
	name, swept := nameOf(e, t.Name, "task")
	t.Name = labelOf(e, name, swept)
	if i := slices.IndexFunc(p.tasks, func(other *task) bool { return other.Name == t.Name }); i >= 0 {
		if !reflect.DeepEqual(p.tasks[i].job, t.job) {
			return fmt.Errorf("two different tasks are called %q; give each its own name", t.Name)
		}
		return nil
	}
	ev := p.evaluations[taker]
	t.scorer = ev.kind
	t.steps = map[splitting]*step.Step{}
	ev.Tasks = append(ev.Tasks, &t.Task)
	p.tasks = append(p.tasks, t)
	return nil
}

// splitting identifies a way to tokenise a task.
type splitting struct {
	tokenise.Tokeniser
	digest string // of a model's own tokeniser
}

// taskStep returns the step that reads a task. The zero tokeniser leaves its texts whole.
func (p *planner) taskStep(t *task, tokeniser tokenise.Tokeniser) *step.Step {
	return p.taskStepFor(t, &source{tokeniser: tokeniser})
}

// taskStepFor is taskStep with a source's tokeniser, which may be its own.
func (p *planner) taskStepFor(t *task, s *source) *step.Step {
	job := t.job
	var way splitting
	if !t.scorer.WholeWords && s.tokeniser != (tokenise.Tokeniser{}) {
		way = splitting{s.tokeniser, s.tokeniserFile.Digest}
		job.Tokeniser = &way.Tokeniser
		job.TokeniserFile = s.tokeniserFile
	}
	if t.steps[way] == nil {
		t.steps[way] = p.reads(&step.Step{
			Job: job, Kind: "task", Label: t.Name, Downloads: t.downloads,
			Memory: 24*t.allTokens + 20*job.TokeniserFile.Bytes, Disk: 5 * t.Tokens, Seconds: 0.005 + 2e-7*float64(t.allTokens),
		})
	}
	return t.steps[way]
}
