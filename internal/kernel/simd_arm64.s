//go:build !noasm

#include "textflag.h"

// A pair of registers stands for one AVX2 register, and sums are taken in the
// same order as there, so that both paths give the same bytes.

// Go's assembler lacks these. Each is d = n op m on four floats, by register number.
#define FADD4(m, n, d) WORD $(0x4E20D400 | (m)<<16 | (n)<<5 | (d))
#define FSUB4(m, n, d) WORD $(0x4EA0D400 | (m)<<16 | (n)<<5 | (d))
#define FMUL4(m, n, d) WORD $(0x6E20DC00 | (m)<<16 | (n)<<5 | (d))
#define FDIV4(m, n, d) WORD $(0x6E20FC00 | (m)<<16 | (n)<<5 | (d))
#define FMAX4(m, n, d) WORD $(0x4E20F400 | (m)<<16 | (n)<<5 | (d))
#define FMIN4(m, n, d) WORD $(0x4EA0F400 | (m)<<16 | (n)<<5 | (d))
#define FADDP4(m, n, d) WORD $(0x6E20D400 | (m)<<16 | (n)<<5 | (d))

#define ZERO(v) VEOR v.B16, v.B16, v.B16
#define ZERO8 ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3); ZERO(V4); ZERO(V5); ZERO(V6); ZERO(V7)
#define CONSTANT(bits, v) MOVW $bits, R9; VDUP R9, v.S4

// SUM leaves ((0+2)+(1+3)) + ((4+6)+(5+7)) of a pair's lanes in F30.
#define SUM(low, high) \
	VZIP1 high.D2, low.D2, V30.D2; \
	VZIP2 high.D2, low.D2, V31.D2; \
	FADD4(31, 30, 30);             \
	FADDP4(30, 30, 30);            \
	FADDP4(30, 30, 30)

// In the products, R5 to R8 hold b's data, index, count and stride.

// B_ROW finds b's row R11+offset, or row R11 if that is past the end.
#define B_ROW(offset, to) \
	ADD  $offset, R11, to; \
	CMP  R7, to;           \
	CSEL LT, to, R11, to;  \
	MOVW (R6)(to<<2), to;  \
	MADD R8, R5, to, to

#define DOT_STEP(row, low, high) \
	VLD1.P 32(row), [V18.S4, V19.S4]; \
	VFMLA  V18.S4, V16.S4, low.S4;    \
	VFMLA  V19.S4, V17.S4, high.S4

#define DOT_STORE(low, high) \
	SUM(low, high);          \
	FMOVS F30, (R0)(R11<<2); \
	ADD   $1, R11;           \
	CMP   R7, R11;           \
	BEQ   nextRow

// PREFETCH_ROW starts to load the next row of the Prefetcher in R21, if there is
// one. It overwrites R12 to R14.
#define PREFETCH_ROW \
	CBZ  R21, prefetched;      \
	MOVD (R21), R12;           \
	CBZ  R12, prefetched;      \
	SUB  $1, R12;              \
	MOVD R12, (R21);           \
	LDP  8(R21), (R13, R14);   \
	MOVW (R14)(R12<<2), R12;   \
	MOVD 24(R21), R14;         \
	MADD R14, R13, R12, R12;   \
	MOVD 32(R21), R14;         \
line:                          \
	PRFM (R12), PLDL1KEEP;     \
	ADD  $64, R12;             \
	SUBS $64, R14;             \
	BGT  line;                 \
prefetched:

TEXT ·dotsSIMD(SB), NOSPLIT, $0-96
	MOVD queue+88(FP), R21
	MOVD dst+0(FP), R0
	MOVD step+8(FP), R10
	MOVD a+16(FP), R1
	MOVD aIndex+24(FP), R2
	MOVD aCount+32(FP), R3
	MOVD aStride+40(FP), R4
	MOVD b+48(FP), R5
	MOVD bIndex+56(FP), R6
	MOVD bCount+64(FP), R7
	MOVD bStride+72(FP), R8

row:
	MOVD $0, R11

four:
	MOVW (R2), R12
	MADD R4, R1, R12, R12
	B_ROW(0, R13)
	B_ROW(1, R14)
	B_ROW(2, R15)
	B_ROW(3, R19)
	ZERO8
	ZERO(V8); ZERO(V9); ZERO(V10); ZERO(V11); ZERO(V12); ZERO(V13); ZERO(V14); ZERO(V15)
	MOVD width+80(FP), R9

columns:
	VLD1.P 32(R12), [V16.S4, V17.S4]
	DOT_STEP(R13, V0, V1)
	DOT_STEP(R14, V2, V3)
	DOT_STEP(R15, V4, V5)
	DOT_STEP(R19, V6, V7)
	SUBS   $32, R9
	BEQ    summed

	// The odd groups of eight columns have their own sums.
	VLD1.P 32(R12), [V16.S4, V17.S4]
	DOT_STEP(R13, V8, V9)
	DOT_STEP(R14, V10, V11)
	DOT_STEP(R15, V12, V13)
	DOT_STEP(R19, V14, V15)
	SUBS   $32, R9
	BGT    columns

