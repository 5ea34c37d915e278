// Package display shows the progress of jobs: as bars on a terminal, and
// otherwise as plain lines for a log.
package display

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"sentbench/internal/progress"
)

const (
	redrawEvery = 150 * time.Millisecond
	// Plain lines come at first every firstLineAfter, and later, so that a
	// night's log stays short, every tenth of the time so far.
	firstLineAfter = 10 * time.Second
	// A quicker job's end gets no line of its own.
	notableSeconds = 10
)

// Watch runs one job, and shows its progress on w.
func Watch(ctx context.Context, w io.Writer, label string, do func(ctx context.Context) error) error {
	d := New(w, 1, 1)
	defer d.Close()
	ctx, ended := d.Begin(ctx, label, 1)
	err := do(ctx)
	ended(err == nil)
	return err
}

// job is a running step, or the run as a whole.
type job struct {
	label   string
	started time.Time
	weight  float64
	share   float64 // how much of it is done
}

// status words how far the job is and, going by its pace, the time left.
func (j job) status(now time.Time) string {
	elapsed := now.Sub(j.started).Seconds()
	if j.share < 0.005 || j.share >= 1 || elapsed < 1 {
		return Duration(elapsed) + " so far"
	}
	return fmt.Sprintf("%d%%, %s left", int(100*j.share), Duration(elapsed*(1-j.share)/j.share))
}

// Display gathers progress from any goroutine, and draws it from one of its own.
type Display struct {
	mu         sync.Mutex
	whole      job
	steps      int
	done       int
	doneWeight float64
	running    []*job
	elsewhere  int
	notes      []string

	// Close draws the last notes, and erases the bars.
	Close func()
}

// screen prints the notes for good, and below them the state of the jobs. If
// there are several steps, the last job stands for the whole run.
type screen interface {
	draw(now time.Time, notes []string, jobs []job)
}

// New starts to show so many steps, whose weights add up to weight. w may be nil.
func New(w io.Writer, steps int, weight float64) *Display {
	d := &Display{whole: job{started: time.Now(), weight: weight}, steps: steps}
	if w == nil {
		w = io.Discard
	}
	var s screen = &lines{w: w, started: d.whole.started, last: d.whole.started}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		s = &bars{terminal: f}
	}
	closing := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for tick := time.Tick(redrawEvery); ; {
			select {
			case now := <-tick:
				notes, jobs := d.snapshot()
				s.draw(now, notes, jobs)
			case <-closing:
				notes, _ := d.snapshot()
				s.draw(time.Now(), notes, nil)
				return
			}
		}
	})
	d.Close = func() {
		close(closing)
		drawing.Wait()
	}
	return d
}

// Begin returns a context that reports to the new job, and the way to end it.
func (d *Display) Begin(ctx context.Context, label string, weight float64) (_ context.Context, ended func(ok bool)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	j := &job{label: label, started: time.Now(), weight: weight}
	d.running = append(d.running, j)
	ctx = progress.With(ctx, func(done, total int64) {
		if total > 0 {
			d.mu.Lock()
			defer d.mu.Unlock()
			j.share = min(1, float64(done)/float64(total))
		}
	})
	ctx = progress.WithNotes(ctx, func(note string) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.notes = append(d.notes, note)
	})
	return ctx, func(ok bool) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.running = slices.DeleteFunc(d.running, func(other *job) bool { return other == j })
		d.done++
		d.doneWeight += weight
		if seconds := time.Since(j.started).Seconds(); ok && seconds >= notableSeconds {
			d.notes = append(d.notes, fmt.Sprintf("%s: done in %s", label, Duration(seconds)))
		}
	}
}

// WaitFor notes how many ready steps other processes hold.
func (d *Display) WaitFor(steps int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.elsewhere = steps
}

func (d *Display) snapshot() (notes []string, jobs []job) {
	d.mu.Lock()
	defer d.mu.Unlock()
	notes, d.notes = d.notes, nil
	whole := d.whole
	whole.label = fmt.Sprintf("%d of %d steps", d.done, d.steps)
	whole.share = d.doneWeight / whole.weight
	for _, j := range d.running {
		jobs = append(jobs, *j)
		whole.share += j.share * j.weight / whole.weight
	}
	waiting := len(jobs) == 0 && d.elsewhere > 0
	if waiting {
		whole.label += ", waiting for another run"
	}
	if d.steps > 1 || waiting {
		jobs = append(jobs, whole)
	}
	return notes, jobs
}

// lines is the screen for logs.
type lines struct {
	w             io.Writer
	started, last time.Time
}

func (l *lines) draw(now time.Time, notes []string, jobs []job) {
	for _, note := range notes {
		fmt.Fprintln(l.w, note)
	}
	if len(jobs) == 0 || now.Sub(l.last) < max(firstLineAfter, now.Sub(l.started)/10) {
		return
	}
	l.last = now
	const mostNamed = 4
	var parts []string
	for _, j := range slices.Concat(jobs[len(jobs)-1:], jobs[:min(mostNamed, len(jobs)-1)]) {
		parts = append(parts, j.label+": "+j.status(now))
	}
	fmt.Fprintln(l.w, strings.Join(parts, " | "))
}

// Duration writes seconds for people, such as "0.4s" or "12m5s".
func Duration(seconds float64) string {
	if seconds < 10 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	const century = 100 * 365 * 24 * 3600
	return (time.Duration(min(seconds, century)) * time.Second).String()
}

// Size writes a number of bytes for people, such as "1.2 GB".
func Size(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }
