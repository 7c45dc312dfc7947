package main

import (
	"fmt"
	"slices"
	"strings"
)

// neon is the back end for arm64. A value has four lanes, so a kernel's body runs twice for each
// element. For the second half the element's pointer moves on by 16 bytes, which reaches lanes 4 to
// 7 of every Vector and every array of indices. The general-purpose registers are:
//
//	R0                          the current half of the current element
//	R1                          the first argument, s
//	R2                          the current half in the second slice
//	R3                          the number of halves that are left
//	R4                          the constants
//	R5, R6                      scratch
//	R8..R11, R12..R15, R19..R22 three sets of pointers to the four lanes' records
//
// Go reserves R18 and R27 to R30, and none of the vector registers.
type neon struct {
	program
	constants *constantPool
	known     map[string]*value // what each address holds, so that it need not be loaded again
	pointers  [3]string         // which records each set of pointers points to
	oldest    int               // the set to replace next
}

func (*neon) memory(at address) string {
	return fmt.Sprintf("%s(%s)", at.offset, map[base]string{inElement: "R0", inStage: "R1", inSecond: "R2"}[at.base])
}

func (b *neon) valueAt(memory string) *value {
	if b.known[memory] == nil {
		b.known[memory] = b.declare(memory)
	}
	return b.known[memory]
}

func (b *neon) constant(x float32) *value {
	return b.valueAt(fmt.Sprintf("%d(R4)", b.constants.offset(x)))
}

func (b *neon) load(at address) *value { return b.valueAt(b.memory(at)) }

func (b *neon) store(at address, x *value) {
	b.effect(instruction{text: "FMOVQ F{0n}, " + b.memory(at), args: []*value{x}, overwrites: b.memory(at)})
	b.known[b.memory(at)] = x
}

// word encodes an instruction on two vectors of four float32s, for which Go's assembler has no
// mnemonic. The comment is in Arm's syntax, with the result first.
func word(mnemonic string, bits uint32) string {
	return fmt.Sprintf("WORD $(%#x | {1n}<<16 | {0n}<<5 | {rn}) // %s {r}.4S, {0}.4S, {1}.4S", bits, mnemonic)
}

func (b *neon) arithmetic(c opcode, args []*value) *value {
	// FMIN and FMAX differ from x86's minimum and maximum on ±0 and on a NaN, so these compare and select.
	switch c {
	case opMin:
		return b.ifGreater(args[1], args[0], args[0], args[1])
	case opMax:
		return b.ifGreater(args[0], args[1], args[0], args[1])
	case opSelect:
		return b.ifGreater(args[0], args[1], args[2], args[3])
	default:
		return b.emit(instruction{args: args, text: map[opcode]string{
			opAdd: word("FADD", 0x4e20d400), opSub: word("FSUB", 0x4ea0d400),
			opMul: word("FMUL", 0x6e20dc00), opDiv: word("FDIV", 0x6e20fc00),
			opSqrt: "WORD $(0x6ea1f800 | {0n}<<5 | {rn}) // FSQRT {r}.4S, {0}.4S",
		}[c]})
	}
}

// ifGreater gives yes in the lanes where x > y, and no in the others. VBSL replaces the mask with the result.
func (b *neon) ifGreater(x, y, yes, no *value) *value {
	text := word("FCMGT", 0x6ea0e400) + "\n\tVBSL {3}.B16, {2}.B16, {r}.B16"
	return b.emit(instruction{text: text, args: []*value{x, y, yes, no}, earlyClobber: true})
}

// transpose transposes the 4 × 4 matrix in four registers.
func (b *neon) transpose(r [4]*value) (c [4]*value) {
	zip := func(half int, arrangement string, x, y *value) *value {
		return b.emit(instruction{text: fmt.Sprintf("VZIP%d {1}.%s, {0}.%[2]s, {r}.%[2]s", 1+half, arrangement), args: []*value{x, y}})
	}
	for half := range 2 {
		first, second := zip(half, "S4", r[0], r[1]), zip(half, "S4", r[2], r[3])
		c[2*half], c[2*half+1] = zip(0, "D2", first, second), zip(1, "D2", first, second)
	}
	return c
}

