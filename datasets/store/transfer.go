package store

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"sentbench/internal/progress"
)

const (
	// Wikimedia refuses a generic one.
	userAgent = "sentbench/1 (sentence embedding benchmark; fetches each data set once and caches it)"

	retries       = 5 // of a request, and of a transfer that gets no further
	firstPause    = 500 * time.Millisecond
	longestPause  = time.Minute // whatever Retry-After asks for
	longestSilent = time.Minute
	mostRedirects = 10
)

// patience is how long a Store waits for a server. Zero means the constants above.
type patience struct {
	firstPause, longestSilent time.Duration
}

func (p patience) pause(attempt int, answer *http.Response) time.Duration {
	return min(retryablehttp.DefaultBackoff(cmp.Or(p.firstPause, firstPause), longestPause, attempt, answer), longestPause)
}

func (p patience) wait(ctx context.Context, attempt int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(p.pause(attempt, nil)):
		return nil
	}
}

func (p patience) silence() time.Duration { return cmp.Or(p.longestSilent, longestSilent) }

var (
	errBroken  = errors.New("the transfer broke off")
	errOffline = errors.New("redirected to another machine, which is not tried offline")
)

func (s Store) client() *retryablehttp.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone() // it honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY
	transport.DisableCompression = true                          // checksums and ranges are of the bytes as stored
	transport.DisableKeepAlives = true
	transport.ResponseHeaderTimeout = s.patience.silence()
	return &retryablehttp.Client{
		HTTPClient: &http.Client{Transport: transport, CheckRedirect: s.checkRedirect},
		RetryMax:   retries,
		Backoff: func(_, _ time.Duration, attempt int, answer *http.Response) time.Duration {
			return s.patience.pause(attempt, answer)
		},
		CheckRetry: func(ctx context.Context, answer *http.Response, err error) (bool, error) {
			// Without a network, say so at once.
			var lookup *net.DNSError
			if errors.As(err, &lookup) || errors.Is(err, errOffline) {
				return false, nil
			}
			return retryablehttp.DefaultRetryPolicy(ctx, answer, err)
		},
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
}

func (s Store) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if !s.mayReach(next.URL) {
		return errOffline
	}
	if len(earlier) >= mostRedirects {
		return fmt.Errorf("stopped after %d redirects", mostRedirects) // the wording that retryablehttp does not retry
	}
	return nil
}

// transfer copies one address to a partial file.
type transfer struct {
	store     Store
	address   address
	pinned    bool   // a checksum will expose a file spliced from two versions
	partial   string // the bytes so far
	validator string // a file with the ETag or date of the version that they are from
}

func (t transfer) discard() {
	_ = os.Remove(t.partial) // neither need exist
	_ = os.Remove(t.validator)
}

// run resumes for as long as that gets further.
func (t transfer) run(ctx context.Context) error {
	furthest, setbacks := sizeOf(t.partial), 0
	for {
		err := t.attempt(ctx)
		if !errors.Is(err, errBroken) {
			return err
		}
		if size := sizeOf(t.partial); size > furthest {
			furthest, setbacks = size, 0
		} else if setbacks++; setbacks > retries {
			return err
		}
		if err := t.store.patience.wait(ctx, setbacks); err != nil {
			return err
		}
	}
}

func (t transfer) attempt(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, t.address.URL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", userAgent)
	have := sizeOf(t.partial)
	version, _ := os.ReadFile(t.validator) // absent if the server gave none
	if have > 0 && (t.pinned || len(version) > 0) {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
		if len(version) > 0 {
			request.Header.Set("If-Range", string(version))
		}
	}
	answer, err := t.store.client().Do(request)
	if answer != nil {
		defer answer.Body.Close()
	}
	if wrapped := new(url.Error); errors.As(err, &wrapped) {
		return wrapped.Err // the caller names the address
	} else if err != nil {
		return err
	}

	extent := answer.Header.Get("Content-Range")
	switch code := answer.StatusCode; {
	case code == http.StatusOK:
		have = 0
	case code == http.StatusPartialContent && strings.HasPrefix(extent, fmt.Sprintf("bytes %d-", have)):
	case code == http.StatusRequestedRangeNotSatisfiable && extent == fmt.Sprintf("bytes */%d", have):
		return nil
	case code == http.StatusPartialContent || code == http.StatusRequestedRangeNotSatisfiable:
		t.discard()
		return fmt.Errorf("%w: the server cannot resume it", errBroken)
	default:
		return fmt.Errorf("the server answered %d %s", code, http.StatusText(code))
	}
	silence := t.store.patience.silence()
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("nothing arrived for %v", silence)) })
	defer watchdog.Stop()
	return t.receive(ctx, answer, have, func() { watchdog.Reset(silence) })
}

// receive writes the answer's body to the partial file, after the bytes that it already has.
func (t transfer) receive(ctx context.Context, answer *http.Response, have int64, alive func()) (err error) {
	body := bufio.NewReader(answer.Body)
	if have == 0 {
		start, _ := body.Peek(512) // a short file is no fault, and a broken connection fails again below
		if strings.HasPrefix(http.DetectContentType(start), "text/html") {
			return wrongFile{errors.New("the server sent a web page, not the file")}
		}
	}
	total, limit := t.address.Bytes, cmp.Or(t.address.Bytes, MaxDownloadBytes)
	if answer.ContentLength >= 0 {
		total = have + answer.ContentLength
	}
	if t.address.Bytes > 0 && total != t.address.Bytes {
		return wrongFile{fmt.Errorf("the server offers %d bytes, not %d", total, t.address.Bytes)}
	}
	if total > limit {
		return tooLarge(limit)
	}
	if have == 0 {
		t.discard()
		if err := os.WriteFile(t.validator, []byte(versionOf(answer)), 0o666); err != nil {
			return err
		}
	}
	out, err := os.OpenFile(t.partial, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, out.Close()) }()
	buffer := make([]byte, 1<<18)
	for {
		n, readErr := body.Read(buffer)
		if have += int64(n); have > limit {
			return errors.Join(wrongFile{tooLarge(limit)}, out.Truncate(0))
		}
		if _, err := out.Write(buffer[:n]); err != nil {
			return err
		}
		alive()
		if total > 0 {
			progress.Report(ctx, have, total)
		}
		if errors.Is(readErr, io.EOF) && have >= total {
			return nil
		} else if readErr != nil {
			return fmt.Errorf("%w after %d bytes: %w", errBroken, have, cmp.Or(context.Cause(ctx), readErr))
		}
	}
}

// versionOf returns what If-Range accepts, which a weak ETag is not.
func versionOf(answer *http.Response) string {
	if tag := answer.Header.Get("ETag"); strings.HasPrefix(tag, `"`) {
		return tag
	}
	return answer.Header.Get("Last-Modified")
}
