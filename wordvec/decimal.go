package wordvec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"strconv"

	"sentbench/internal/rawbytes"
)

// parseField parses any number. One too large for a float32 becomes infinite.
func parseField(field []byte) (float32, bool) {
	x, err := strconv.ParseFloat(rawbytes.String(field), 32)
	return float32(x), err == nil || errors.Is(err, strconv.ErrRange)
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parsePlain fills values from text, and reports whether that held exactly so
// many finite numbers, separated by single spaces. Each is correctly rounded.
//
// Nearly every value in a file of vectors is like -0.12345. Its digits and its
// power of ten are exact as float64s, so their quotient is correctly rounded;
// rounding that again to float32 can err only from exactly half way. Such a
// value, and one of any other shape, goes to strconv.
func parsePlain(text []byte, values []float32) bool {
	const (
		dropped = 1<<29 - 1 // the bits of a float64 that a float32 lacks
		halfWay = 1 << 28
		reach   = len("-0.") + 2*8
	)
	at := 0
	for i := range values {
		if at+reach <= len(text) {
			window := (*[reach]byte)(text[at:])
			sign := 0
			if window[0] == '-' { // no branch: the compiler sets sign from the flag
				sign = 1
			}
			units := uint64(window[sign] - '0')
			fraction, digits := leadingDigits(window[sign+2:])
			if digits == 8 {
				more, n := leadingDigits(window[sign+10:])
				fraction, digits = fraction*powersOfTen[n]+more, 8+n
			}
			if end := sign + 2 + digits; units <= 9 && window[sign+1] == '.' && digits < exactDigits && window[end] == ' ' {
				scale := powersOfTen[digits]
				x := float64(int64(units*scale+fraction)) / float64(int64(scale))
				if math.Float64bits(x)&dropped != halfWay {
					values[i] = math.Float32frombits(math.Float32bits(float32(x)) | uint32(sign)<<31)
					at += end + 1
					continue
				}
			}
		}
		if at >= len(text) {
			return false
		}
		field, _, _ := bytes.Cut(text[at:], []byte(" "))
		var ok bool
		if values[i], ok = parseField(field); !ok || checkFinite(values[i:i+1]) != nil {
			return false
		}
		at += len(field) + 1
	}
	return at == len(text)+1
}

// leadingDigits returns the value and number of the digits that start the 8
// bytes of text, working on all of them at once.
func leadingDigits(text []byte) (value uint64, n int) {
	x := binary.LittleEndian.Uint64(text) ^ 0x3030303030303030
	n = bits.TrailingZeros64((x+0x7676767676767676|x)&0x8080808080808080) / 8
	x <<= uint(64 - 8*n)
	x = (x * (10<<8 + 1)) >> 8 & 0x00ff00ff00ff00ff
	x = (x * (100<<16 + 1)) >> 16 & 0x0000ffff0000ffff
	return (x * (10000<<32 + 1)) >> 32, n
}
