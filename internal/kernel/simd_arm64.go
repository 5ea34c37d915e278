//go:build !noasm

package kernel

const (
	simdName  = "neon"
	hasSIMD   = true // every arm64 CPU has NEON
	hasAVX512 = false
)

// NEON has one size of register, so the wide kernels take no rows and no columns.

func wideDots([]float32, int, *Rows, *Rows, *Prefetcher) int               { return 0 }
func wideProduct(*Rows, []float32, int, int, *Rows, bool, *Prefetcher) int { return 0 }
func wideResiduals(_, _, _, _ []float32) int                               { return 0 }
func axpyAVX512([]float32, float32, []float32)                             {}
