package atomicfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const draftPrefix = ".partial-"

// draftName matches the prefix followed by [rand.Text], and so no file of a user's.
var draftName = regexp.MustCompile(`^\.partial-[A-Z2-7]{26}$`)

var (
	naming  sync.RWMutex // held for reading while drafts are made or named
	unnamed sync.Map     // the paths of this process's drafts
	swept   sync.Map     // the folders that this process has cleared of stale drafts
)

// draft is a file that is being written under a temporary name.
type draft struct {
	partial, path string
	lock          *flock.Flock // shows that its writer is alive
}

// createDraft starts a draft beside path.
func createDraft(path string) (draft, *os.File, error) {
	dir := filepath.Dir(path)
	if _, done := swept.LoadOrStore(dir, nil); !done {
		removeDrafts(dir, isStale)
	}
	naming.RLock()
	defer naming.RUnlock()
	partial := filepath.Join(dir, draftPrefix+rand.Text())
	f, err := os.OpenFile(partial, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return draft{}, nil, err
	}
	unnamed.Store(partial, nil)
	d := draft{partial, path, lockOf(partial)}
	if locksDrafts {
		_, _ = d.lock.TryLock() // Where locks do not work, nobody can take it for stale either.
	}
	return d, f, nil
}

// On Windows a lock would keep a draft from being written and renamed.
const locksDrafts = runtime.GOOS != "windows"

// lockOf opens the draft for writing, as NFS demands of an exclusive lock.
func lockOf(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDWR)) }

// isStale says whether a draft's writer was killed, which released its lock.
func isStale(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Size() == 0 && time.Since(info.ModTime()) < time.Minute {
		return false // Its writer may be about to lock it.
	}
	if !locksDrafts {
		return time.Since(info.ModTime()) > 24*time.Hour
	}
	lock := lockOf(path)
	defer lock.Close()
	locked, _ := lock.TryLock()
	return locked
}

// RemoveDrafts removes every draft from a folder that nobody else is writing to.
func RemoveDrafts(dir string) { removeDrafts(dir, func(string) bool { return true }) }

// removeDrafts ignores errors, since a draft that stays only takes up room.
func removeDrafts(dir string, chosen func(path string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Type().IsRegular() && draftName.MatchString(entry.Name()) && chosen(path) {
			_ = os.Remove(path)
		}
	}
}

// Abandon prepares for an exit in mid-write. It lets any group that is being
// named finish, removes the other drafts, and blocks every writer for good.
func Abandon() {
	naming.Lock()
	for path := range unnamed.Range {
		_ = os.Remove(path.(string)) // Nothing more can be done for it.
	}
}
