package store

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sentbench/internal/progress"
)

// noting returns a context that gathers notes.
func noting(t *testing.T) (context.Context, *[]string) {
	var notes []string
	return progress.WithNotes(t.Context(), func(note string) { notes = append(notes, note) }), &notes
}

func TestOtherAddressesComeBeforeAnyWait(t *testing.T) {
	for _, code := range []int{403, 429, 503} {
		refusing := serve(t, status(code))
		ctx, notes := noting(t)
		must(text8Store(t, refusing, serve(t, content(payload))).pathOf(ctx, text8))
		if len(refusing.asked()) != 1 || len(*notes) > 0 {
			t.Errorf("%d: %d requests, and notes %q", code, len(refusing.asked()), *notes)
		}
	}
}

func TestForbiddenIsRetriedWhenNoOtherAddressServes(t *testing.T) {
	gone := serve(t, status(404))
	wantCorpus(t, text8Store(t, serve(t, status(403), status(403), content(payload)), gone), text8, payload)
	if n := len(gone.asked()); n != 1 {
		t.Errorf("%d requests for a file that is not there", n)
	}
}

func TestRateLimitIsWaitedOutAndAnnounced(t *testing.T) {
	s := serve(t, append(slices.Repeat([]http.HandlerFunc{status(429)}, usualRetries+3), content(payload))...)
	ctx, notes := noting(t)
	must(text8Store(t, s).pathOf(ctx, text8))
	if text := strings.Join(*notes, "\n"); !strings.Contains(text, s.URL) || !strings.Contains(text, "waiting out its rate limit") {
		t.Errorf("notes: %s", text)
	}
}

func TestPauses(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for _, c := range []struct {
		status     int
		retryAfter string
		retries    int
		waited     time.Duration
	}{
		{404, "", 0, 0},
		{403, "", 5, 15500 * time.Millisecond},
		{503, "soon", 5, 15500 * time.Millisecond},
		{429, "", 75, 69*time.Minute + 3500*time.Millisecond},
		{429, "0", 100, 0},
		{403, "600", 7, 70 * time.Minute},
		{429, inAnHour, 1, time.Hour},
		{429, "86400", 0, 0},
	} {
		refused := refusalOf(&http.Response{StatusCode: c.status, Header: http.Header{"Retry-After": {c.retryAfter}}})
		var tried candidate
		var waited time.Duration
		retries := 0
		for tried.reschedule(refused, 0, firstPause) {
			retries++
			waited = tried.waited
		}
		if retries != c.retries || waited.Round(time.Minute) != c.waited.Round(time.Minute) || c.retryAfter == "" && waited != c.waited {
			t.Errorf("%d, Retry-After %q: %d retries in %v, want %d in %v", c.status, c.retryAfter, retries, waited, c.retries, c.waited)
		}
	}
}
