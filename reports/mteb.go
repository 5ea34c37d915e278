package reports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path"

	"sentbench/harness/records"
	"sentbench/reports/results"
)

// MTEB keeps a file for each task in MODEL/REVISION. A model of ours is a method on a source.
const (
	mtebFolder   = "mteb"
	mtebRevision = "sentbench"
	// mtebVersion names the layout. MTEB's loader converts a file with no version, or an old one.
	mtebVersion = "2.0.0+sentbench"
)

// mtebResult is what MTEB calls a TaskResult.
type mtebResult struct {
	DatasetRevision string                      `json:"dataset_revision"`
	TaskName        string                      `json:"task_name"`
	Version         string                      `json:"mteb_version"`
	Scores          map[string][]map[string]any `json:"scores"`          // by split, then by subset
	Seconds         *float64                    `json:"evaluation_time"` // always null, as a report holds no times
}

// mtebFiles returns the scores of each study that follows MTEB's protocol, in MTEB's layout.
func (d *document) mtebFiles() []file {
	var files []file
	models := distinctNames{}
	for _, study := range d.Run.Studies {
		if study.Protocol != records.MTEB {
			continue
		}
		var mains []records.Metric
		for _, evaluation := range study.Evaluations {
			mains = append(mains, evaluation.With(records.Main)...)
		}
		for _, setup := range study.Setups(namesOf(mains)...) {
			folder := path.Join(mtebFolder, models.take(fileName(setup.Source)+"__"+fileName(setup.MethodLabel())), mtebRevision)
			meta := map[string]string{"name": setup.Source + "/" + setup.MethodLabel(), "revision": mtebRevision}
			files = append(files, jsonFile(path.Join(folder, "model_meta.json"), meta))
			tasks := distinctNames{}
			for _, evaluation := range study.Evaluations {
				for _, task := range evaluation.Tasks {
					if result, scored := mtebResultOf(study, evaluation, setup, task); scored {
						name := tasks.take(cmp.Or(task.MTEB, "sentbench-"+fileName(task.Name)))
						result.TaskName = name
						files = append(files, jsonFile(path.Join(folder, name+".json"), result))
					}
				}
			}
		}
	}
	return files
}

// mtebResultOf averages a setup's scores on a task over the seeds.
func mtebResultOf(study *results.Study, evaluation records.Evaluation, setup results.Setup, task records.Task) (result mtebResult, scored bool) {
	if !evaluation.Counts(task.Name) {
		return result, false
	}
	languages := []string{} // those of a user's task are unknown
	if task.MTEB != "" {
		languages = append(languages, "eng-Latn")
	}
	scores := map[string]any{"hf_subset": "default", "languages": languages}
	for _, metric := range evaluation.With(records.Main, records.Secondary) {
		value, recorded := study.Mean(setup, task.Name, metric.Name)
		if !recorded {
			continue
		}
		scores[cmp.Or(metric.MTEB, metric.Name)] = value
		if metric.Role == records.Main && !scored {
			scores["main_score"] = value
			scored = true
		}
	}
	// The data comes from its makers, and not from a revision on Hugging Face.
	return mtebResult{DatasetRevision: "unknown", Version: mtebVersion, Scores: map[string][]map[string]any{"test": {scores}}}, scored
}

func jsonFile[T any](path string, content T) file {
	return file{path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(content)
	}}
}

// distinctNames numbers a name that has been taken already.
type distinctNames map[string]bool

func (taken distinctNames) take(wanted string) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	taken[name] = true
	return name
}
