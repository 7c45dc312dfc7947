package main

import (
	"fmt"
	"slices"
	"strings"
)

// value is a virtual register. It lives in a real register, in memory, or in both.
type value struct {
	memory string // its address, if it is in memory
	spill  bool   // that address is a spill slot
	uses   []int  // the instructions that have yet to read it
}

// instruction is one or more lines of assembly. In the text, {0} stands for the first argument and
// {r} for the result. {0n} and {rn} stand for the numbers of their registers.
type instruction struct {
	text         string
	args         []*value
	result       *value
	memoryArgs   []int  // the arguments that may be memory operands
	earlyClobber bool   // it writes the result before it has read every argument
	commutes     bool   // its two arguments may change places
	overwrites   string // the address that it stores to
	declares     *value // if set, the instruction emits nothing, and only says that this value is now in memory
}

// registerFile describes a processor's vector registers.
type registerFile struct {
	count       int
	prefix      string // of a register's name
	load, store string // formats that take an address and a register's number, with the source first
	spillSlot   func(i int) string
	// A value that is in memory already can be evicted without a store, so the allocator
	// multiplies the distance to its next use by this.
	reloadWeight int
}

// allocator assigns the vector registers to values. A kernel has no branches, so every use
// is known in advance, and the allocator evicts the value whose next use is farthest away (Belady's
// algorithm).
type allocator struct {
	file      registerFile
	out       strings.Builder
	registers []*value
	inMemory  []*value // values whose memory a store may overwrite
	freeSlots []string
	spills    int
	now       int // the index of the current instruction
}

// allocate returns the text of the instructions, and the number of spill slots that they need.
func allocate(list program, file registerFile) (text string, spills int) {
	for i, in := range slices.Backward(list) {
		if in.result != nil && in.result.uses == nil {
			list[i] = nil
			continue
		}
		for _, arg := range in.args {
			arg.uses = slices.Insert(arg.uses, 0, i)
		}
	}
	a := allocator{file: file, registers: make([]*value, file.count)}
	for i, in := range list {
		a.now = i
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

func (a *allocator) registerOf(v *value) int { return slices.Index(a.registers, v) }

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
		if !slices.Contains(in.memoryArgs, i) {
			a.fetch(arg, in.args)
		}
	}
	var names []string
	for i, arg := range in.args {
		name, r := arg.memory, a.registerOf(arg)
		if r >= 0 {
			name = fmt.Sprint(a.file.prefix, r)
		}
		names = append(names, fmt.Sprintf("{%d}", i), name, fmt.Sprintf("{%dn}", i), fmt.Sprint(r))
	}
	var result int
	if in.earlyClobber {
		result = a.freeRegister(in.args)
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
		if !in.earlyClobber {
			result = a.freeRegister(nil)
		}
		a.registers[result] = in.result
		names = append(names, "{r}", fmt.Sprint(a.file.prefix, result), "{rn}", fmt.Sprint(result))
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
		fmt.Fprintf(&a.out, "\t"+a.file.load+"\n", v.memory, r)
	}
}

// distance is the weighted number of instructions until a value's next use.
func (a *allocator) distance(v *value) int {
	if v.memory != "" {
		return a.file.reloadWeight * (v.uses[0] - a.now)
	}
	return v.uses[0] - a.now
}

// freeRegister returns a free register. If there is none, it evicts a value that is not in keep.
func (a *allocator) freeRegister(keep []*value) int {
	last := -1
	for r, v := range a.registers {
		if v == nil {
			return r
		}
		if !slices.Contains(keep, v) && (last < 0 || a.distance(v) > a.distance(a.registers[last])) {
			last = r
		}
	}
	if v := a.registers[last]; v.memory == "" {
		if len(a.freeSlots) == 0 {
			a.freeSlots = append(a.freeSlots, a.file.spillSlot(a.spills))
			a.spills++
		}
		v.memory = a.freeSlots[len(a.freeSlots)-1]
		v.spill = true
		a.freeSlots = a.freeSlots[:len(a.freeSlots)-1]
		fmt.Fprintf(&a.out, "\t"+a.file.store+"\n", last, v.memory)
	}
	a.registers[last] = nil
	return last
}
