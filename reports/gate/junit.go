package gate

import (
	"encoding/xml"
	"fmt"
	"io"

	"sentbench/harness/records"
)

type junitSuites struct {
	XMLName xml.Name      `xml:"testsuites"`
	Suites  []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

// junitMessage holds its text twice, since some readers show the attribute and others, such as GitLab, the content.
type junitMessage struct {
	Message string `xml:"message,attr"`
	Content string `xml:",chardata"`
}

func newMessage(format string, args ...any) *junitMessage {
	text := fmt.Sprintf(format, args...)
	return &junitMessage{text, text}
}

// JUnit writes a suite for the data and one for each study, with a case for each row.
func (o *Outcome) JUnit(w io.Writer) error {
	var all junitSuites
	for _, data := range o.Data {
		c := junitCase{Class: "data", Name: data.Name}
		if data.Failed() {
			c.Failure = newMessage("other data: baseline %s, run %s", shortDigest(data.Expected), shortDigest(data.Found))
		}
		all.add("data", c)
	}
	for _, row := range o.Rows {
		name := fmt.Sprintf("%s, %s, seed %d, %s", records.Labelled(row.Method, row.Params), row.Task, row.Seed, row.Metric)
		c := junitCase{Class: row.Study + "." + row.Source, Name: name}
		if row.Failed() {
			expected, value, tolerance := row.texts()
			c.Failure = newMessage("%v: baseline %s, value %s, tolerance %s", row.Status, expected, value, tolerance)
		} else if row.Status == New {
			c.Skipped = newMessage("not in the baseline")
		}
		all.add(row.Study, c)
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	}
	return err
}

func (s *junitSuites) add(name string, c junitCase) {
	if len(s.Suites) == 0 || s.Suites[len(s.Suites)-1].Name != name {
		s.Suites = append(s.Suites, &junitSuite{Name: name})
	}
	suite := s.Suites[len(s.Suites)-1]
	suite.Cases = append(suite.Cases, c)
	suite.Tests++
	if c.Failure != nil {
		suite.Failures++
	}
	if c.Skipped != nil {
		suite.Skipped++
	}
}
