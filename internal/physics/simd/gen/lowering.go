package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// backEnd selects one processor's instructions for the operations of a kernel.
type backEnd interface {
	constant(x float32) *value
	load(at address) *value
	store(at address, x *value)
	gather(from quadRef) [4]*value
	scatter(to quadRef, columns [4]*value)
	arithmetic(c opcode, args []*value) *value
}

// lower passes the kernel's operations to a back end, in order. It gathers each quad only once.
func (k *kernel) lower(b backEnd) {
	values, gathered := map[*op]*value{}, map[quadRef][4]*value{}
	for _, o := range k.ops {
		var args []*value
		for _, arg := range o.args {
			args = append(args, values[arg])
		}
		switch o.opcode {
		case opConstant:
			values[o] = b.constant(o.constant)
		case opLoad:
			values[o] = b.load(o.at)
		case opStore:
			b.store(o.at, args[0])
		case opGather:
			if _, done := gathered[o.quadRef]; !done {
				gathered[o.quadRef] = b.gather(o.quadRef)
			}
			values[o] = gathered[o.quadRef][o.component]
		case opScatter:
			b.scatter(o.quadRef, [4]*value(args))
		default:
			values[o] = b.arithmetic(o.opcode, args)
		}
	}
}

// program is a back end's instructions, on values that have no registers yet.
type program []*instruction

// emit appends an instruction that has a result, and returns that.
func (p *program) emit(in instruction) *value {
	in.result = &value{}
	p.effect(in)
	return in.result
}

// effect appends an instruction that has no result.
func (p *program) effect(in instruction) { *p = append(*p, &in) }

// declare returns the value that is at an address now.
func (p *program) declare(memory string) *value {
	v := &value{memory: memory}
	p.effect(instruction{declares: v})
	return v
}

// constantPool holds the constants of all kernels, each broadcast to a whole register.
type constantPool struct {
	registerBytes int
	numbers       []float32
}

// offset adds a constant if it is new, and returns its offset in bytes.
func (p *constantPool) offset(x float32) int {
	if !slices.Contains(p.numbers, x) {
		p.numbers = append(p.numbers, x)
	}
	return p.registerBytes * slices.Index(p.numbers, x)
}

func (p *constantPool) print(w *strings.Builder) {
	w.WriteString("\n")
	for i, x := range p.numbers {
		for at := 0; at < p.registerBytes; at += 8 {
			fmt.Fprintf(w, "DATA constants<>+%d(SB)/8, $0x%08x%08[2]x // %v\n", p.registerBytes*i+at, math.Float32bits(x), x)
		}
	}
	fmt.Fprintf(w, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", p.registerBytes*len(p.numbers))
}

// printText opens the kernel's assembly function, which has frame bytes of stack.
func (k *kernel) printText(w *strings.Builder, frame int) {
	arguments := 32
	if k.second != "" {
		arguments += 24
	}
	fmt.Fprintf(w, "\n// func %sSIMD(%s)\nTEXT ·%[1]sSIMD(SB), 0, $%[3]d-%d\n", k.name, k.parameters(), frame, arguments)
}
