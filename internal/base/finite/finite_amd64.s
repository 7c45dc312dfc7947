//go:build !purego

#include "textflag.h"

// x − x is +0 for a finite x and NaN for any other, so the OR of all the
// differences is zero only if every x is finite.

// func allFiniteAVX(floats *byte, n int) bool
TEXT ·allFiniteAVX(SB), NOSPLIT, $0-17
	MOVQ   floats+0(FP), SI
	MOVQ   n+8(FP), CX
	VXORPD Y4, Y4, Y4

loop:
	VMOVUPD (SI), Y0
	VMOVUPD 32(SI), Y1
	VMOVUPD 64(SI), Y2
	VMOVUPD 96(SI), Y3
	VSUBPD  Y0, Y0, Y0
	VSUBPD  Y1, Y1, Y1
	VSUBPD  Y2, Y2, Y2
	VSUBPD  Y3, Y3, Y3
	VORPD   Y1, Y0, Y0
	VORPD   Y3, Y2, Y2
	VORPD   Y2, Y0, Y0
	VORPD   Y0, Y4, Y4
	ADDQ    $128, SI
	SUBQ    $128, CX
	JNZ     loop

	VPTEST Y4, Y4
	SETEQ  ret+16(FP)
	VZEROUPPER
	RET

// Adding a mask's lowest bit to the bits under it carries into the sign only
// where they are all set. A mask of 0 adds nothing.

// func maskedFiniteAVX2(rows *byte, n int, masks *uint32, period int) bool
TEXT ·maskedFiniteAVX2(SB), NOSPLIT, $0-33
	MOVQ  rows+0(FP), SI
	MOVQ  n+8(FP), CX
	MOVQ  masks+16(FP), DI
	MOVQ  period+24(FP), DX
	VPXOR Y4, Y4, Y4

period:
	XORQ AX, AX

words:
	VMOVDQU (DI)(AX*1), Y0
	VPAND   (SI)(AX*1), Y0, Y1
	VPADDD  Y0, Y0, Y2
	VPANDN  Y0, Y2, Y2
	VPADDD  Y2, Y1, Y1
	VPOR    Y1, Y4, Y4
	ADDQ    $32, AX
	CMPQ    AX, DX
	JNE     words

	ADDQ DX, SI
	SUBQ DX, CX
	JNZ  period

	VTESTPS Y4, Y4
	SETEQ   ret+32(FP)
	VZEROUPPER
	RET
