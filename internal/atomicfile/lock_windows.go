package atomicfile

import (
	"os"
	"time"
)

// lock takes no lock on Windows, where one would keep a draft from being
// written and renamed. A draft is free once nobody has written to it for a day.
func lock(path string) (release func(), locked bool) {
	info, err := os.Stat(path)
	return func() {}, err == nil && time.Since(info.ModTime()) > 24*time.Hour
}
