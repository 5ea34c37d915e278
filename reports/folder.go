package reports

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
)

// listName is the file in which a report lists what it drew: a path and the
// digest of its content on each line. The first release listed only the paths.
const listName = ".report-files"

// reportPath matches every path that a report can write or remove, whatever its list says.
var reportPath = regexp.MustCompile(`^(tables/[a-z0-9-]*\.(md|tex)|figures/[a-z0-9-]*\.(pdf|svg|png|tex)|` +
	mtebFolder + `/[a-z0-9_-]+/` + mtebRevision + `/[\w-]+\.json|verdicts\.md|index\.html)$`)

// folder is where a report goes, with what earlier reports drew there.
type folder struct {
	dir    string
	listed map[string][]string // digests by path; a path without any is ours whatever it holds
}

func openFolder(dir string) (folder, error) {
	f := folder{dir, map[string][]string{}}
	list, err := os.ReadFile(filepath.Join(dir, listName))
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	for line := range strings.Lines(string(list)) {
		if fields := strings.Fields(line); len(fields) > 0 && reportPath.MatchString(fields[0]) {
			f.listed[fields[0]] = append(f.listed[fields[0]], fields[1:]...)
		}
	}
	return f, err
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// foreign reports whether there is a file at name that no report wrote as it now is.
func (f folder) foreign(name string) bool {
	full := filepath.Join(f.dir, name)
	if _, err := os.Lstat(full); err != nil {
		return false
	}
	digests, listed := f.listed[name]
	content, err := os.ReadFile(full)
	return !listed || err != nil || digests != nil && !slices.Contains(digests, digest(content))
}

func (f folder) refusal(name string) error {
	if _, listed := f.listed[name]; listed {
		return inputerr.At(f.dir, 0, "its %s was changed after sentbench wrote it; move or delete it, or choose another folder", name)
	}
	return inputerr.At(f.dir, 0, "its %s is not from a sentbench run; move it, or choose another folder", name)
}

// CheckFolder refuses a folder in which a run with the planned studies and papers could
// replace a file that sentbench did not write. Call it before the work.
func CheckFolder(dir string, planned *records.Manifest) error {
	applying, err := papersOf(planned)
	if err != nil {
		return err
	}
	var studies []string
	for _, study := range planned.Studies {
		studies = append(studies, study.Name)
	}
	f, err := openFolder(dir)
	if err != nil {
		return inputerr.At(dir, 0, "cannot write results here: %w", err)
	}
	if _, err := records.ReadManifest(dir); err != nil {
		// A run whose manifest was lost is still known by its rows and its report.
		_, err := records.ReadCSV(filepath.Join(dir, records.ResultsFile))
		for _, name := range []string{records.ResultsFile, records.ManifestFile, records.ItemsFile} {
			if (err != nil || len(f.listed) == 0) && f.foreign(name) {
				return f.refusal(name)
			}
		}
	}
	names := []string{"index.html", "verdicts.md"}
	for _, sub := range []string{"tables", "figures"} {
		entries, err := os.ReadDir(filepath.Join(dir, sub))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if name := sub + "/" + entry.Name(); reportPath.MatchString(name) && mayDraw(strings.TrimSuffix(entry.Name(), path.Ext(name)), studies, applying) {
				names = append(names, name)
			}
		}
	}
	scores, _ := fs.Glob(os.DirFS(dir), path.Join(mtebFolder, "*", mtebRevision, "*.json")) // the pattern is valid
	names = append(names, slices.DeleteFunc(scores, func(name string) bool { return !reportPath.MatchString(name) })...)
	if i := slices.IndexFunc(names, f.foreign); i >= 0 {
		return f.refusal(names[i])
	}
	return nil
}

// mayDraw reports whether a report of those studies could have a table or a figure of that name.
func mayDraw(name string, studies []string, applying []papers.Paper) bool {
	for _, paper := range applying {
		isTable := func(t papers.Table) bool {
			return fileName(t.Name) == strings.TrimSuffix(name, narrowSuffix) && slices.Contains(studies, t.Study)
		}
		isFigure := func(f papers.Figure) bool { return fileName(f.Name) == name && slices.Contains(studies, f.Study) }
		if name == verdictsName(paper) || slices.ContainsFunc(paper.Tables, isTable) || slices.ContainsFunc(paper.Figures, isFigure) {
			return true
		}
	}
	return name == modelsName || slices.ContainsFunc(studies, func(study string) bool { return strings.HasPrefix(name, fileName(study)+"-") })
}

// Copy makes dir's report equal to the one that [Write] drew in from, as Write
// itself would. It calls ready once the new files have all found room on the
// disk, and replaces none of the old ones unless that succeeds.
func Copy(from, dir string, ready func() error) error {
	source, err := openFolder(from)
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	for name := range source.listed {
		if files[name], err = os.ReadFile(filepath.Join(from, name)); err != nil {
			return err
		}
	}
	return replaceReport(dir, files, ready)
}

// replaceReport writes files in dir, and removes the rest of the report that was there.
func replaceReport(dir string, files map[string][]byte, ready func() error) error {
	f, err := openFolder(dir)
	if err != nil {
		return err
	}
	var changed []string
	var list, earlier bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintln(&list, name, digest(files[name]))
		if old, err := os.ReadFile(filepath.Join(dir, name)); err == nil && bytes.Equal(old, files[name]) {
			continue
		}
		if f.foreign(name) {
			return f.refusal(name)
		}
		changed = append(changed, name)
	}
	var stale []string
	for name := range f.listed {
		if old, err := os.ReadFile(filepath.Join(dir, name)); err == nil && !f.foreign(name) {
			fmt.Fprintln(&earlier, name, digest(old))
			if files[name] == nil {
				stale = append(stale, name)
			}
		}
	}

	// Until the end the list holds both reports, so that an interruption leaves no file unlisted.
	listPath := filepath.Join(dir, listName)
	err = atomicfile.Together(func(g *atomicfile.Group) error {
		g.Unsynced = true // A report can be redrawn from its records, and has many files.
		if err := g.WriteBytes(listPath, slices.Concat(list.Bytes(), earlier.Bytes())); err != nil {
			return err
		}
		for _, name := range changed {
			if err := g.WriteBytes(filepath.Join(dir, name), files[name]); err != nil {
				return err
			}
		}
		return ready()
	})
	if err != nil {
		return err
	}
	for _, name := range stale {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return atomicfile.Together(func(g *atomicfile.Group) error { return g.WriteBytes(listPath, list.Bytes()) })
}