// addresses returns the address of each lane's quad. It first points a set of registers at the
// four records, unless one does so already.
func (b *neon) addresses(r quadRef) (quads [4]string) {
	firstRegister := [len(b.pointers)]int{8, 12, 19}
	set := slices.Index(b.pointers[:], r.record+r.index)
	if set < 0 {
		set = b.oldest
		b.pointers[set], b.oldest = r.record+r.index, (set+1)%len(b.pointers)
		text := fmt.Sprintf("MOVD Stage_%s(R1), R5\n\tMOVD $%s__size, R6", r.table, r.record)
		for lane := range quads {
			text += fmt.Sprintf("\n\tMOVWU %s+%d(R0), R%d\n\tMADD R6, R5, R%[3]d, R%[3]d", r.indicesOffset(), 4*lane, firstRegister[set]+lane)
		}
		b.effect(instruction{text: text})
	}
	for lane := range quads {
		quads[lane] = fmt.Sprintf("%s(R%d)", r.quadOffset(), firstRegister[set]+lane)
	}
	return quads
}

func (b *neon) gather(from quadRef) [4]*value {
	var rows [4]*value
	for i, quad := range b.addresses(from) {
		rows[i] = b.emit(instruction{text: "FMOVQ " + quad + ", F{rn}"})
	}
	return b.transpose(rows)
}

func (b *neon) scatter(to quadRef, columns [4]*value) {
	rows := b.transpose(columns)
	var lines []string
	for i, quad := range b.addresses(to) {
		lines = append(lines, fmt.Sprintf("FMOVQ F{%dn}, %s", i, quad))
	}
	if to.unlessOneWay {
		lines = append([]string{"MOVBU Stage_oneWay(R1), R5", fmt.Sprintf("CBNZ R5, %d(PC)", len(lines)+1)}, lines...)
	}
	b.effect(instruction{text: strings.Join(lines, "\n\t"), args: rows[:]})
}

func (k *kernel) printNEON(w *strings.Builder, constants *constantPool) {
	b := &neon{constants: constants, known: map[string]*value{}}
	k.lower(b)
	body, spills := allocate(b.program, registerFile{
		count: 32, prefix: "V", load: "FMOVQ %s, F%d", store: "FMOVQ F%d, %s",
		reloadWeight: 4,                                                             // gives about the fewest loads and stores
		spillSlot:    func(i int) string { return fmt.Sprintf("%d(RSP)", 16+16*i) }, // the frame starts at 8(RSP), which is not aligned
	})
	line := func(format string, args ...any) { fmt.Fprintf(w, "\t"+format+"\n", args...) }
	k.printText(w, 16*spills+8*min(spills, 1))
	line("MOVD s+0(FP), R1\n\tMOVD run_base+8(FP), R0\n\tMOVD run_len+16(FP), R3\n\tLSL $1, R3\n\tMOVD $constants<>(SB), R4")
	if k.second != "" {
		line("MOVD second_base+32(FP), R2")
	}
	line("JMP test\n\nnext:")
	if k.indexesRecords() { // unused lanes come last, so a half that starts with one has nothing to do
		line("MOVW %s(R0), R5\n\tCMP $const_IdleBody, R5\n\tBEQ step", k.bodyIndicesOffset())
		body += "\nstep:\n"
	}
	w.WriteString(body)
	line("ADD $16, R0")
	if k.second != "" {
		line("ADD $16, R2")
	}
	line("SUB $1, R3\n\tTBNZ $0, R3, next // the second half\n\tADD $(%s__size-32), R0", k.element)
	if k.second != "" {
		line("ADD $(%s__size-32), R2", k.second)
	}
	w.WriteString("\ntest:\n")
	line("CBNZ R3, next\n\tRET")
}
