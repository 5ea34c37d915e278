//go:build !linux && !darwin

package harness

import (
	"io/fs"
	"os"
	"time"
)

// inodeChange knows no time of change here, so files are hashed in every run.
func inodeChange(*os.File, fs.FileInfo) (inode uint64, changed time.Time, kept bool) {
	return 0, time.Time{}, false
}
