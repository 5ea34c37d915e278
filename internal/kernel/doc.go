// Package kernel holds the float32 primitives that every algorithm is written
// over: small matrix products on gathered rows, and a few element-wise passes.
//
// Each has a plain Go twin, which the noasm build tag selects. The SIMD paths
// keep one order of summation, so they give the same bytes as each other; the
// plain twins round differently, having no fused multiply-add. On any one path,
// an element of a result does not depend on which other rows shared the call.
//
// Assembly is not inlined, so call once for a tile, not once for a pair of rows.
// A [Series] serves many tiles with one call.
package kernel
