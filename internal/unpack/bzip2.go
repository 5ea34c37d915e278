package unpack

import (
	"context"
	"io"
	"regexp"

	"github.com/cosnicolaou/pbzip2"

	"sentbench/internal/parallel"
)

// mostBzip2Workers bounds memory, since one block may unpack to 46 MB. So many
// workers are faster than any reader of their output.
const mostBzip2Workers = 16

// bzip2Header matches a stream's header and the mark of its first block, or
// the start of the mark that ends an empty stream. "BZh" alone could be text.
var bzip2Header = regexp.MustCompile(`^BZh[1-9](1AY&SY|\x17rE8P)`)

// bzip2Reader unpacks blocks on several cores, whether they form one stream or many.
type bzip2Reader struct {
	io.Reader
	cancel context.CancelFunc
}

func newBzip2Reader(ctx context.Context, source io.Reader) bzip2Reader {
	ctx, cancel := context.WithCancel(ctx)
	workers := pbzip2.BZConcurrency(min(parallel.Jobs(ctx), mostBzip2Workers))
	return bzip2Reader{pbzip2.NewReader(ctx, source, pbzip2.DecompressionOptions(workers)), cancel}
}

// Close ends the workers. The library does that in the first Read after a cancellation.
func (b bzip2Reader) Close() error {
	b.cancel()
	_, _ = b.Read(nil)
	return nil
}
