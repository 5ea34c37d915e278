package beir

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/zip"

	"sentbench/datasets/table"
)

// The files of the layout, by their usual names.
const (
	corpusName     = "corpus.jsonl"
	queriesName    = "queries.jsonl"
	judgementsName = "qrels/test.tsv"
)

// memberPattern allows any format of table, any compression, and a folder around it all.
var memberPattern = regexp.MustCompile(`^(?:[^/]+/)??(corpus|queries|qrels/test|qrels)\.(?:jsonl?|ndjson|[ct]sv|parquet)(?:\.(?:gz|zstd?|bz2|xz|zip))?$`)

var usualNames = map[string]string{"corpus": corpusName, "queries": queriesName, "qrels/test": judgementsName, "qrels": judgementsName}

// findLayout lists, by their usual names, the files of the layout that a folder
// or a zip archive holds. It returns nil if there are none. It reports no
// failure, since the reader that is tried next will meet the same one.
func findLayout(path string) map[string][]string {
	members := os.DirFS(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		if !strings.EqualFold(filepath.Ext(path), ".zip") {
			return nil
		}
		archive, err := zip.OpenReader(path)
		if err != nil {
			return nil
		}
		defer archive.Close()
		members = archive
	}
	files := map[string][]string{}
	_ = fs.WalkDir(members, ".", func(name string, entry fs.DirEntry, err error) error {
		const deepest = 2 // as in nfcorpus/qrels/test.tsv
		if err != nil {
			return fs.SkipDir
		}
		if entry.IsDir() && name != "." && (table.IsClutter(entry.Name()) || strings.Count(name, "/") >= deepest) {
			return fs.SkipDir
		}
		if match := memberPattern.FindStringSubmatch(strings.ToLower(name)); match != nil {
			usual := usualNames[match[1]]
			files[usual] = append(files[usual], filepath.Join(path, name))
		}
		return nil
	})
	// A corpus alone may be a user's table of labelled texts.
	if files[queriesName] == nil && files[judgementsName] == nil {
		return nil
	}
	return files
}
