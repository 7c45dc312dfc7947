package main

import (
	"fmt"
	"strings"
)

// avx2 is the back end for amd64. A value has all eight lanes. The general-purpose registers are:
//
//	AX       the current element
//	BX       the spill area on the stack
//	SI       the first argument, s
//	DX       s.Bodies
//	CX       s.Masses
//	DI       s.Manifolds, or the current element of the second slice
//	R8..R15  the offsets of the eight records that were last gathered or scattered
type avx2 struct {
	program
	constants *constantPool
	offsets   string // which records R8..R15 point to
}

func (*avx2) memory(at address) string {
	return fmt.Sprintf("%s(%s)", at.offset, map[base]string{inElement: "AX", inStage: "SI", inSecond: "DI"}[at.base])
}

func (b *avx2) constant(x float32) *value {
	return &value{memory: fmt.Sprintf("constants<>+%d(SB)", b.constants.offset(x))}
}

func (b *avx2) load(at address) *value { return b.declare(b.memory(at)) }

func (b *avx2) store(at address, x *value) {
	b.effect(instruction{text: "VMOVUPS {0}, " + b.memory(at), args: []*value{x}, overwrites: b.memory(at)})
}

// binary emits an instruction with the operands x and y, of which y may be a memory operand.
func (b *avx2) binary(mnemonic string, x, y *value) *value {
	return b.emit(instruction{
		text: mnemonic + " {1}, {0}, {r}", args: []*value{x, y}, memoryArgs: []int{1},
		commutes: mnemonic == "VADDPS" || mnemonic == "VMULPS",
	})
}

func (b *avx2) arithmetic(c opcode, args []*value) *value {
	switch c {
	case opSqrt:
		return b.emit(instruction{text: "VSQRTPS {0}, {r}", args: args, memoryArgs: []int{0}})
	case opSelect:
		mask := b.binary("VCMPPS $0x1e,", args[0], args[1]) // greater, and false for a NaN
		return b.emit(instruction{text: "VBLENDVPS {0}, {1}, {2}, {r}", args: []*value{mask, args[2], args[3]}, memoryArgs: []int{1}})
	default:
		mnemonics := map[opcode]string{opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS"}
		return b.binary(mnemonics[c], args[0], args[1])
	}
}

// transpose transposes the 4 × 4 matrix in each 128-bit half of four registers.
func (b *avx2) transpose(r [4]*value) (c [4]*value) {
	for half, unpack := range []string{"VUNPCKLPS", "VUNPCKHPS"} {
		first, second := b.binary(unpack, r[0], r[1]), b.binary(unpack, r[2], r[3])
		c[2*half], c[2*half+1] = b.binary("VSHUFPS $0x44,", first, second), b.binary("VSHUFPS $0xee,", first, second)
	}
	return c
}

// addresses loads the offsets of the eight records into R8..R15, and returns the address of each
// lane's quad.
func (b *avx2) addresses(r quadRef) (quads [8]string) {
	table := map[string]string{"Bodies": "DX", "Masses": "CX", "Manifolds": "DI"}[r.table]
	var lines []string
	for lane := range quads {
		lines = append(lines, fmt.Sprintf("MOVL %s+%d(AX), R%d\n\tIMUL3Q $%s__size, R%[3]d, R%[3]d", r.indicesOffset(), 4*lane, 8+lane, r.record))
		quads[lane] = fmt.Sprintf("%s(%s)(R%d*1)", r.quadOffset(), table, 8+lane)
	}
	if b.offsets != r.record+r.index {
		b.offsets = r.record + r.index
		b.effect(instruction{text: strings.Join(lines, "\n\t")})
	}
	return quads
}

func (b *avx2) gather(from quadRef) [4]*value {
	var rows [4]*value
	quads := b.addresses(from)
	for i := range rows {
		rows[i] = b.emit(instruction{text: fmt.Sprintf("VMOVUPS %s, X{rn}\n\tVINSERTF128 $1, %s, {r}, {r}", quads[i], quads[i+4])})
	}
	return b.transpose(rows)
}

func (b *avx2) scatter(to quadRef, columns [4]*value) {
	rows, quads := b.transpose(columns), b.addresses(to)
	var lines []string
	for i := range rows {
		lines = append(lines, fmt.Sprintf("VMOVUPS X{%dn}, %s", i, quads[i]), fmt.Sprintf("VEXTRACTF128 $1, {%d}, %s", i, quads[i+4]))
	}
	if to.unlessOneWay {
		lines = append([]string{"CMPB Stage_oneWay(SI), $0", fmt.Sprintf("JNE %d(PC)", len(lines)+1)}, lines...)
	}
	b.effect(instruction{text: strings.Join(lines, "\n\t"), args: rows[:]})
}

func (k *kernel) printAVX2(w *strings.Builder, constants *constantPool) {
	b := &avx2{constants: constants}
	k.lower(b)
	body, spills := allocate(b.program, registerFile{
		count: 16, prefix: "Y", load: "VMOVUPS %s, Y%d", store: "VMOVUPS Y%d, %s", reloadWeight: 1,
		spillSlot: func(i int) string { return fmt.Sprintf("%d(BX)", 32*i) },
	})
	line := func(format string, args ...any) { fmt.Fprintf(w, "\t"+format+"\n", args...) }
	k.printText(w, 32*spills+40)
	line("MOVQ s+0(FP), SI\n\tMOVQ run_base+8(FP), AX")
	line("MOVQ run_len+16(FP), BX\n\tIMUL3Q $%s__size, BX, BX\n\tADDQ AX, BX\n\tMOVQ BX, 0(SP) // the end of the run", k.element)
	line("LEAQ 39(SP), BX\n\tANDQ $-32, BX")
	if k.second != "" {
		line("MOVQ second_base+32(FP), DI")
	} else if k.indexesRecords() {
		line("MOVQ Stage_Bodies(SI), DX\n\tMOVQ Stage_Masses(SI), CX\n\tMOVQ Stage_Manifolds(SI), DI")
	}
	line("JMP test\n\nnext:\n%s\tADDQ $%s__size, AX", body, k.element)
	if k.second != "" {
		line("ADDQ $%s__size, DI", k.second)
	}
	w.WriteString("\ntest:\n")
	line("CMPQ AX, 0(SP)\n\tJNE next\n\tVZEROUPPER\n\tRET")
}
