package main

import (
	"cmp"
	"fmt"
	"slices"
)

// kernel is a list of operations that is run on each element of a slice.
type kernel struct {
	name    string
	element string // the type of the slice's elements
	second  string // the element type of a second slice that is iterated in parallel, if any
	points  int    // points per manifold; 0 if the elements are not wide contacts
	ops     []*op
}

type opcode int

const (
	opConstant opcode = iota
	opLoad
	opStore
	opGather
	opScatter
	opAdd
	opSub
	opMul
	opDiv
	opMin
	opMax
	opSqrt
	opSelect // in each lane, args[2] if args[0] > args[1], and otherwise args[3]
)

// op is one operation. It also stands for its result, which has eight lanes.
type op struct {
	k         *kernel
	opcode    opcode
	args      []*op
	constant  float32
	at        address
	quadRef   quadRef
	component int // of a gathered quad
}

// base is a struct that a kernel has a pointer to. Each back end keeps it in a place of its own.
type base int

const (
	inElement base = iota // the current element of the slice
	inSecond              // that of the second slice
	inStage               // the Stage, whose Vectors have one number in all lanes
)

// address is the location of a Vector in memory.
type address struct {
	base     base
	selector string // as Go spells it, after the dot
	offset   string // in bytes, as a sum of the constants in go_asm.h
}

// quadRef refers to one Quad in each of the eight records that a wide contact's lanes index.
type quadRef struct {
	table, record string // the slice in the [Stage], and the type of its elements
	index         string // the field that holds the indices
	indexOwner    string // the struct that has that field, if it is not [Head]
	field         string
	element       int  // of the field, if that is an array; else −1
	unlessOneWay  bool // skip the write under Settings.OneWay
}

// indicesOffset is the offset of the eight indices in the element, in the constants of go_asm.h.
func (r quadRef) indicesOffset() string { return cmp.Or(r.indexOwner, "Head") + "_" + r.index }

// quadOffset is the offset of the Quad in its record.
func (r quadRef) quadOffset() string {
	return fmt.Sprintf("%s_%s+%d", r.record, r.field, 16*max(r.element, 0))
}

func (k *kernel) add(o op) *op {
	o.k = k
	k.ops = append(k.ops, &o)
	return &o
}

func (k *kernel) number(x float32) *op    { return k.add(op{opcode: opConstant, constant: x}) }
func (k *kernel) load(at address) *op     { return k.add(op{opcode: opLoad, at: at}) }
func (k *kernel) store(at address, x *op) { k.add(op{opcode: opStore, at: at, args: []*op{x}}) }
func (k *kernel) setting(name string) *op { return k.load(field(inStage, "Stage", name, -1)) }

func (k *kernel) gather(from quadRef) (quad [4]*op) {
	for component := range quad {
		quad[component] = k.add(op{opcode: opGather, quadRef: from, component: component})
	}
	return quad
}

func (k *kernel) scatter(to quadRef, quad [4]*op) {
	k.add(op{opcode: opScatter, quadRef: to, args: quad[:]})
}

// field returns the address of a struct's Vector field. If element is 0 or more, the field is an
// array of Vectors, and element indexes it.
func field(in base, owner, name string, element int) address {
	if element < 0 {
		return address{in, name, owner + "_" + name}
	}
	return address{in, fmt.Sprintf("%s[%d]", name, element), fmt.Sprintf("%s_%s+%d", owner, name, 32*element)}
}

func (a *op) with(c opcode, others ...*op) *op {
	return a.k.add(op{opcode: c, args: append([]*op{a}, others...)})
}

// In add, sub and mul, a nil operand is a term that is known to be zero, and no operation is
// emitted for it.

func (a *op) add(b *op) *op {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return a.with(opAdd, b)
}

func (a *op) sub(b *op) *op {
	switch {
	case b == nil:
		return a
	case a == nil:
		return b.neg()
	}
	return a.with(opSub, b)
}

func (a *op) mul(b *op) *op {
	if a == nil || b == nil {
		return nil
	}
	return a.with(opMul, b)
}

func (a *op) div(b *op) *op { return a.with(opDiv, b) }
func (a *op) min(b *op) *op { return a.with(opMin, b) }
func (a *op) max(b *op) *op { return a.with(opMax, b) }
func (a *op) sqrt() *op     { return a.with(opSqrt) }
func (a *op) neg() *op      { return a.k.number(0).sub(a) }

// ifGreater gives yes in the lanes where a > b, and no in the others.
func (a *op) ifGreater(b, yes, no *op) *op { return a.with(opSelect, b, yes, no) }

// inverse gives 1/a, or 0 in the lanes where a is too small to invert.
func (a *op) inverse() *op {
	return a.ifGreater(a.k.number(1e-36), a.k.number(1).div(a), a.k.number(0))
}

// prune is dead code elimination: it drops the operations that no store depends on.
func (k *kernel) prune() {
	needed := map[*op]bool{}
	for _, o := range slices.Backward(k.ops) {
		needed[o] = needed[o] || o.opcode == opStore || o.opcode == opScatter
		if needed[o] {
			for _, arg := range o.args {
				needed[arg] = true
			}
		}
	}
	k.ops = slices.DeleteFunc(k.ops, func(o *op) bool { return !needed[o] })
}

// indexesRecords reports whether the kernel's lanes index records in the [Stage].
func (k *kernel) indexesRecords() bool { return slices.ContainsFunc(k.ops, (*op).isIndexed) }

func (a *op) isIndexed() bool { return a.opcode == opGather || a.opcode == opScatter }

// bodyIndicesOffset is the offset of the field A in the element of a kernel that indexes records.
func (k *kernel) bodyIndicesOffset() string {
	r := k.ops[slices.IndexFunc(k.ops, (*op).isIndexed)].quadRef
	r.index = "A"
	return r.indicesOffset()
}

func (k *kernel) parameters() string {
	if k.second != "" {
		return fmt.Sprintf("s *Stage, run []%s, second []%s", k.element, k.second)
	}
	return "s *Stage, run []" + k.element
}

func (k *kernel) arguments() string {
	if k.second != "" {
		return "s, run, second"
	}
	return "s, run"
}
