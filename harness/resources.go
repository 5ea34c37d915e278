package harness

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"sentbench/internal/display"
)

const (
	// The default budget is baseMemory and memoryPerJob for each core, within
	// machineShare of the machine's memory.
	baseMemory   = 1 << 30
	memoryPerJob = 512 << 20
	machineShare = 0.6

	// For steps of largeStep bytes and more, garbage is kept to
	// tightGCPercent of the live heap, and handed back when they end.
	largeStep      = 128 << 20
	tightGCPercent = 25
)

// machineMemory is the machine's memory, or the container's or batch job's if
// that is less.
var machineMemory = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := limit(); err == nil && bytes > 0 {
			least = min(least, bytes)
		}
	}
	return int64(least)
})

// DefaultMemory returns the budget that a run on so many cores gets when
// Options gives none, on a machine with memory to spare.
func DefaultMemory(jobs int) int64 { return baseMemory + int64(jobs)*memoryPerJob }

func (o Options) budget(jobs int) int64 {
	if o.Memory > 0 {
		return min(o.Memory, machineMemory())
	}
	return min(DefaultMemory(jobs), int64(machineShare*float64(machineMemory())))
}

// checkRoom refuses work that would fail hours later, for needing more memory
// than the machine has or more disk than is free in dir.
func checkRoom(what string, memory, disk int64, dir string) error {
	if memory > machineMemory() {
		return fmt.Errorf("%s needs about %s of memory, and there is %s; use a larger machine, or a smaller vocabulary or dimension",
			what, display.Size(memory), display.Size(machineMemory()))
	}
	if free, err := freeDisk(nearestExisting(dir)); err == nil && disk > free {
		return fmt.Errorf("%s needs about %s of disk in %s, and %s is free", what, display.Size(disk), dir, display.Size(free))
	}
	return nil
}

// nearestExisting returns dir, or the folder in which it would be made.
func nearestExisting(dir string) string {
	if _, err := os.Stat(dir); err == nil || dir == filepath.Dir(dir) {
		return dir
	}
	return nearestExisting(filepath.Dir(dir))
}

func (p *Plan) checkFits(cache *Cache, toDo map[*node]bool) error {
	disk := p.estimate(toDo).Disk + downloads(toDo)
	for _, n := range p.nodes {
		if !toDo[n] {
			continue
		}
		if n.Memory > machineMemory() {
			return &StepError{n.Step, checkRoom(n.String(), n.Memory, 0, cache.root)}
		}
		// A checkpoint, or another process's work on the step, has taken its room already.
		used, _ := measure(cache.path(workDir, n.key))
		disk -= min(used, n.Disk)
	}
	if err := checkRoom("the run", 0, disk, cache.Dir()); err != nil {
		return fmt.Errorf("%w; make room, as with `sentbench cache prune`, or set SENTBENCH_CACHE", err)
	}
	return nil
}

// tightenGC collects garbage more often while large steps run, since by default
// it could double the process's size. Their heaps hold numbers, not pointers, so
// that is cheap. A hard limit would thrash on an estimate that is too low.
func tightenGC(bytes int64) (restore func()) {
	if bytes < largeStep || os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(tightGCPercent)
	return func() { debug.SetGCPercent(before) }
}
