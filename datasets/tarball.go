package datasets

import (
	"context"
	"regexp"
)

// classTarball reads an archive with a file for each text. The pattern matches
// their paths, capturing "train" or "test", then the class. Training texts come first.
func (s Store) classTarball(ctx context.Context, name string, pattern *regexp.Regexp, text func(body []byte) string) (*Task, error) {
	members, err := s.files().ReadArchive(ctx, name, pattern.MatchString)
	if err != nil {
		return nil, err
	}
	var train, test labelling
	for _, member := range members {
		if m := pattern.FindStringSubmatch(member.Path); m[1] == "train" {
			train.add(text(member.Body), m[2], Train)
		} else {
			test.add(text(member.Body), m[2], Test)
		}
	}
	train.addAll(test)
	return train.task(), nil
}
