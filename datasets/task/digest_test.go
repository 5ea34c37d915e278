package task

import (
	"reflect"
	"slices"
	"testing"
)

// The digest keys the step that stores a user's task, so a field that it left out would give stale scores.
func TestTheDigestCoversEveryFieldThatBearsOnAScore(t *testing.T) {
	for field := range reflect.TypeFor[Task]().Fields() {
		if slices.Contains([]string{"Name", "Merged", "Notes", "Tables"}, field.Name) {
			continue
		}
		var changed Task
		if value := reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index); value.Kind() == reflect.Slice {
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		} else {
			value.SetString("other")
		}
		if changed.Digest() == new(Task).Digest() {
			t.Errorf("%s is not in the digest", field.Name)
		}
	}
}
