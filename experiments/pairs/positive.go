package pairs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Labels that say by themselves whether two texts are alike. Classes are in lower case.
var (
	alike  = regexp.MustCompile(`^(is[ _-]?)?(y|yes|t|true|pos|positive|dup|duplicates?|paraphrases?|same|similar|match|equivalent|entails|entailment|related|relevant)$`)
	unlike = regexp.MustCompile(`^(n|f|false|neg|negative|different|distinct|dissimilar|mismatch|unrelated|irrelevant|no|no[nt]?[ _-].*)$`)
)

// positiveClass says which of two classes a high cosine stands for. The names
// decide and never the scores, which would be to choose on the test labels.
func positiveClass(classes, named []string) (int, error) {
	isNamed := func(class string) bool {
		return slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(name, class) })
	}
	first, firstErr := strconv.ParseFloat(classes[0], 64)
	second, secondErr := strconv.ParseFloat(classes[1], 64)
	var leaning [2]float64
	for i, class := range classes {
		switch {
		case len(named) > 0:
			leaning[i] = indicator(isNamed(class))
		case firstErr == nil && secondErr == nil:
			leaning = [2]float64{first, second}
		default:
			leaning[i] = indicator(alike.MatchString(class)) - indicator(unlike.MatchString(class))
		}
	}
	switch {
	case leaning[0] > leaning[1]:
		return 0, nil
	case leaning[0] < leaning[1]:
		return 1, nil
	}
	return 0, fmt.Errorf("which of the labels %.40q and %.40q means that two texts are alike? Name it with --set positive=LABEL", classes[0], classes[1])
}
