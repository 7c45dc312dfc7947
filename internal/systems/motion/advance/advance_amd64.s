//go:build !purego

#include "textflag.h"

// The constants of geom.Quat.Integrate, each in all four lanes.
#define FOUR(at, bits) \
	DATA constants<>+(at)(SB)/8, bits;    \
	DATA constants<>+(at+8)(SB)/8, bits;  \
	DATA constants<>+(at+16)(SB)/8, bits; \
	DATA constants<>+(at+24)(SB)/8, bits

FOUR(0, $0x3fb0000000000000)
FOUR(32, $0x3e5adf608c9a6f5d)
FOUR(64, $0x3ec71de2e4566711)
FOUR(96, $0x3f2a01a019f064f2)
FOUR(128, $0x3f81111111111087)
FOUR(160, $0x3fc5555555555555)
FOUR(192, $0x3e9278b5e08e120f)
FOUR(224, $0x3efa019ee068e473)
FOUR(256, $0x3f56c16c16a56cbd)
FOUR(288, $0x3fa5555555555395)
FOUR(320, $0x3fe0000000000000)
FOUR(352, $0x3ff0000000000000)
FOUR(384, $0x3ff8000000000000)
GLOBL constants<>(SB), RODATA|NOPTR, $416

#define SMALL_STEP constants<>+0(SB)
#define SINC5 constants<>+32(SB)
#define SINC4 constants<>+64(SB)
#define SINC3 constants<>+96(SB)
#define SINC2 constants<>+128(SB)
#define SINC1 constants<>+160(SB)
#define COS5 constants<>+192(SB)
#define COS4 constants<>+224(SB)
#define COS3 constants<>+256(SB)
#define COS2 constants<>+288(SB)
#define HALF constants<>+320(SB)
#define ONE constants<>+352(SB)
#define THREE_HALVES constants<>+384(SB)

// func linear(values, rates *geom.Vec3, n int, dt float64)
TEXT ·linear(SB), NOSPLIT, $0-32
	MOVQ         values+0(FP), DI
	MOVQ         rates+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSD dt+24(FP), Y3

loop:
	VMULPD  (SI), Y3, Y0
	VMULPD  32(SI), Y3, Y1
	VMULPD  64(SI), Y3, Y2
	VADDPD  (DI), Y0, Y0
	VADDPD  32(DI), Y1, Y1
	VADDPD  64(DI), Y2, Y2
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VMOVUPD Y2, 64(DI)
	ADDQ    $96, SI
	ADDQ    $96, DI
	SUBQ    $4, CX
	JNZ     loop

	VZEROUPPER
	RET

// One object is in each lane.
#define HX Y0
#define HY Y1
#define HZ Y2
#define QX Y3
#define QY Y4
#define QZ Y5
#define QW Y6
#define SINC Y7
#define COS Y8
#define Z Y9
#define ZZ Y10
#define T Y14
#define HALF_DT Y15

// to = 1 + z·(z·c2 − c1 + zz·(z·c4 − c3 − zz·c5))
#define POLYNOMIAL(c1, c2, c3, c4, c5, to) \
	VMULPD c4, Z, to;  \
	VSUBPD c3, to, to; \
	VMULPD c5, ZZ, T;  \
	VSUBPD T, to, to;  \
	VMULPD ZZ, to, to; \
	VMULPD c2, Z, T;   \
	VSUBPD c1, T, T;   \
	VADDPD T, to, to;  \
	VMULPD Z, to, to;  \
	VADDPD ONE, to, to

// to = ax·bx + ay·by + az·bz
#define DOT(ax, ay, az, bx, by, bz, to) \
	VMULPD ax, bx, to; \
	VMULPD ay, by, T;  \
	VADDPD T, to, to;  \
	VMULPD az, bz, T;  \
	VADDPD T, to, to

// to = qa·cos + (hb·qc − hc·qb + ha·qw)·sinc
#define PART(ha, hb, hc, qa, qb, qc, to) \
	VMULPD hb, qc, to;   \
	VMULPD hc, qb, T;    \
	VSUBPD T, to, to;    \
	VMULPD ha, QW, T;    \
	VADDPD T, to, to;    \
	VMULPD SINC, to, to; \
	VMULPD qa, COS, T;   \
	VADDPD T, to, to

