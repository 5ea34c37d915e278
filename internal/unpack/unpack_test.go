package unpack

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// squares is what the files in testdata hold. The programs bzip2 and xz wrote them.
func squares() (text []byte) {
	for i := range 1000 {
		text = fmt.Appendf(text, "%d\n", i*i)
	}
	return text
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compress(content []byte, newWriter func(io.Writer) io.WriteCloser) []byte {
	var packed bytes.Buffer
	w := newWriter(&packed)
	must(w.Write(content))
	must(0, w.Close())
	return packed.Bytes()
}

func zipped(content []byte, names ...string) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range names {
		if member := must(w.Create(name)); !strings.HasSuffix(name, "/") {
			must(member.Write(content))
		}
	}
	must(0, w.Close())
	return packed.Bytes()
}

func packings() map[string][]byte {
	gz := compress(squares(), func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
	return map[string][]byte{
		"gz":        gz,
		"zst":       compress(squares(), func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) }),
		"xz":        must(os.ReadFile("testdata/counting.xz")),
		"bz2":       must(os.ReadFile("testdata/counting.bz2")),
		"zip":       zipped(squares(), "folder/", "folder/enwik9", "__MACOSX/folder/._enwik9"),
		"gz in zip": zipped(gz, "a.gz"),
	}
}

func read(ctx context.Context, t testing.TB, content []byte, member string) ([]byte, error) {
	path := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(path, content, 0o666))
	r, err := Open(ctx, filepath.Join(path, member))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want %q", err, cause)
	}
}

func TestEveryPacking(t *testing.T) {
	for name, packed := range packings() {
		t.Run(name, func(t *testing.T) {
			if got, err := read(WithLimit(t.Context(), int64(len(squares()))), t, packed, ""); err != nil || !bytes.Equal(got, squares()) {
				t.Errorf("got %d bytes, %v", len(got), err)
			}
			_, err := read(WithLimit(t.Context(), 5000), t, packed, "")
			wantError(t, err, "file: unpacked, it is larger than the limit of 5000 bytes")
			_, err = read(t.Context(), t, packed[:len(packed)/2], "")
			wantError(t, err, "cut short")
			packed[len(packed)/4] ^= 0x10
			_, err = read(t.Context(), t, packed, "")
			wantError(t, err, "file: the compressed data is")
		})
	}
}

func TestPlainFilesPassUnchanged(t *testing.T) {
	for _, text := range []string{"", "x", "BZh is no header", "PK"} {
		if got, err := read(t.Context(), t, []byte(text), ""); err != nil || string(got) != text {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	_, err := read(WithLimit(t.Context(), 3), t, []byte("four"), "")
	wantError(t, err, "file: larger than the limit of 3 bytes")
}

func TestZipMembers(t *testing.T) {
	archive := zipped([]byte("text"), "a.txt", "in/b.txt")
	if got, err := read(t.Context(), t, archive, "in/b.txt"); err != nil || string(got) != "text" {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := read(t.Context(), t, archive, "")
	wantError(t, err, "2 members (a.txt, in/b.txt); name one")
	_, err = read(t.Context(), t, archive, "a.text")
	wantError(t, err, `did you mean "a.txt"`)
	_, err = read(t.Context(), t, zipped(nil), "")
	wantError(t, err, "the archive is empty")
	_, err = read(t.Context(), t, []byte("plain"), "a.txt")
	wantError(t, err, "not a zip archive")
}

func TestOpenErrors(t *testing.T) {
	if _, err := Open(t.Context(), filepath.Join(t.TempDir(), "no", "such")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	_, err := Open(t.Context(), t.TempDir())
	wantError(t, err, "a folder")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := read(ctx, t, squares(), ""); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestTextFollowsTheByteOrderMark(t *testing.T) {
	for stored, want := range map[string]string{"\xef\xbb\xbfé": "é", "\xff\xfe\xe9\x00": "é", "\xe9": "\xe9"} {
		if got, err := io.ReadAll(Text(strings.NewReader(stored))); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", stored, got, err)
		}
	}
}

func TestXZDictionaryIsLimitedInEveryStream(t *testing.T) {
	sound := must(os.ReadFile("testdata/counting.xz"))
	greedy := bytes.Clone(sound)
	header := greedy[12 : 12+4*int(greedy[12])]            // The first block's, less its checksum.
	header[bytes.Index(header, []byte{0x21, 0x01})+2] = 40 // LZMA2 with a dictionary of 4 GiB.
	binary.LittleEndian.PutUint32(greedy[12+len(header):], crc32.ChecksumIEEE(header))
	for _, packed := range [][]byte{greedy, append(sound, greedy...)} {
		_, err := read(t.Context(), t, packed, "")
		wantError(t, err, "xz dictionary is larger than the limit of 512 MiB")
	}
}
