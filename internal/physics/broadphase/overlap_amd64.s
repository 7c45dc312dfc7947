//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each node writes eight children, those that overlap first, and the output
// moves on by their number. So no branch depends on a box.

// func overlappingChildrenSIMD(nodes *node, open *int32, n int, b *AABB, out *int32, lanes *[256][8]uint8) int
TEXT ·overlappingChildrenSIMD(SB), NOSPLIT, $0-56
	MOVQ nodes+0(FP), R8
	MOVQ open+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ b+24(FP), AX
	MOVQ out+32(FP), DI
	MOVQ lanes+40(FP), R9
	XORQ DX, DX

	VBROADCASTSS AABB_Min+0(AX), Y0
	VBROADCASTSS AABB_Min+4(AX), Y1
	VBROADCASTSS AABB_Min+8(AX), Y2
	VBROADCASTSS AABB_Max+0(AX), Y3
	VBROADCASTSS AABB_Max+4(AX), Y4
	VBROADCASTSS AABB_Max+8(AX), Y5

next:
	MOVL   (SI), AX
	IMUL3Q $node__size, AX, AX
	VCMPPS $0x12, node_max+0(R8)(AX*1), Y0, Y6  // less or equal
	VCMPPS $0x12, node_max+32(R8)(AX*1), Y1, Y7
	VCMPPS $0x12, node_max+64(R8)(AX*1), Y2, Y8
	VCMPPS $0x1d, node_min+0(R8)(AX*1), Y3, Y9  // greater or equal
	VCMPPS $0x1d, node_min+32(R8)(AX*1), Y4, Y10
	VCMPPS $0x1d, node_min+64(R8)(AX*1), Y5, Y11
	VANDPS Y7, Y6, Y6
	VANDPS Y9, Y8, Y8
	VANDPS Y11, Y10, Y10
	VANDPS Y8, Y6, Y6
	VANDPS Y10, Y6, Y6

	VMOVMSKPS    Y6, AX
	VPBROADCASTD (SI), Y7
	VPSLLD       $3, Y7, Y7
	VPMOVZXBD    (R9)(AX*8), Y8
	VPADDD       Y8, Y7, Y7
	VMOVDQU      Y7, (DI)(DX*4)
	POPCNTL      AX, AX
	ADDQ         AX, DX

	ADDQ $4, SI
	DECQ CX
	JNZ  next

	MOVQ DX, ret+48(FP)
	VZEROUPPER
	RET