summed:
	FADD4(8, 0, 0); FADD4(9, 1, 1); FADD4(10, 2, 2); FADD4(11, 3, 3)
	FADD4(12, 4, 4); FADD4(13, 5, 5); FADD4(14, 6, 6); FADD4(15, 7, 7)
	DOT_STORE(V0, V1)
	DOT_STORE(V2, V3)
	DOT_STORE(V4, V5)
	DOT_STORE(V6, V7)
	B      four

nextRow:
	PREFETCH_ROW
	ADD  R10, R0
	ADD  $4, R2
	SUBS $1, R3
	BGT  row
	RET

#define FIRST_TERM ZERO8; MOVD R0, R13; MOVD $0, R11

// NEXT_TERM broadcasts a coefficient to V24, and points R14 at its row of b.
#define NEXT_TERM \
	VLD1R (R13), [V24.S4];    \
	ADD   R20, R13;           \
	MOVW  (R6)(R11<<2), R14;  \
	MADD  R8, R15, R14, R14;  \
	ADD   $1, R11;            \
	CMP   R7, R11

TEXT ·addProductSIMD(SB), NOSPLIT, $0-112
	MOVD queue+104(FP), R21
	MOVBU replace+96(FP), R19
	MOVD c+0(FP), R1
	MOVD cIndex+8(FP), R2
	MOVD cCount+16(FP), R3
	MOVD cStride+24(FP), R4
	MOVD coefficients+32(FP), R0
	MOVD iStep+40(FP), R10
	MOVD jStep+48(FP), R20
	MOVD b+56(FP), R5
	MOVD bIndex+64(FP), R6
	MOVD bCount+72(FP), R7
	MOVD bStride+80(FP), R8

row:
	MOVW.P 4(R2), R12
	MADD   R4, R1, R12, R12
	MOVD   R5, R15
	MOVD   width+88(FP), R9

wide:
	CMP $128, R9
	BLT narrow
	FIRST_TERM

wideTerm:
	NEXT_TERM
	VLD1.P 64(R14), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1   (R14), [V20.S4, V21.S4, V22.S4, V23.S4]
	VFMLA  V16.S4, V24.S4, V0.S4
	VFMLA  V17.S4, V24.S4, V1.S4
	VFMLA  V18.S4, V24.S4, V2.S4
	VFMLA  V19.S4, V24.S4, V3.S4
	VFMLA  V20.S4, V24.S4, V4.S4
	VFMLA  V21.S4, V24.S4, V5.S4
	VFMLA  V22.S4, V24.S4, V6.S4
	VFMLA  V23.S4, V24.S4, V7.S4
	BLT    wideTerm
	CBNZ   R19, wideStore
	MOVD   R12, R14
	VLD1.P 64(R14), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1   (R14), [V20.S4, V21.S4, V22.S4, V23.S4]
	FADD4(16, 0, 0); FADD4(17, 1, 1); FADD4(18, 2, 2); FADD4(19, 3, 3)
	FADD4(20, 4, 4); FADD4(21, 5, 5); FADD4(22, 6, 6); FADD4(23, 7, 7)

wideStore:
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R12)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R12)
	ADD    $128, R15
	SUB    $128, R9
	B      wide

narrow:
	CBZ R9, nextRow
	FIRST_TERM

narrowTerm:
	NEXT_TERM
	VLD1   (R14), [V16.S4, V17.S4]
	VFMLA  V16.S4, V24.S4, V0.S4
	VFMLA  V17.S4, V24.S4, V1.S4
	BLT    narrowTerm
	CBNZ   R19, narrowStore
	VLD1   (R12), [V16.S4, V17.S4]
	FADD4(16, 0, 0); FADD4(17, 1, 1)

narrowStore:
	VST1.P [V0.S4, V1.S4], 32(R12)
	ADD    $32, R15
	SUB    $32, R9
	B      narrow

nextRow:
	PREFETCH_ROW
	ADD  R10, R0
	SUBS $1, R3
	BGT  row
	RET

#define DOT_EIGHT(low, high) VLD1.P 32(R0), [V16.S4, V17.S4]; DOT_STEP(R1, low, high)

TEXT ·dotSIMD(SB), NOSPLIT, $0-52
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R2
	MOVD y_base+24(FP), R1
	ZERO8

wide:
	CMP $32, R2
	BLT narrow
	DOT_EIGHT(V0, V1)
	DOT_EIGHT(V2, V3)
	DOT_EIGHT(V4, V5)
	DOT_EIGHT(V6, V7)
	SUB $32, R2
	B   wide

narrow:
	CBZ R2, done
	DOT_EIGHT(V0, V1)
	SUB $8, R2
	B   narrow