// func angular(rotations *geom.Quat, spins *geom.Vec3, n int, halfDt float64) int
TEXT ·angular(SB), NOSPLIT, $0-40
	MOVQ         rotations+0(FP), DI
	MOVQ         spins+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSD halfDt+24(FP), HALF_DT
	XORQ         DX, DX

loop:
	// h = spin·dt/2, from x0 y0 x2 y2, z0 x1 z2 x3 and y1 z1 y3 z3.
	VMOVUPD     (SI), X9
	VMOVUPD     16(SI), X10
	VMOVUPD     32(SI), X11
	VINSERTF128 $1, 48(SI), Y9, Y9
	VINSERTF128 $1, 64(SI), Y10, Y10
	VINSERTF128 $1, 80(SI), Y11, Y11
	VSHUFPD     $10, Y10, Y9, HX
	VSHUFPD     $5, Y11, Y9, HY
	VSHUFPD     $10, Y11, Y10, HZ
	VMULPD      HALF_DT, HX, HX
	VMULPD      HALF_DT, HY, HY
	VMULPD      HALF_DT, HZ, HZ

	// Go on only if 0 < z ≤ SMALL_STEP in every lane, which no NaN is.
	DOT(HX, HY, HZ, HX, HY, HZ, Z)
	VXORPD    T, T, T
	VCMPPD    $1, Z, T, T
	VCMPPD    $2, SMALL_STEP, Z, ZZ
	VANDPD    ZZ, T, T
	VMOVMSKPD T, AX
	CMPL      AX, $15
	JNE       done

	VMULPD Z, Z, ZZ
	POLYNOMIAL(SINC1, SINC2, SINC3, SINC4, SINC5, SINC)
	POLYNOMIAL(HALF, COS2, COS3, COS4, COS5, COS)

	// q, from x0 y0 x2 y2, z0 w0 z2 w2, x1 y1 x3 y3 and z1 w1 z3 w3.
	VMOVUPD     (DI), X9
	VMOVUPD     16(DI), X10
	VMOVUPD     32(DI), X11
	VMOVUPD     48(DI), X12
	VINSERTF128 $1, 64(DI), Y9, Y9
	VINSERTF128 $1, 80(DI), Y10, Y10
	VINSERTF128 $1, 96(DI), Y11, Y11
	VINSERTF128 $1, 112(DI), Y12, Y12
	VUNPCKLPD   Y11, Y9, QX
	VUNPCKHPD   Y11, Y9, QY
	VUNPCKLPD   Y12, Y10, QZ
	VUNPCKHPD   Y12, Y10, QW

	// Both factors are multiplied by 1.5 − q·q/2.
	VMULPD  QX, QX, Y9
	VMULPD  QY, QY, Y10
	VMULPD  QZ, QZ, Y11
	VMULPD  QW, QW, Y12
	VADDPD  Y10, Y9, Y9
	VADDPD  Y12, Y11, Y11
	VADDPD  Y11, Y9, Y9
	VMULPD  HALF, Y9, Y9
	VMOVUPD THREE_HALVES, T
	VSUBPD  Y9, T, T
	VMULPD  T, SINC, SINC
	VMULPD  T, COS, COS

	PART(HX, HY, HZ, QX, QY, QZ, Y9)
	PART(HY, HZ, HX, QY, QZ, QX, Y10)
	PART(HZ, HX, HY, QZ, QX, QY, Y11)
	DOT(HX, HY, HZ, QX, QY, QZ, Y12)
	VMULPD SINC, Y12, Y12
	VMULPD COS, QW, T
	VSUBPD Y12, T, Y12

	// Whole rows are stored, since the check and the hash that follow load them so.
	VUNPCKLPD  Y10, Y9, Y0
	VUNPCKLPD  Y12, Y11, Y1
	VUNPCKHPD  Y10, Y9, Y2
	VUNPCKHPD  Y12, Y11, Y3
	VPERM2F128 $0x20, Y1, Y0, Y4
	VPERM2F128 $0x20, Y3, Y2, Y5
	VPERM2F128 $0x31, Y1, Y0, Y6
	VPERM2F128 $0x31, Y3, Y2, Y7
	VMOVUPD    Y4, (DI)
	VMOVUPD    Y5, 32(DI)
	VMOVUPD    Y6, 64(DI)
	VMOVUPD    Y7, 96(DI)

	ADDQ $96, SI
	ADDQ $128, DI
	ADDQ $4, DX
	CMPQ DX, CX
	JLT  loop

done:
	MOVQ DX, ret+32(FP)
	VZEROUPPER
	RET
