package display

import (
	"strings"
	"testing"
	"time"

	"sentbench/internal/progress"
)

func TestPlainLines(t *testing.T) {
	d := &Display{whole: job{weight: 10}, steps: 3}
	_, ended := d.Begin(t.Context(), "corpus", 2)
	ended(true)
	ctx, _ := d.Begin(t.Context(), "train", 6)
	progress.Report(ctx, 1, 2)
	var start time.Time
	d.running[0].started = start.Add(5 * time.Second)

	var log strings.Builder
	screen := &lines{w: &log}
	_, jobs := d.snapshot()
	for _, seconds := range []time.Duration{1, 20, 21} {
		screen.draw(start.Add(seconds*time.Second), nil, jobs)
	}
	if got, want := log.String(), "1 of 3 steps: 50%, 20s left | train: 50%, 15s left\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
