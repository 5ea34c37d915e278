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
	"slices"
	"strings"
	"time"

	"sentbench/internal/progress"
)

const (
	// maxDownloadBytes limits a download whose size the catalogue does not give.
	maxDownloadBytes = 256 << 30
	longestSilence   = time.Minute
	mostRedirects    = 10
)

var (
	errBroken    = errors.New("the transfer broke off")
	errOffline   = errors.New("redirected to another machine, which is not tried offline")
	errRedirects = fmt.Errorf("stopped after %d redirects", mostRedirects)
)

func (s Store) mayTry(a address) bool {
	u, err := url.Parse(a.URL)
	return err == nil && s.mayReach(u) && !s.CheckOnly
}

func (s Store) mayReach(u *url.URL) bool {
	offline := s.Offline || !slices.Contains([]string{"", "0", "false"}, os.Getenv("SENTBENCH_OFFLINE"))
	return !offline || u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

// userAgent names the program, since Wikimedia refuses a generic name. It also asks for a contact.
func userAgent() string {
	about := "sentence embedding benchmark; fetches each data set once and caches it"
	if contact := strings.Fields(os.Getenv("SENTBENCH_CONTACT")); len(contact) > 0 {
		about += "; " + strings.Join(contact, " ")
	}
	return "sentbench/1 (" + about + ")"
}

func (s Store) client() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone() // It honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
	transport.DisableCompression = true                          // Checksums and ranges are of the bytes as stored.
	transport.DisableKeepAlives = true
	transport.ResponseHeaderTimeout = cmp.Or(s.longestSilence, longestSilence)
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if !s.mayReach(next.URL) {
			return errOffline
		}
		if len(earlier) >= mostRedirects {
			return errRedirects
		}
		return nil
	}}
}

// get asks for the bytes of a file from an offset on. Its error leaves out the address, which the caller names.
func (s Store) get(ctx context.Context, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	request.Header.Set("User-Agent", userAgent())
	response, err := s.client().Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, wrapped.Err
	}
	return response, err
}

// transfer adds the rest of the file at an address to a partial file, in one
// request. A file spliced from two versions fails its check afterwards.
func (s Store) transfer(ctx context.Context, a address, partial string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	have := sizeOf(partial)
	response, err := s.get(ctx, a.URL, have)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	extent := response.Header.Get("Content-Range")
	switch code := response.StatusCode; {
	case code == http.StatusOK:
		have = 0
	case code == http.StatusPartialContent && strings.HasPrefix(extent, fmt.Sprintf("bytes %d-", have)):
	case code == http.StatusRequestedRangeNotSatisfiable && extent == fmt.Sprintf("bytes */%d", have):
		return nil // The partial file is already whole.
	case code == http.StatusPartialContent || code == http.StatusRequestedRangeNotSatisfiable:
		_ = os.Remove(partial) // It need not exist.
		return fmt.Errorf("%w: the server cannot resume it", errBroken)
	default:
		return refusalOf(response)
	}
	silence := cmp.Or(s.longestSilence, longestSilence)
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("nothing arrived for %v", silence)) })
	defer watchdog.Stop()
	return a.receive(ctx, response, partial, have, func() { watchdog.Reset(silence) })
}

// receive writes the response's body to the partial file, after the bytes that
// it already has. It calls arrived after each read.
func (a address) receive(ctx context.Context, response *http.Response, partial string, have int64, arrived func()) (err error) {
	body := bufio.NewReader(response.Body)
	if have == 0 {
		start, _ := body.Peek(512) // A short file is no fault, and a broken connection fails again below.
		if strings.HasPrefix(http.DetectContentType(start), "text/html") {
			return wrongFile{errors.New("the server sent a web page, not the file")}
		}
	}
	total := a.Bytes
	if response.ContentLength >= 0 {
		total = have + response.ContentLength
	}
	if a.Bytes > 0 && total != a.Bytes {
		return wrongFile{fmt.Errorf("the server offers %d bytes, not %d", total, a.Bytes)}
	}
	limit := cmp.Or(a.Bytes, maxDownloadBytes)
	if total > limit {
		return tooLarge(limit)
	}
	mode := os.O_APPEND
	if have == 0 {
		mode = os.O_TRUNC
	}
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, out.Close()) }()
	buffer := make([]byte, 1<<18)
	for {
		n, readErr := body.Read(buffer)
		have += int64(n)
		if have > limit {
			return errors.Join(wrongFile{tooLarge(limit)}, out.Truncate(0))
		}
		if _, err := out.Write(buffer[:n]); err != nil {
			return err
		}
		arrived()
		progress.Report(ctx, have, total)
		if errors.Is(readErr, io.EOF) && have >= total {
			return nil
		} else if readErr != nil {
			return fmt.Errorf("%w after %d bytes: %w", errBroken, have, cmp.Or(context.Cause(ctx), readErr))
		}
	}
}
