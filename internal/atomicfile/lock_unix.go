//go:build !windows

package atomicfile

import (
	"os"
	"syscall"
)

// lock tries to lock a draft until release is called or the process ends.
func lock(path string) (release func(), locked bool) {
	// NFS gives an exclusive lock only on a file that is open for writing.
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return func() {}, false
	}
	err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	return func() { f.Close() }, err == nil
}
