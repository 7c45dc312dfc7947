//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The kernels take the points four at a time, from the last to the first, so that
// each step can shift its four bits in at the bottom of a mask.

DATA lowest<>+0(SB)/8, $0xffefffffffffffff  // -math.MaxFloat64
DATA highest<>+0(SB)/8, $0x7fefffffffffffff
GLOBL lowest<>(SB), RODATA|NOPTR, $8
GLOBL highest<>(SB), RODATA|NOPTR, $8

// SET_UP points SI, R8 and R9 at the x, y and z of the points, and leaves their number in CX.
#define SET_UP \
	MOVQ points+0(FP), SI \
	MOVQ stride+8(FP), CX \
	LEAQ (SI)(CX*8), R8   \
	LEAQ (R8)(CX*8), R9

// BROADCAST fills Y0, Y1 and Y2 with the components of a direction.
#define BROADCAST(x, y, z) \
	VBROADCASTSD x, Y0 \
	VBROADCASTSD y, Y1 \
	VBROADCASTSD z, Y2

// DOT leaves in Y3 that direction's dot products with the four points before index CX, summed in the order of Vec3.Dot.
#define DOT \
	VMULPD -32(SI)(CX*8), Y0, Y3 \
	VMULPD -32(R8)(CX*8), Y1, Y4 \
	VMULPD -32(R9)(CX*8), Y2, Y5 \
	VADDPD Y4, Y3, Y3            \
	VADDPD Y5, Y3, Y3

// func projectAVX(points *float64, stride int, d *vec, limit float64, out *projections) uint64
TEXT ·projectAVX(SB), NOSPLIT, $0-48
	SET_UP
	MOVQ         d+16(FP), AX
	BROADCAST(0(AX), 8(AX), 16(AX))
	VBROADCASTSD limit+24(FP), Y6
	MOVQ         out+32(FP), DI
	XORL         DX, DX

next:
	DOT
	VMOVUPD   Y3, -32(DI)(CX*8)
	VCMPPD    $0x12, Y6, Y3, Y3 // less or equal
	VMOVMSKPD Y3, AX
	SHLQ      $4, DX
	ORQ       AX, DX
	SUBQ      $4, CX
	JNZ       next

	MOVQ DX, ret+40(FP)
	VZEROUPPER
	RET

// func rotateAVX(points *float64, stride int, f *transform, out *float64, box *AABB)
TEXT ·rotateAVX(SB), NOSPLIT, $0-40
	SET_UP
	MOVQ CX, R10
	MOVQ f+16(FP), AX
	MOVQ out+24(FP), DI
	MOVQ box+32(FP), BX
	XORL DX, DX // the axis

nextAxis:
	BROADCAST(transform_x(AX)(DX*8), transform_y(AX)(DX*8), transform_z(AX)(DX*8))
	VBROADCASTSD highest<>(SB), Y7
	VBROADCASTSD lowest<>(SB), Y8
	MOVQ         R10, CX

next:
	DOT
	VMINPD  Y7, Y3, Y7        // a NaN in Y3 is ignored
	VMAXPD  Y8, Y3, Y8
	TESTQ   DI, DI
	JZ      stored
	VMOVUPD Y3, -32(DI)(CX*8)

stored:
	SUBQ $4, CX
	JNZ  next

	VEXTRACTF128 $1, Y7, X3
	VEXTRACTF128 $1, Y8, X4
	VMINPD       X3, X7, X7
	VMAXPD       X4, X8, X8
	VPERMILPD    $1, X7, X3
	VPERMILPD    $1, X8, X4
	VMINSD       X3, X7, X7
	VMAXSD       X4, X8, X8
	VMOVSD       X7, AABB_Min(BX)(DX*8)
	VMOVSD       X8, AABB_Max(BX)(DX*8)

	LEAQ    (DI)(R10*8), CX
	TESTQ   DI, DI
	CMOVQNE CX, DI
	INCL    DX
	CMPL    DX, $3
	JNE     nextAxis
	VZEROUPPER
	RET

// func supportAVX(points *float64, stride int, x, y, z float64) int
TEXT ·supportAVX(SB), NOSPLIT, $512-48
	SET_UP
	BROADCAST(x+16(FP), y+24(FP), z+32(FP))
	MOVQ         CX, BX
	LEAQ         products-512(SP), DI
	VBROADCASTSD lowest<>(SB), Y8

findGreatest:
	DOT
	VMOVUPD Y3, -32(DI)(CX*8)
	VMAXPD  Y8, Y3, Y8
	SUBQ    $4, CX
	JNZ     findGreatest

	VPERM2F128 $1, Y8, Y8, Y3
	VMAXPD     Y3, Y8, Y8
	VPERMILPD  $5, Y8, Y3
	VMAXPD     Y3, Y8, Y8
	XORL       DX, DX

findEqual:
	VCMPPD    $0, -32(DI)(BX*8), Y8, Y3
	VMOVMSKPD Y3, AX
	SHLQ      $4, DX
	ORQ       AX, DX
	SUBQ      $4, BX
	JNZ       findEqual

	BSFQ    DX, AX
	CMOVQEQ DX, AX         // index 0 if every product is NaN
	MOVQ    AX, ret+40(FP)
	VZEROUPPER
	RET

// KEEP_BEYOND clears the lanes of Y6 whose plane does not have the corner at an offset from BX beyond it.
#define KEEP_BEYOND(at) \
	BROADCAST(at+0(BX), at+8(BX), at+16(BX)) \
	DOT                                      \
	VCMPPD $0x1e, -32(DI)(CX*8), Y3, Y3      \
	VANDPD Y3, Y6, Y6

// func separatesAVX(points *float64, stride int, offsets *float64, corners *[3]vec, up *vec) bool
TEXT ·separatesAVX(SB), NOSPLIT, $0-41
	SET_UP
	MOVQ   offsets+16(FP), DI
	MOVQ   corners+24(FP), BX
	MOVQ   up+32(FP), AX
	VXORPD Y7, Y7, Y7
	VXORPD Y8, Y8, Y8

next:
	BROADCAST(0(AX), 8(AX), 16(AX))
	DOT
	VCMPPD $0x12, Y7, Y3, Y6 // less or equal
	KEEP_BEYOND(0)
	KEEP_BEYOND(24)
	KEEP_BEYOND(48)
	VORPD  Y6, Y8, Y8
	SUBQ   $4, CX
	JNZ    next

	VTESTPD Y8, Y8
	SETNE   ret+40(FP)
	VZEROUPPER
	RET
