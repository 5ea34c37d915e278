package harness

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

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

// Watch runs one job outside any plan, and shows its progress on w as a plan's
// steps show theirs.
func Watch(ctx context.Context, w io.Writer, label string, do func(ctx context.Context) error) error {
	d := newDisplay(w, 1, 1)
	defer d.close()
	ctx, ended := d.begin(ctx, label, 1)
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
		return duration(elapsed) + " so far"
	}
	return fmt.Sprintf("%d%%, %s left", int(100*j.share), duration(elapsed*(1-j.share)/j.share))
}

// display gathers progress from any goroutine, and draws it from one of its own.
type display struct {
	mu         sync.Mutex
	whole      job
	steps      int
	done       int
	doneWeight float64
	running    []*job
	elsewhere  int
	notes      []string

	close func()
}

// screen shows the jobs, of which the last sums up the rest if there are
// several steps, below the notes, which are to stay.
type screen interface {
	draw(now time.Time, notes []string, jobs []job)
}

func newDisplay(w io.Writer, steps int, weight float64) *display {
	d := &display{whole: job{started: time.Now(), weight: weight}, steps: steps}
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
	d.close = func() { close(closing); drawing.Wait() }
	return d
}

// begin returns a context that reports to the new job, and the way to end it.
func (d *display) begin(ctx context.Context, label string, weight float64) (_ context.Context, ended func(ok bool)) {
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
			d.notes = append(d.notes, fmt.Sprintf("%s: done in %s", label, duration(seconds)))
		}
	}
}

// waitFor notes how many ready steps other processes hold.
func (d *display) waitFor(steps int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.elsewhere = steps
}

func (d *display) snapshot() (notes []string, jobs []job) {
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
