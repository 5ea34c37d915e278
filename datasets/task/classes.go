package task

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
)

// nameClasses puts the names of classes in place of their numbers. A column
// of scores, such as a number of stars, keeps its numbers.
func (f *File) nameClasses(c Columns) error {
	if f.classes == nil || c.Score != "" || strings.EqualFold(f.Names[f.label], "score") {
		return nil
	}
	for _, row := range f.Rows {
		label := &row.Cells[f.label]
		switch number, err := strconv.Atoi(className(*label)); {
		case err != nil: // It is a name already.
		case number == -1:
			return inputerr.At(f.Path, row.Line, "the label is missing (-1); give the data set's folder, and such rows are left out")
		case number < 0 || number >= len(f.classes):
			return inputerr.At(f.Path, row.Line, "the label is %d, but only %d classes are named", number, len(f.classes))
		default:
			*label = f.classes[number]
		}
	}
	return nil
}

// cardInfo describes one configuration of a data set, at the head of its README.md.
type cardInfo struct {
	Name     string `yaml:"config_name"`
	Features []struct {
		Name string
		Type struct {
			Classes struct{ Names map[string]string } `yaml:"class_label"`
		} `yaml:"dtype"`
	}
}

// classesOnCard returns the names that a data set's card gives the numbers in a column of a table, or nil.
func classesOnCard(root, path, column string) ([]string, error) {
	card := filepath.Join(root, "README.md")
	text, _ := table.ReadText(card, "") // Without a readable card, classes keep their numbers.
	head, _, hasHead := strings.Cut(text, "\n---")
	if !hasHead || !strings.HasPrefix(head, "---") {
		return nil, nil
	}
	// The info is one configuration or a list of them. Decoding skips whatever has another shape.
	var one struct {
		Info cardInfo `yaml:"dataset_info"`
	}
	var several struct {
		Info []cardInfo `yaml:"dataset_info"`
	}
	_ = yaml.Unmarshal([]byte(head), &one)
	_ = yaml.Unmarshal([]byte(head), &several)
	for _, info := range several.Info {
		if len(several.Info) == 1 || slices.Contains(strings.Split(filepath.ToSlash(path), "/"), info.Name) {
			one.Info = info
		}
	}
	var classes []string
	for _, feature := range one.Info.Features {
		if feature.Name != column {
			continue
		}
		for number := range len(feature.Type.Classes.Names) {
			name, ok := feature.Type.Classes.Names[strconv.Itoa(number)]
			if !ok {
				return nil, inputerr.At(card, 0, "class %d of %q has no name", number, column)
			}
			classes = append(classes, name)
		}
	}
	return classes, nil
}
