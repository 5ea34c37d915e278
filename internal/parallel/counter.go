package parallel

import (
	"sync"
	"sync/atomic"
	"time"
)

// Counter lets goroutines wait for each other's progress, for as little as microseconds.
type Counter struct {
	_        [cacheLines]byte // Waiting goroutines read count, so it has its own cache lines.
	count    atomic.Int64
	_        [cacheLines]byte
	sleepers atomic.Int32
	mu       sync.Mutex
	wake     sync.Cond
	// longWaits adds up the waits that ended in sleep. mu guards it.
	longWaits time.Duration
}

// cacheLines is the size of the pair of lines that a processor may fetch together.
const cacheLines = 128

// NewCounter returns a counter at zero.
func NewCounter() *Counter {
	c := new(Counter)
	c.wake.L = &c.mu
	return c
}

// Increment adds 1.
func (c *Counter) Increment() {
	c.count.Add(1)
	if c.sleepers.Load() == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wake.Broadcast()
}

// Await returns once the counter has reached count. It spins for about as long as a
// task takes, and then sleeps, since a goroutine that is later than that has lost
// its core and may need this one.
func (c *Counter) Await(count int) {
	if c.Value() >= count {
		return
	}
	const spins = 1 << 19
	start := time.Now()
	for range spins {
		if c.Value() >= count {
			return
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sleepers.Add(1)
	defer c.sleepers.Add(-1)
	for c.Value() < count {
		c.wake.Wait()
	}
	c.longWaits += time.Since(start)
}

// Value returns the present count.
func (c *Counter) Value() int { return int(c.count.Load()) }
