package display

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"
)

func TestBarsFitAndLeaveOnlyTheNotes(t *testing.T) {
	now := time.Now()
	slow := job{label: strings.Repeat("語\n", 50), started: now.Add(-time.Minute), share: 0.5}
	for width := 1; width < 200; width++ {
		if row := slow.bar(now, width); runewidth.StringWidth(row) > width || strings.Contains(row, "\n") {
			t.Fatalf("in %d columns: %q", width, row)
		}
	}

	file, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s := &bars{terminal: file}
	s.draw(now, nil, []job{slow, {label: "quick", started: now}})
	s.draw(now, []string{"a note"}, nil)
	got, err := os.ReadFile(file.Name())
	if want := slow.bar(now, 79) + "\n" + eraseRow + "a note\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
