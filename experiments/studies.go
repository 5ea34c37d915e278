package experiments

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"sentbench/configs"
	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/study"
	"sentbench/internal/inputerr"
	"sentbench/sentvec"
	"sentbench/wordvec/models"
)

// DefaultStudies are those of the built-in papers, but for the slow transfer-extended.
func DefaultStudies() []string {
	return []string{"transfer", "bound", "sts", "matrices", "arguments", "words", "scale", "arora"}
}

// Studies lists the built-in studies.
func Studies() []string { return builtInNames("studies") }

// Profiles lists the built-in profiles.
func Profiles() []string { return builtInNames("profiles") }

func builtInNames(folder string) []string {
	files, _ := fs.Glob(configs.FS, folder+"/*.yaml") // the pattern is valid
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".yaml")
	}
	return files
}

// readConfig reads a built-in study or profile, or else a user's file.
func readConfig[T any](what, folder, name string, read func(r io.Reader, file string) (T, error)) (none T, err error) {
	names := builtInNames(folder)
	if slices.Contains(names, name) {
		file := folder + "/" + name + ".yaml"
		data, err := configs.FS.ReadFile(file)
		if err != nil {
			return none, err
		}
		return read(bytes.NewReader(data), "configs/"+file)
	}
	file := study.Value{Text: name}.Path()
	f, err := os.Open(file)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`):
		return none, inputerr.Unknown(what, name, names)
	case err != nil:
		return none, inputerr.At(file, 0, "%w", errors.Unwrap(err))
	}
	defer f.Close()
	return read(f, file)
}

// sampleCorpus is what the sample profile trains on. It has no download address.
const sampleCorpus = "wiki-50m"

// chooseProfile returns the name of the profile, and why if none was asked for.
func chooseProfile(o Options) (name, reason string, err error) {
	builtIn := 0
	for _, s := range o.Studies {
		if slices.Contains(Studies(), s) {
			builtIn++
		}
	}
	switch {
	case o.Profile != "" || builtIn == 0:
		return o.Profile, "", nil
	case builtIn < len(o.Studies):
		return "", "", errors.New("built-in studies need a profile, which would change your own too: give --profile, or run them apart")
	}
	holding, err := o.Store.Find(sampleCorpus)
	if holding.AtHand() {
		return "sample", "the default, as " + sampleCorpus + " is at hand", err
	}
	return "standard", "the default, as no mirror holds " + sampleCorpus, err
}

func readProfile(name string, overrides []string) (profile *study.Profile, err error) {
	profile = &study.Profile{}
	if name != "" {
		if profile, err = readConfig("profile", "profiles", name, study.ReadProfile); err != nil {
			return nil, err
		}
	}
	for _, assignment := range overrides {
		if err := profile.Set(assignment); err != nil {
			return nil, err
		}
	}
	return profile, nil
}

func readStudies(o Options, profile *study.Profile) ([]*study.Study, error) {
	var studies []*study.Study
	for i, name := range o.Studies {
		if slices.Contains(o.Studies[:i], name) {
			continue
		}
		s, err := readConfig("study", "studies", name, func(r io.Reader, file string) (*study.Study, error) { return study.Read(r, file, profile) })
		if err != nil {
			return nil, err
		}
		s.BuiltIn = slices.Contains(Studies(), name)
		studies = append(studies, s)
	}
	if o.Eval != nil {
		s, err := o.Eval.study(profile)
		if err != nil {
			return nil, err
		}
		studies = append(studies, s)
	}
	for i, s := range studies {
		if slices.ContainsFunc(studies[:i], func(other *study.Study) bool { return other.Name == s.Name }) {
			return nil, s.Locate(fmt.Errorf("two studies are called %q; give each its own name", s.Name))
		}
	}
	return studies, nil
}

// knownNames lists every key, and every name that may narrow an override.
func knownNames(planners []*planner) (keys, scopes []string) {
	keys = slices.Concat(trainedKeys, loadedKeys, precomputedKeys, builtInTaskKeys, ownTaskKeys, methodEntryKeys, models.AllSettings().Keys())
	scopes = slices.Concat(Studies(), models.Names(), datasets.TaskNames())
	for _, info := range slices.Concat(sentvec.Encoders(), sentvec.PostProcessors()) {
		scopes = append(scopes, info.Name, info.Name+"+pcr")
		for _, setting := range info.Settings {
			keys = append(keys, setting.Key)
		}
	}
	for _, k := range kind.All() {
		keys = append(keys, k.Settings.Keys()...)
	}
	for _, p := range planners {
		scopes = append(scopes, p.study.Name)
		scopes = append(scopes, p.methodNames()...)
		for _, s := range p.sources {
			scopes = append(scopes, s.Label)
		}
	}
	slices.Sort(keys)
	slices.Sort(scopes)
	return slices.Compact(keys), slices.Compact(scopes)
}
