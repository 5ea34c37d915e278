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

// get makes one request. Its error leaves out the address, which the caller names.
func (s Store) get(ctx context.Context, address string, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header = header
	request.Header.Set("User-Agent", userAgent())
	response, err := s.client().Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, wrapped.Err
	}
	return response, err
}

// transfer copies one address to a partial file.
type transfer struct {
	*candidate
	store     Store
	partial   string // the file of the bytes so far
	validator string // a file with the ETag or date of the version that they are from
}

func (t transfer) discard() {
	_ = os.Remove(t.partial) // Neither file need exist.
	_ = os.Remove(t.validator)
}

// run makes one request, for the rest of the file if that is safe.
func (t transfer) run(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	have := sizeOf(t.partial)
	version, _ := os.ReadFile(t.validator) // It is empty if the server gave none.
	header := http.Header{}
	// Either a checksum or the server must be able to notice a file spliced from two versions.
	if have > 0 && (t.file.Digest != "" || t.Checksum != "" || len(version) > 0) {
		header.Set("Range", fmt.Sprintf("bytes=%d-", have))
		if len(version) > 0 {
			header.Set("If-Range", string(version))
		}
	}
	response, err := t.store.get(ctx, t.URL, header)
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
		t.discard()
		return fmt.Errorf("%w: the server cannot resume it", errBroken)
	default:
		return refusalOf(response)
	}
	silence := cmp.Or(t.store.longestSilence, longestSilence)
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("nothing arrived for %v", silence)) })
	defer watchdog.Stop()
	return t.receive(ctx, response, have, func() { watchdog.Reset(silence) })
}

// receive writes the response's body to the partial file, after the bytes that
// it already has. It calls arrived after each read.
func (t transfer) receive(ctx context.Context, response *http.Response, have int64, arrived func()) (err error) {
	body := bufio.NewReader(response.Body)
	if have == 0 {
		start, _ := body.Peek(512) // A short file is no fault, and a broken connection fails again below.
		if strings.HasPrefix(http.DetectContentType(start), "text/html") {
			return wrongFile{errors.New("the server sent a web page, not the file")}
		}
	}
	total := t.Bytes
	if response.ContentLength >= 0 {
		total = have + response.ContentLength
	}
	if t.Bytes > 0 && total != t.Bytes {
		return wrongFile{fmt.Errorf("the server offers %d bytes, not %d", total, t.Bytes)}
	}
	limit := cmp.Or(t.Bytes, maxDownloadBytes)
	if total > limit {
		return tooLarge(limit)
	}
	if have == 0 {
		t.discard()
		if err := os.WriteFile(t.validator, []byte(versionOf(response)), 0o666); err != nil {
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

// versionOf returns a value for If-Range, which does not accept a weak ETag.
func versionOf(response *http.Response) string {
	if tag := response.Header.Get("ETag"); strings.HasPrefix(tag, `"`) {
		return tag
	}
	return response.Header.Get("Last-Modified")
}
