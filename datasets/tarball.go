package datasets

import (
	"context"
	"regexp"

	"sentbench/datasets/task"
)

// classTarball reads an archive with a file for each text. The pattern matches
// their paths, capturing "train" or "test", then the class. Training texts come first.
func (s Store) classTarball(ctx context.Context, name string, pattern *regexp.Regexp, text func(body []byte) string) (*Task, error) {
	members, err := s.files().ReadArchive(ctx, name, pattern.MatchString)
	if err != nil {
		return nil, err
	}
	var train, test task.Builder
	for _, member := range members {
		if m := pattern.FindStringSubmatch(member.Path); m[1] == "train" {
			train.Add(text(member.Body), m[2], Train)
		} else {
			test.Add(text(member.Body), m[2], Test)
		}
	}
	train.Append(test)
	return train.Task(), nil
}
