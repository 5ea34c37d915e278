package settings

import (
	"fmt"
	"regexp"
	"strings"
)

// Label joins a name and its settings, as in "sif(a=0.01)". Without settings it is the name.
func Label(name string, v Values) string {
	if v == (Values{}) {
		return name
	}
	return name + "(" + v.String() + ")"
}

// assignment finds the start of each setting in a list. A separator that no key
// follows belongs to a value, which may be the name of a file.
var assignment = regexp.MustCompile(`(?:^|[;,])\s*([A-Za-z_][\w.-]*)\s*=`)

// ParseLabel reads a name with optional settings in brackets, which are
// separated by semicolons or commas: "sif+pcr(a=0.01;components=2)". The brackets
// may also stand inside the name, as in "sif(a=0.01)+pcr".
func ParseLabel(label string) (name string, given map[string]string, err error) {
	given = map[string]string{}
	before, rest, hasBrackets := strings.Cut(label, "(")
	if !hasBrackets {
		return strings.TrimSpace(label), given, nil
	}
	end := strings.LastIndexByte(rest, ')')
	if end < 0 {
		return "", nil, fmt.Errorf("%.80q has no closing bracket", label)
	}
	list := strings.TrimSpace(rest[:end])
	starts := assignment.FindAllStringSubmatchIndex(list, -1)
	if list != "" && (starts == nil || starts[0][0] != 0) {
		return "", nil, fmt.Errorf("in %.80q, write each setting as KEY=VALUE", label)
	}
	for i, start := range starts {
		key, valueEnd := list[start[2]:start[3]], len(list)
		if i+1 < len(starts) {
			valueEnd = starts[i+1][0]
		}
		if _, repeated := given[key]; repeated {
			return "", nil, fmt.Errorf("in %.80q, %s is given twice", label, key)
		}
		given[key] = strings.TrimSpace(list[start[1]:valueEnd])
	}
	return strings.TrimSpace(before) + strings.TrimSpace(rest[end+1:]), given, nil
}
