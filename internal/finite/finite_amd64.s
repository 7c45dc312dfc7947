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
