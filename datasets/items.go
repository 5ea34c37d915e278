package datasets

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
)

// Item describes a built-in task, corpus, set of vectors or frequency list.
type Item struct {
	Name      string
	Kind      Kind
	Summary   string
	Credit    string
	Terms     string // "" where the makers state none
	Generated bool   // part of the demo language, so no evidence about a paper

	Tokeniser string // the kind that suits a corpus or a set of vectors
	MaxTokens int64  // if not 0, the corpus is only this much of the start of its file

	Unsplit bool // labelled texts with no test set, which nested cross-validation scores
	// OurSplit says that the data comes with no split, and that SentEval cross-validates it.
	OurSplit bool
	MTEB     string // MTEB's name for the same texts, if it has them as one task

	// Sizes for estimates, 0 where they do not apply. Tokens and Words are approximate.
	Texts   int // a pair is two texts, and an analogy one
	Classes int
	Tokens  int64
	Words   int // distinct words of a corpus, or rows of a vector file
	Dim     int
	// Slowness is how many times longer than plain text a corpus takes to read.
	Slowness float64

	// Digest identifies the content, and only [Store.Describe] fills it. It stays
	// empty for an item that changes upstream (the Wikipedia dump): fetch that
	// one, and take the digest of the file.
	Digest string
}

// entry is an item with the way to get it.
type entry struct {
	Item
	// files are paths in catalogue.yaml. A task or a frequency list needs them
	// all; a corpus or a set of vectors needs any one, unless it has texts.
	files []string
	// members names, for a zip file among files, the member that is wanted.
	members map[string]string
	// bytesPerToken gives the size of a download that changes upstream.
	bytesPerToken int64

	task        func(ctx context.Context, s Store, o Options) (*Task, error)
	texts       func(ctx context.Context, s Store) ([]string, error) // a corpus that is made here
	frequencies func(ctx context.Context, s Store) (Frequencies, error)
}

// entries is the registry. A new item is a function in a file of its own, and a name here.
func entries() []entry {
	return slices.Concat(newsgroups(), imdb(), sentenceTasks(), stsTasks(), wordTasks(), mrpc(), nfcorpus(),
		frequencyLists(), corpora(), vectorSets(), demoItems())
}

// Suite is a name for several tasks.
type Suite struct {
	Name    string
	Members []string // tasks, groups or other suites
}

// Suites lists the named suites. A group such as "sts12" needs no listing: it
// stands for the tasks whose names it begins.
func Suites() []Suite {
	return []Suite{
		{"sts", []string{"sts12", "sts13", "sts14", "sts15"}},
		{"sts-all", []string{"sts", "sts16", "stsbenchmark", "sick"}},
		{"senteval", []string{"mr", "cr", "subj", "mpqa", "sst2", "trec"}},
		{"mteb", []string{"sts", "sts16", "stsbenchmark", "sick-r", "banking77", "imdb", "nfcorpus"}},
		{"words", []string{"wordsim353", "men", "simlex999", "rarewords", "analogy"}},
		{"analogy", []string{"analogy-google", "analogy-msr"}},
	}
}

// Items lists everything that is built in.
func Items() []Item {
	var items []Item
	for _, e := range entries() {
		items = append(items, e.Item)
	}
	return items
}

// Names lists the items of the given kinds.
func Names(kinds ...Kind) []string {
	var names []string
	for _, e := range entries() {
		if slices.Contains(kinds, e.Kind) {
			names = append(names, e.Name)
		}
	}
	return names
}

// Lookup finds one item by its full name. If kinds are given, it must be of one of them.
func Lookup(name string, kinds ...Kind) (Item, error) {
	e, err := find(name, kinds...)
	return e.Item, err
}

func taskKinds() []Kind {
	var kinds []Kind
	for _, e := range entries() {
		if e.Kind.IsTask() && !slices.Contains(kinds, e.Kind) {
			kinds = append(kinds, e.Kind)
		}
	}
	return kinds
}

func find(name string, kinds ...Kind) (entry, error) {
	var valid []string
	for _, e := range entries() {
		if len(kinds) > 0 && !slices.Contains(kinds, e.Kind) {
			continue
		}
		if e.Name == name {
			return e, nil
		}
		valid = append(valid, e.Name)
	}
	wanted := describeKinds(kinds)
	if leaves := leavesOf(name); len(leaves) > 1 && wanted == "task" {
		return entry{}, fmt.Errorf("%s is %d tasks; name one, such as %s", name, len(leaves), leaves[0])
	}
	return entry{}, inputerr.Unknown(wanted, name, valid)
}

// Group returns the group of a task, "sts12" for "sts12/MSRpar", or "" if it has none.
func Group(task string) string {
	if group, _, ok := strings.Cut(task, "/"); ok {
		return group
	}
	return ""
}

// IsBuiltIn reports whether name is a task, a group or a suite.
func IsBuiltIn(name string) bool { return len(leavesOf(name)) > 0 }

// Expand turns suites and groups into the names of their tasks, in order and
// without repeats. It reads no data.
func Expand(names []string) ([]string, error) {
	var tasks []string
	for _, name := range names {
		leaves := leavesOf(name)
		if len(leaves) == 0 {
			return nil, inputerr.Unknown("task", name, TaskNames())
		}
		for _, leaf := range leaves {
			if !slices.Contains(tasks, leaf) {
				tasks = append(tasks, leaf)
			}
		}
	}
	return tasks, nil
}

// TaskNames lists every name that [Expand] accepts.
func TaskNames() []string {
	var names []string
	for _, task := range Names(taskKinds()...) {
		if group := Group(task); group != "" && !slices.Contains(names, group) {
			names = append(names, group)
		}
		names = append(names, task)
	}
	for _, suite := range Suites() {
		names = append(names, suite.Name)
	}
	return names
}

func leavesOf(name string) []string {
	var leaves []string
	for _, suite := range Suites() {
		if suite.Name == name {
			for _, member := range suite.Members {
				leaves = append(leaves, leavesOf(member)...)
			}
			return leaves
		}
	}
	for _, task := range Names(taskKinds()...) {
		if task == name || strings.HasPrefix(task, name+"/") {
			leaves = append(leaves, task)
		}
	}
	return leaves
}
