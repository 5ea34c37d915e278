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
	const zfs, lustre, gpfs, beegfs = 0x2fc12fc1, 0x0bd00bd0, 0x47504653, 0x19830326
	var system unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &system) == nil {
		switch uint32(system.Type) {
		case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC,
			unix.OVERLAYFS_SUPER_MAGIC, unix.NFS_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC, zfs, lustre, gpfs, beegfs:
			kept = true
		}
	}
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, time.Unix(stat.Ctim.Unix()), kept
}
