//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// This is the method of overlap_amd64.s, with the eight children in two halves.

// FCMGE sets the lanes of Vd in which Vn ≥ Vm, for four float32s. Go's assembler lacks it.
#define FCMGE(m, n, d) WORD $(0x6e20e400 | m<<16 | n<<5 | d)

// OVERLAP compares the children with the box on one axis, whose bounds are in the registers numbered
// low and high. It clears the lanes of V16 and V17 whose children lie apart from the box.
#define OVERLAP(axis, low, high) \
	FLDPQ (node_min+32*axis)(R8), (F20, F21) \
	FLDPQ (node_max+32*axis)(R8), (F22, F23) \
	FCMGE(20, high, 20)                      \
	FCMGE(21, high, 21)                      \
	FCMGE(low, 22, 22)                       \
	FCMGE(low, 23, 23)                       \
	VAND  V22.B16, V20.B16, V20.B16          \
	VAND  V23.B16, V21.B16, V21.B16          \
	VAND  V20.B16, V16.B16, V16.B16          \
	VAND  V21.B16, V17.B16, V17.B16

// func overlappingChildrenSIMD(nodes *node, open *int32, n int, b *AABB, out *int32, lanes *[256][8]uint8) int
TEXT ·overlappingChildrenSIMD(SB), NOSPLIT, $0-56
	MOVD nodes+0(FP), R0
	MOVD open+8(FP), R1
	MOVD n+16(FP), R2
	MOVD b+24(FP), R3
	MOVD out+32(FP), R4
	MOVD lanes+40(FP), R5
	MOVD $node__size, R6
	MOVD ZR, R10

	ADD   $AABB_Min, R3, R7
	VLD3R (R7), [V0.S4, V1.S4, V2.S4]
	ADD   $AABB_Max, R3, R7
	VLD3R (R7), [V3.S4, V4.S4, V5.S4]

	// Each child's lane starts as its bit of the mask, so the sum of the lanes that are left is the mask.
	VMOVQ $0x0000000200000001, $0x0000000800000004, V6
	VSHL  $4, V6.S4, V7.S4

next:
	MOVWU.P 4(R1), R7
	MADD    R6, R0, R7, R8
	VMOV    V6.B16, V16.B16
	VMOV    V7.B16, V17.B16
	OVERLAP(0, 0, 3)
	OVERLAP(1, 1, 4)
	OVERLAP(2, 2, 5)
	VORR    V17.B16, V16.B16, V16.B16
	VADDV   V16.S4, V16
	VMOV    V16.S[0], R8
	VCNT    V16.B8, V16.B8
	VMOV    V16.B[0], R9

	FMOVD   (R5)(R8<<3), F16
	VUXTL   V16.B8, V16.H8
	LSL     $3, R7
	VDUP    R7, V17.S4
	VUADDW  V16.H4, V17.S4, V18.S4
	VUADDW2 V16.H8, V17.S4, V19.S4
	ADD     R10<<2, R4, R8
	VST1    [V18.S4, V19.S4], (R8)
	ADD     R9, R10

	SUB  $1, R2
	CBNZ R2, next

	MOVD R10, ret+48(FP)
	RET
