package rawbytes

import (
	"encoding/binary"
	"math"
)

// DecodeFloats fills values from little-endian floats of 2, 4 or 8 bytes each.
func DecodeFloats(values []float32, raw []byte, width int) {
	switch width {
	case 2:
		for i := range values {
			values[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	case 4:
		copy(Of(values), raw)
	default:
		for i := range values {
			values[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:])))
		}
	}
}

// fromHalf widens a float16. Multiplying corrects the exponent's bias, for
// subnormal values too.
func fromHalf(half uint16) float32 {
	const exponent = 0x7c00
	bits := uint32(half&0x8000)<<16 | uint32(half&0x7fff)<<13
	if half&exponent == exponent {
		return math.Float32frombits(bits | 0x7f800000)
	}
	return math.Float32frombits(bits) * 0x1p112
}
