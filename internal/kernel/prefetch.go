package kernel

import "unsafe"

// Prefetcher lists rows that later work will need. A product that is given one
// starts to load a row, from the last to the first, after each few rows of its own
// result. Asking for one at a time lets the loads overlap the arithmetic, where
// asking for many would stall it. The zero Prefetcher is empty.
type Prefetcher struct {
	// The assembly reads these fields by their offsets. stride and width are in bytes.
	left          int
	data          *float32
	index         *int32
	stride, width int
}

// Expect replaces the list.
func (p *Prefetcher) Expect(r Rows) {
	*p = Prefetcher{left: len(r.index), data: unsafe.SliceData(r.data), index: unsafe.SliceData(r.index), stride: 4 * r.stride, width: 4 * r.width}
}

func (p *Prefetcher) address() *byte { return (*byte)(unsafe.Pointer(p)) }
