//go:build !linux

package kernel

// PreferHugePages is a hint that only Linux takes.
func PreferHugePages[T float32 | int32]([]T) {}
