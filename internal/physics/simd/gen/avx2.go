package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A kernel uses the general-purpose registers as follows:
//
//	AX       the current element
//	BX       the spill area on the stack
//	SI       the first argument, s
//	DX       s.Bodies
//	CX       s.Masses
//	DI       s.Manifolds, or the current element of the second slice
//	R8..R15  the offsets of the eight records that were last gathered or scattered
func tableRegister(table string) string {
	return map[string]string{"Bodies": "DX", "Masses": "CX", "Manifolds": "DI"}[table]
}

// constantPool holds the constants of all kernels, each broadcast to a Vector.
type constantPool []float32

func (p *constantPool) address(x float32) string {
	if !slices.Contains(*p, x) {
		*p = append(*p, x)
	}
	return fmt.Sprintf("constants<>+%d(SB)", 32*slices.Index(*p, x))
}

func (p constantPool) print(w *strings.Builder) {
	w.WriteString("\n")
	for i, x := range p {
		for at := 0; at < 32; at += 8 {
			fmt.Fprintf(w, "DATA constants<>+%d(SB)/8, $0x%08x%08[2]x // %v\n", 32*i+at, math.Float32bits(x), x)
		}
	}
	fmt.Fprintf(w, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 32*len(p))
}

// lowering turns operations into instructions on values that have no registers yet.
type lowering struct {
	list      []*instruction
	values    map[*op]*value
	gathered  map[quadRef][4]*value
	constants *constantPool
	offsets   string // which records R8..R15 point to
}

func (l *lowering) emit(in instruction) *value {
	in.result = &value{}
	l.list = append(l.list, &in)
	return in.result
}

// binary emits an instruction with the operands a and b, of which b may be a memory operand.
func (l *lowering) binary(mnemonic string, a, b *value) *value {
	return l.emit(instruction{
		text: mnemonic + " {1}, {0}, {r}", args: []*value{a, b}, memoryArg: 1,
		commutes: mnemonic == "VADDPS" || mnemonic == "VMULPS",
	})
}

// transpose transposes the 4 × 4 matrix in each 128-bit half of four registers.
func (l *lowering) transpose(r [4]*value) (c [4]*value) {
	for half, unpack := range []string{"VUNPCKLPS", "VUNPCKHPS"} {
		first, second := l.binary(unpack, r[0], r[1]), l.binary(unpack, r[2], r[3])
		c[2*half], c[2*half+1] = l.binary("VSHUFPS $0x44,", first, second), l.binary("VSHUFPS $0xee,", first, second)
	}
	return c
}

// addresses loads the offsets of the eight records into R8..R15, and returns the address of each
// lane's quad.
func (l *lowering) addresses(r quadRef) (quads [8]string) {
	var lines []string
	indices := cmp.Or(r.indexOwner, "Head") + "_" + r.index
	for lane := range quads {
		lines = append(lines, fmt.Sprintf("MOVL %s+%d(AX), R%d\n\tIMUL3Q $%s__size, R%[3]d, R%[3]d", indices, 4*lane, 8+lane, r.record))
		quads[lane] = fmt.Sprintf("%s_%s+%d(%s)(R%d*1)", r.record, r.field, 16*max(r.element, 0), tableRegister(r.table), 8+lane)
	}
	if l.offsets != r.record+r.index {
		l.offsets = r.record + r.index
		l.list = append(l.list, &instruction{text: strings.Join(lines, "\n\t"), memoryArg: -1})
	}
	return quads
}

func (l *lowering) gather(r quadRef) [4]*value {
	if _, done := l.gathered[r]; !done {
		var rows [4]*value
		quads := l.addresses(r)
		for i := range rows {
			rows[i] = l.emit(instruction{text: fmt.Sprintf("VMOVUPS %s, {rx}\n\tVINSERTF128 $1, %s, {r}, {r}", quads[i], quads[i+4])})
		}
		l.gathered[r] = l.transpose(rows)
	}
	return l.gathered[r]
}

func (l *lowering) scatter(r quadRef, columns [4]*value) {
	rows, quads := l.transpose(columns), l.addresses(r)
	var lines []string
	for i := range rows {
		lines = append(lines, fmt.Sprintf("VMOVUPS {%dx}, %s", i, quads[i]), fmt.Sprintf("VEXTRACTF128 $1, {%d}, %s", i, quads[i+4]))
	}
	if r.unlessOneWay {
		lines = append([]string{"CMPB Stage_oneWay(SI), $0", fmt.Sprintf("JNE %d(PC)", len(lines)+1)}, lines...)
	}
	l.list = append(l.list, &instruction{text: strings.Join(lines, "\n\t"), args: rows[:], memoryArg: -1})
}

func (l *lowering) lower(o *op) *value {
	var args []*value
	for _, arg := range o.args {
		args = append(args, l.values[arg])
	}
	switch o.opcode {
	case opConstant:
		return &value{memory: l.constants.address(o.constant)}
	case opLoad:
		v := &value{memory: o.at.assembly}
		l.list = append(l.list, &instruction{declares: v})
		return v
	case opStore:
		l.list = append(l.list, &instruction{text: "VMOVUPS {0}, " + o.at.assembly, args: args, memoryArg: -1, overwrites: o.at.assembly})
		return nil
	case opGather:
		return l.gather(o.quadRef)[o.component]
	case opScatter:
		l.scatter(o.quadRef, [4]*value(args))
		return nil
	case opSqrt:
		return l.emit(instruction{text: "VSQRTPS {0}, {r}", args: args})
	case opSelect:
		mask := l.binary("VCMPPS $0x1e,", args[0], args[1]) // greater, and false for a NaN
		return l.emit(instruction{text: "VBLENDVPS {0}, {1}, {2}, {r}", args: []*value{mask, args[2], args[3]}, memoryArg: 1})
	default:
		mnemonics := map[opcode]string{opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS"}
		return l.binary(mnemonics[o.opcode], args[0], args[1])
	}
}

func (k *kernel) printAssembly(w *strings.Builder, constants *constantPool) {
	l := lowering{values: map[*op]*value{}, gathered: map[quadRef][4]*value{}, constants: constants}
	for _, o := range k.ops {
		l.values[o] = l.lower(o)
	}
	body, spills := allocate(l.list)
	arguments := 32
	if k.second != "" {
		arguments += 24
	}
	line := func(format string, args ...any) { fmt.Fprintf(w, "\t"+format+"\n", args...) }
	fmt.Fprintf(w, "\n// func %sAVX(%s)\nTEXT ·%[1]sAVX(SB), 0, $%[3]d-%d\n", k.name, k.parameters(), 32*spills+40, arguments)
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