done:
	FADD4(2, 0, 0); FADD4(3, 1, 1)
	FADD4(6, 4, 4); FADD4(7, 5, 5)
	FADD4(4, 0, 0); FADD4(5, 1, 1)
	SUM(V0, V1)
	FMOVS F30, ret+48(FP)
	RET

TEXT ·axpySIMD(SB), NOSPLIT, $0-56
	MOVD  y_base+0(FP), R0
	MOVD  y_len+8(FP), R2
	FMOVS a+24(FP), F24
	MOVD  x_base+32(FP), R1
	VDUP  V24.S[0], V16.S4
	VDUP  V24.S[0], V17.S4

next:
	CBZ    R2, done
	VLD1   (R0), [V0.S4, V1.S4]
	DOT_STEP(R1, V0, V1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	SUB    $8, R2
	B      next

done:
	RET

TEXT ·scaleSIMD(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R2
	FMOVS a+24(FP), F24
	MOVD  x_base+32(FP), R1
	VDUP  V24.S[0], V24.S4

next:
	CBZ    R2, done
	VLD1.P 32(R1), [V0.S4, V1.S4]
	FMUL4(24, 0, 0); FMUL4(24, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	SUB    $8, R2
	B      next

done:
	RET

// HORNER sets to = from·V2 + coefficient.
#define HORNER(coefficient, from, to) VMOV coefficient.B16, to.B16; VFMLA from.S4, V2.S4, to.S4

// The method and the constants are those of the AVX2 generator.
TEXT ·residualsSIMD(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R4
	MOVD scores_base+24(FP), R1
	MOVD targets_base+48(FP), R2
	MOVD weights_base+72(FP), R3
	CONSTANT(0x41f00000, V16) // 30
	CONSTANT(0xc1f00000, V17) // −30
	CONSTANT(0xbfb8aa3b, V18) // −1/ln 2
	CONSTANT(0x4b400000, V19) // 3·2²²
	CONSTANT(0x3aaddd0a, V20) // the polynomial, from its highest power
	CONSTANT(0x3c1e7544, V21)
	CONSTANT(0x3d635ba9, V22)
	CONSTANT(0x3e75fcde, V23)
	CONSTANT(0x3f317215, V24)
	CONSTANT(0x3f800000, V25) // 1

next:
	CBZ    R4, done
	VLD1.P 16(R1), [V0.S4]
	FMIN4(16, 0, 0)
	FMAX4(17, 0, 0)
	VMOV   V19.B16, V1.B16
	VFMLA  V18.S4, V0.S4, V1.S4
	FSUB4(1, 19, 2)
	VFMLA  V18.S4, V0.S4, V2.S4
	HORNER(V21, V20, V3)
	HORNER(V22, V3, V4)
	HORNER(V23, V4, V3)
	HORNER(V24, V3, V4)
	HORNER(V25, V4, V3)
	VSHL   $23, V1.S4, V1.S4
	VADD   V1.S4, V3.S4, V3.S4
	FADD4(25, 3, 3)
	VLD1.P 16(R3), [V4.S4]
	FDIV4(3, 4, 3)
	VLD1.P 16(R2), [V4.S4]
	FSUB4(3, 4, 3)
	VST1.P [V3.S4], 16(R0)
	SUB    $4, R4
	B      next

done:
	RET

// ADAGRAD moves value against d, and stores it and its sum of squares.
#define ADAGRAD(value, d, valueAt, squaresAt) \
	VLD1   (squaresAt), [V4.S4];    \
	VUSHR  $1, V4.S4, V5.S4;        \
	VSUB   V5.S4, V16.S4, V5.S4;    \
	FMUL4(5, 5, 6);                 \
	FMUL4(4, 6, 6);                 \
	VMOV   V18.B16, V7.B16;         \
	VFMLA  V17.S4, V6.S4, V7.S4;    \
	FMUL4(7, 5, 5);                 \
	VFMLS  V5.S4, d.S4, value.S4;   \
	VFMLA  d.S4, d.S4, V4.S4;       \
	VST1.P [value.S4], 16(valueAt); \
	VST1.P [V4.S4], 16(squaresAt)

TEXT ·adaGradPairSIMD(SB), NOSPLIT, $0-100
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R4
	MOVD  xSquares_base+24(FP), R1
	MOVD  y_base+48(FP), R2
	MOVD  ySquares_base+72(FP), R3
	FMOVS factor+96(FP), F24
	VDUP  V24.S[0], V24.S4
	CONSTANT(0x5f375a86, V16)
	CONSTANT(0xbf000000, V17) // −0.5
	CONSTANT(0x3fc00000, V18) // 1.5

next:
	CBZ  R4, done
	VLD1 (R0), [V0.S4]
	VLD1 (R2), [V1.S4]
	FMUL4(24, 1, 2)
	FMUL4(24, 0, 3)
	ADAGRAD(V0, V2, R0, R1)
	ADAGRAD(V1, V3, R2, R3)
	SUB  $4, R4
	B    next

done:
	RET
