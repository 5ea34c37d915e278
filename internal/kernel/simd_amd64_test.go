//go:build !noasm

package kernel

import "testing"

// A machine with AVX-512 would otherwise leave most of the AVX2 products untested.
func TestAVX2ProductsOnAWiderMachine(t *testing.T) {
	if !hasAVX512 {
		t.Skip("the other tests run the AVX2 kernels on this machine")
	}
	hasAVX512 = false
	defer func() { hasAVX512 = true }()
	t.Run("Dots", TestDotsMatchesTwin)
	t.Run("AddProduct", TestAddProductMatchesTwin)
	t.Run("series", TestASeriesIsItsBlocks)
	t.Run("prefetching", TestProductsEmptyAPrefetcher)
	t.Run("vectors", TestVectorKernelsMatchTwins)
	t.Run("checksum", TestSIMDPathsAgreeToTheBit)
}
