package harness

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// inodeChange returns a file's inode and its time of change, and whether the
// file system is known to keep that time. FAT and many FUSE systems do not.
func inodeChange(f *os.File, info fs.FileInfo) (inode uint64, changed time.Time, kept bool) {
	var system unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &system) == nil {
		name := unix.ByteSliceToString(system.Fstypename[:])
		kept = name == "apfs" || name == "hfs" || name == "nfs"
	}
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, time.Unix(stat.Ctimespec.Unix()), kept
}
