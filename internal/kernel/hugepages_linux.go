package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// PreferHugePages spares a large array, not yet touched, most of its page
// faults, and random access to it most of its page-table walks.
func PreferHugePages[T float32 | int32](data []T) {
	const worthwhile = 4 << 20
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 4*cap(data))
	if len(bytes) < worthwhile {
		return
	}
	skip := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // only a hint
}
