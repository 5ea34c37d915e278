package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"sentbench/internal/progress"
	"sentbench/internal/unpack"
)

const (
	firstPause   = 500 * time.Millisecond // Each further pause is twice as long.
	longestPause = time.Minute

	usualRetries = 5
	// A proxy's error page, or damage on the way, may not come twice, but each try costs a whole transfer.
	wrongFileRetries = 2
	rateLimitRetries = 100
	// longestWait, in all for one address, is enough for a quota that is renewed every hour.
	longestWait = 70 * time.Minute
)

// candidate is an address from which a file may be downloaded, and how it has fared so far.
type candidate struct {
	address
	file File
	date string // of a dump whose published checksum was found
	// unlisted marks a dump whose published checksum was looked for in vain.
	unlisted bool

	furthest                         int64 // the most bytes that have been fetched
	failures, wrongFiles, rateLimits int
	waited                           time.Duration
	due                              time.Time // of the next try
	lastError                        error
}

// wrongFile says that an address answered, but with something else.
type wrongFile struct{ error }

func (w wrongFile) Unwrap() error { return w.error }

// refusal is an answer that holds no file.
type refusal struct {
	status int
	// retryAfter is how long the server asks its clients to wait, or negative if it does not say.
	retryAfter time.Duration
}

func refusalOf(response *http.Response) refusal {
	r := refusal{status: response.StatusCode, retryAfter: -1}
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		r.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		r.retryAfter = max(0, time.Until(date).Round(time.Second))
	}
	return r
}

func (r refusal) Error() string {
	text := fmt.Sprintf("the server answered %d %s", r.status, http.StatusText(r.status))
	if r.retryAfter > 0 {
		text += fmt.Sprintf(", and asks for a wait of %v", r.retryAfter)
	}
	return text
}

// isRateLimit includes a 403 or a 503 that says when to come back.
func (r refusal) isRateLimit() bool {
	return r.status == http.StatusTooManyRequests || r.retryAfter > 0
}

// isLasting reports whether trying again would be of no use.
func isLasting(err error) bool {
	if r, ok := errors.AsType[refusal](err); ok {
		// figshare answers 403 to cloud machines now and then.
		passing := []int{http.StatusForbidden, http.StatusRequestTimeout, http.StatusTooManyRequests}
		return r.status < http.StatusInternalServerError && !slices.Contains(passing, r.status)
	}
	return errors.Is(err, errOffline) || errors.Is(err, errRedirects) || errors.Is(err, unpack.ErrTooLarge) ||
		errors.As(err, new(*net.DNSError)) || errors.As(err, new(*tls.CertificateVerificationError))
}

// reschedule records a failure, after which fetched bytes are on disk. It sets
// the time of the next try, or returns false if there should be none.
func (c *candidate) reschedule(err error, fetched int64, firstPause time.Duration) bool {
	c.lastError = err
	refused, isRefusal := errors.AsType[refusal](err)
	count, retries := &c.failures, usualRetries
	switch {
	case errors.As(err, new(wrongFile)):
		count, retries = &c.wrongFiles, wrongFileRetries
	case isLasting(err):
		return false
	case isRefusal && refused.isRateLimit():
		count, retries = &c.rateLimits, rateLimitRetries
	case errors.Is(err, errBroken) && fetched > c.furthest:
		// A transfer that gets further is resumed at once, ahead of any other address.
		c.furthest = fetched
		c.failures = 0
		c.due = time.Time{}
		return true
	}
	const mostDoublings = 20 // More could overflow.
	pause := min(firstPause<<min(*count, mostDoublings), longestPause)
	if isRefusal && refused.retryAfter >= 0 {
		pause = refused.retryAfter
	}
	*count++
	c.waited += pause
	c.due = time.Now().Add(pause)
	return *count <= retries && c.waited <= longestWait
}

// wait sleeps until the next try is due, and says why.
func (c *candidate) wait(ctx context.Context) error {
	pause := time.Until(c.due)
	if pause <= 0 {
		return nil
	}
	action := "trying again in"
	if refused, ok := errors.AsType[refusal](c.lastError); ok && refused.isRateLimit() {
		action = "waiting out its rate limit for"
	}
	progress.Note(ctx, fmt.Sprintf("%s: %v; %s %v", c.address, c.lastError, action, pause.Round(100*time.Millisecond)))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
