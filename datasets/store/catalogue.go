package store

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"sentbench/configs/yamlfile"
	"sentbench/internal/inputerr"
)

const catalogueVersion = 1

//go:embed catalogue.yaml
var catalogueText string

// catalogue is catalogue.yaml, or a user's file of the same form.
type catalogue struct {
	Version int
	Site    string // the address of a folder laid out like a mirror
	Files   map[string]entry
	Notices map[string][]string // by folder
}

// entry is what a catalogue says of one file.
type entry struct {
	Content checksum // of what an archive holds, however it was packed
	Tokens  int64
	Copies  []address
}

// address is one known copy of a file. A copy that only mirrors hold has no URL.
type address struct {
	URL      string
	Member   string // If set, the URL gives a .tar.gz, and the file is this member.
	Bytes    int64
	Checksum checksum
}

// String gives the address for messages, without a password.
func (a address) String() string {
	shown := a.URL
	if u, err := url.Parse(a.URL); err == nil {
		shown = u.Redacted()
	}
	if a.Member != "" {
		shown += " (its member " + a.Member + ")"
	}
	return shown
}

// checksums lists those of the whole file, one for each known packing.
func (e entry) checksums() []checksum {
	var sums []checksum
	for _, a := range e.Copies {
		if a.Checksum != "" && a.Member == "" {
			sums = append(sums, a.Checksum)
		}
	}
	return sums
}

// digest stands for the file's content. It is empty if the entry has no checksum.
func (e entry) digest() checksum { return cmp.Or(e.Content, cmp.Or(e.checksums()...)) }

// File is one file of the built-in data.
type File struct {
	Path string // inside a mirror, with slashes
	// Digest identifies the content. It is empty for a file that changes upstream.
	Digest string
	// Replaced says that the user's catalogue gives other data under this name.
	Replaced bool
	// Tokens is the size of a corpus, if the user's catalogue gives one.
	Tokens int64

	content   checksum
	checksums []checksum // A copy that has one of these is accepted, whatever content says.
	addresses []address
	notices   []string
}

// Files looks up paths in the built-in catalogue, with the user's laid over it.
func (s Store) Files(paths ...string) ([]File, error) {
	builtIn, err := builtInCatalogue()
	if err != nil {
		return nil, err
	}
	var user catalogue
	if name := cmp.Or(s.Catalogue, os.Getenv("SENTBENCH_CATALOGUE")); name != "" {
		if user, err = readUserCatalogue(name, builtIn); err != nil {
			return nil, err
		}
	}
	files := make([]File, len(paths))
	for i, name := range paths {
		usual, ok := builtIn.Files[name]
		if !ok {
			return nil, fmt.Errorf("%s is not in catalogue.yaml", name)
		}
		f := merge(usual, user.Files[name])
		f.Path = name
		f.notices = builtIn.Notices[path.Dir(name)]
		if user.Site != "" {
			f.addresses = slices.Insert(f.addresses, 0, address{URL: strings.TrimRight(user.Site, "/") + "/" + name})
		}
		files[i] = f
	}
	return files, nil
}

// merge applies a user's entry. One without a new digest only adds addresses.
// Any other describes different data, for which no built-in address may stand in.
func merge(usual, user entry) File {
	f := File{Tokens: user.Tokens}
	copies := slices.Concat(user.Copies, usual.Copies)
	defining := usual
	if digest := user.digest(); digest != "" && digest != usual.Content && !slices.Contains(usual.checksums(), digest) {
		f.Replaced = true
		copies = slices.Clone(user.Copies)
		defining = user
	}
	f.Digest = string(defining.digest())
	f.content = defining.Content
	// Where the content's checksum is known, a user's further copy must have that content.
	f.checksums = defining.checksums()
	if f.content == "" {
		f.checksums = entry{Copies: copies}.checksums()
	}
	f.addresses = slices.DeleteFunc(copies, func(a address) bool { return a.URL == "" })
	return f
}

var builtInCatalogue = sync.OnceValues(func() (catalogue, error) {
	return parseCatalogue("catalogue.yaml", catalogueText)
})

func parseCatalogue(name, text string) (c catalogue, err error) {
	document, err := yamlfile.Parse(strings.NewReader(text), name)
	if err != nil || document == nil {
		return c, err
	}
	var head struct{ Version int }
	_ = document.Decode(&head) // A newer version may have other keys. Any fault shows below.
	if head.Version > catalogueVersion {
		return c, inputerr.At(name, 0, "the catalogue has version %d, and this sentbench reads up to %d", head.Version, catalogueVersion)
	}
	err = yamlfile.Decode(document, name, &c)
	return c, err
}

// readUserCatalogue reads a catalogue that may name only files that are built in.
func readUserCatalogue(name string, builtIn catalogue) (catalogue, error) {
	f, err := os.Open(name)
	if err != nil {
		return catalogue{}, fmt.Errorf("SENTBENCH_CATALOGUE: %w", err)
	}
	defer f.Close()
	text, err := yamlfile.ReadText(f, name)
	if err != nil {
		return catalogue{}, err
	}
	c, err := parseCatalogue(name, text)
	if err != nil {
		return c, err
	}
	faultAt := func(value string, cause error) error {
		before, _, _ := strings.Cut(text, value)
		return inputerr.At(name, 1+strings.Count(before, "\n"), "%w", cause)
	}
	addresses := []string{c.Site}
	for _, file := range slices.Sorted(maps.Keys(c.Files)) {
		if _, ok := builtIn.Files[file]; !ok {
			return c, faultAt(file, inputerr.Unknown("file", file, slices.Sorted(maps.Keys(builtIn.Files))))
		}
		for _, a := range c.Files[file].Copies {
			addresses = append(addresses, a.URL)
		}
	}
	for _, address := range addresses {
		u, err := url.Parse(address)
		isWeb := err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
		if address != "" && !isWeb {
			return c, faultAt(address, errors.New("an address must start with http:// or https://"))
		}
	}
	return c, nil
}
