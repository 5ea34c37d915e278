package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares random row access most of its page-table walks.
func preferHugePages(data []float32) {
	const worthwhile = 4 << 20
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 4*len(data))
	if len(bytes) < worthwhile {
		return
	}
	skip := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // only a hint
}
