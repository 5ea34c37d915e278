package store

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"sentbench/internal/inputerr"
)

const (
	catalogueVersion = 1
	// MaxCatalogueBytes limits the file that SENTBENCH_CATALOGUE names.
	MaxCatalogueBytes = 1 << 20
)

//go:embed catalogue.yaml
var catalogueText []byte

// catalogue is catalogue.yaml, or a user's file of the same form.
type catalogue struct {
	Version int                 `yaml:"version"`
	Site    string              `yaml:"site"` // the address of a folder laid out like a mirror
	Files   map[string]File     `yaml:"files"`
	Notices map[string][]string `yaml:"notices"`
}

// File is one file of a mirror.
type File struct {
	Content checksum  `yaml:"content"` // of what an archive holds, however it was packed
	Tokens  int64     `yaml:"tokens"`  // of a corpus that replaces the built-in one
	Copies  []address `yaml:"copies"`

	Path     string   `yaml:"-"` // with slashes, inside the mirror
	digest   checksum // its identity, which added addresses do not change
	Replaced bool     `yaml:"-"` // a user's catalogue gives other data under this name
}

// address is one known copy of a file.
type address struct {
	URL      string   `yaml:"url"`
	Member   string   `yaml:"member"` // the URL gives a .tar.gz, and the file is this member
	Bytes    int64    `yaml:"bytes"`
	Checksum checksum `yaml:"checksum"`
}

// checksum is SHA-256, SHA-1 or MD5 in hexadecimal. Some makers publish only the weaker two.
type checksum string

func (c checksum) hash() hash.Hash {
	switch len(c) {
	case 2 * sha256.Size:
		return sha256.New()
	case 2 * sha1.Size:
		return sha1.New()
	case 2 * md5.Size:
		return md5.New()
	}
	return nil
}

func sumOf(h hash.Hash) checksum { return checksum(hex.EncodeToString(h.Sum(nil))) }

func (c *checksum) UnmarshalYAML(node *yaml.Node) error {
	*c = checksum(strings.ToLower(node.Value))
	if _, err := hex.DecodeString(node.Value); err != nil || c.hash() == nil {
		return fmt.Errorf("line %d: %.70q is not a SHA-256, SHA-1 or MD5 checksum in hexadecimal", node.Line, node.Value)
	}
	return nil
}

// Digest identifies the content of the file. It is empty for one that changes upstream.
func (f File) Digest() string { return string(f.digest) }

// checksums lists those of the whole file, one for each known packing.
func (f File) checksums() []checksum {
	var sums []checksum
	for _, a := range f.Copies {
		if a.Checksum != "" && a.Member == "" {
			sums = append(sums, a.Checksum)
		}
	}
	return sums
}

// identity stands for the file's content, or is "" if nothing is pinned.
func (f File) identity() checksum { return cmp.Or(f.Content, cmp.Or(f.checksums()...)) }

var builtInCatalogue = sync.OnceValues(func() (catalogue, error) {
	return parseCatalogue("catalogue.yaml", catalogueText)
})

var (
	yamlLine       = regexp.MustCompile(`line (\d+): (.*)`)
	yamlUnknownKey = regexp.MustCompile(`^field (.*) not found in type store\.(\w+)`)
	catalogueKeys  = map[string][]string{
		"catalogue": {"version", "site", "files"},
		"File":      {"content", "tokens", "copies"},
		"address":   {"url", "member", "bytes", "checksum"},
	}
)

func parseCatalogue(name string, text []byte) (catalogue, error) {
	var c catalogue
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err := decoder.Decode(&c)
	if c.Version > catalogueVersion {
		return c, inputerr.At(name, 0, "the catalogue has version %d, and this sentbench reads up to %d", c.Version, catalogueVersion)
	}
	if err == nil || errors.Is(err, io.EOF) {
		return c, nil
	}
	line := 0
	if m := yamlLine.FindStringSubmatch(err.Error()); m != nil {
		line, _ = strconv.Atoi(m[1])
		err = errors.New(m[2])
		if key := yamlUnknownKey.FindStringSubmatch(m[2]); key != nil {
			err = inputerr.Unknown("key", key[1], catalogueKeys[key[2]])
		}
	}
	return c, inputerr.At(name, line, "%w", err)
}

// readOverlay reads a user's catalogue, which may name only files that are built in.
func readOverlay(path string, builtIn catalogue) (catalogue, error) {
	f, err := os.Open(path)
	if err != nil {
		return catalogue{}, fmt.Errorf("SENTBENCH_CATALOGUE: %w", err)
	}
	defer f.Close()
	text, err := io.ReadAll(limited(f, MaxCatalogueBytes))
	if err != nil {
		return catalogue{}, inputerr.At(path, 0, "%w", err)
	}
	c, err := parseCatalogue(path, text)
	if err != nil {
		return c, err
	}
	fault := func(value string, cause error) error {
		before, _, _ := bytes.Cut(text, []byte(value))
		return inputerr.At(path, 1+bytes.Count(before, []byte("\n")), "%w", cause)
	}
	addresses := []string{c.Site}
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		if _, ok := builtIn.Files[name]; !ok {
			return c, fault(name, inputerr.Unknown("file", name, slices.Sorted(maps.Keys(builtIn.Files))))
		}
		for _, a := range c.Files[name].Copies {
			addresses = append(addresses, a.URL)
		}
	}
	for _, address := range addresses {
		if u, err := url.Parse(address); address != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
			return c, fault(address, errors.New("an address must start with http:// or https://"))
		}
	}
	return c, nil
}

// Files resolves paths against the built-in catalogue and the user's.
func (s Store) Files(paths ...string) ([]File, error) {
	builtIn, err := builtInCatalogue()
	if err != nil {
		return nil, err
	}
	var overlay catalogue
	if path := cmp.Or(s.Catalogue, os.Getenv("SENTBENCH_CATALOGUE")); path != "" {
		if overlay, err = readOverlay(path, builtIn); err != nil {
			return nil, err
		}
	}
	files := make([]File, len(paths))
	for i, path := range paths {
		f, ok := builtIn.Files[path]
		if !ok {
			panic("store: " + path + " is not in catalogue.yaml")
		}
		f = f.overlaid(overlay.Files[path])
		if overlay.Site != "" {
			site := address{URL: strings.TrimRight(overlay.Site, "/") + "/" + path}
			f.Copies = slices.Concat([]address{site}, f.Copies)
		}
		f.Path = path
		files[i] = f
	}
	return files, nil
}

// overlaid applies a user's entry. One that pins nothing new only adds
// addresses. Any other is different data, which no built-in address may stand in for.
func (f File) overlaid(user File) File {
	if id := user.identity(); id != "" && id != f.Content && !slices.Contains(f.checksums(), id) {
		user.Replaced, user.digest = true, id
		return user
	}
	f.Tokens, f.digest = user.Tokens, f.identity()
	f.Copies = slices.Concat(user.Copies, f.Copies)
	return f
}
