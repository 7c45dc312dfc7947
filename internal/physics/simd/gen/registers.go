package main

import (
	"fmt"
	"slices"
	"strings"
)

// value is a virtual register of eight lanes. It lives in a real register, in memory, or in both.
type value struct {
	memory string // its address, if it is in memory
	spill  bool   // that address is a spill slot
	uses   []int  // the instructions that have yet to read it
}

// instruction is one or more lines of assembly. In the text, {0} stands for the first argument and
// {r} for the result. {0x} and {rx} stand for their low 128 bits.
type instruction struct {
	text       string
	args       []*value
	result     *value
	memoryArg  int    // the argument that may be a memory operand, or −1
	commutes   bool   // its two arguments may change places
	overwrites string // the address that it stores to
	declares   *value // if set, the instruction emits nothing, and only says that this value is now in memory
}

// allocator assigns the sixteen vector registers to values. A kernel has no branches, so every use
// is known in advance, and the allocator evicts the value whose next use is farthest away (Belady's
// algorithm).
type allocator struct {
	out       strings.Builder
	registers [16]*value
	inMemory  []*value // values whose memory a store may overwrite
	freeSlots []string
	spills    int
}

// allocate returns the text of the instructions, and the number of spill slots that they need.
func allocate(list []*instruction) (text string, spills int) {
	for i, in := range slices.Backward(list) {
		if in.result != nil && in.result.uses == nil {
			list[i] = nil
			continue
		}
		for _, arg := range in.args {
			arg.uses = slices.Insert(arg.uses, 0, i)
		}
	}
	var a allocator
	for _, in := range list {
		switch {
		case in == nil:
		case in.declares != nil:
			a.inMemory = append(a.inMemory, in.declares)
		default:
			a.assign(in)
		}
	}
	return a.out.String(), a.spills
}

func (a *allocator) registerOf(v *value) int { return slices.Index(a.registers[:], v) }

func (a *allocator) assign(in *instruction) {
	for _, v := range a.inMemory {
		if v.memory == in.overwrites && v.memory != "" && len(v.uses) > 0 {
			a.fetch(v, nil)
			v.memory = ""
		}
	}
	if in.commutes && a.registerOf(in.args[0]) < 0 {
		slices.Reverse(in.args)
	}
	for i, arg := range in.args {
		if i != in.memoryArg {
			a.fetch(arg, in.args)
		}
	}
	var names []string
	for i, arg := range in.args {
		name, r := arg.memory, a.registerOf(arg)
		if r >= 0 {
			name = fmt.Sprint("Y", r)
		}
		names = append(names, fmt.Sprintf("{%d}", i), name, fmt.Sprintf("{%dx}", i), fmt.Sprint("X", r))
	}
	var freed []string
	for _, arg := range in.args {
		arg.uses = arg.uses[1:]
		if len(arg.uses) > 0 {
			continue
		}
		if r := a.registerOf(arg); r >= 0 {
			a.registers[r] = nil
		}
		if arg.spill {
			freed = append(freed, arg.memory)
		}
	}
	if in.result != nil {
		r := a.freeRegister(nil)
		a.registers[r] = in.result
		names = append(names, "{r}", fmt.Sprint("Y", r), "{rx}", fmt.Sprint("X", r))
	}
	a.freeSlots = append(a.freeSlots, freed...)
	fmt.Fprintf(&a.out, "\t%s\n", strings.NewReplacer(names...).Replace(in.text))
	if in.overwrites != "" && in.args[0].memory == "" {
		in.args[0].memory = in.overwrites
		a.inMemory = append(a.inMemory, in.args[0])
	}
}

// fetch brings a value into a register without evicting any of keep.
func (a *allocator) fetch(v *value, keep []*value) {
	if a.registerOf(v) < 0 {
		r := a.freeRegister(keep)
		a.registers[r] = v
		fmt.Fprintf(&a.out, "\tVMOVUPS %s, Y%d\n", v.memory, r)
	}
}

// freeRegister returns a free register. If there is none, it evicts a value that is not in keep.
func (a *allocator) freeRegister(keep []*value) int {
	last := -1
	for r, v := range a.registers {
		if v == nil {
			return r
		}
		if !slices.Contains(keep, v) && (last < 0 || v.uses[0] > a.registers[last].uses[0]) {
			last = r
		}
	}
	if v := a.registers[last]; v.memory == "" {
		if len(a.freeSlots) == 0 {
			a.freeSlots = append(a.freeSlots, fmt.Sprintf("%d(BX)", 32*a.spills))
			a.spills++
		}
		v.memory = a.freeSlots[len(a.freeSlots)-1]
		v.spill = true
		a.freeSlots = a.freeSlots[:len(a.freeSlots)-1]
		fmt.Fprintf(&a.out, "\tVMOVUPS Y%d, %s\n", last, v.memory)
	}
	a.registers[last] = nil
	return last
}
