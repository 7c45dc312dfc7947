package expr

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
)

// id names one float64 that a program works out. Each is assigned once.
type id int

// stage is how often a value changes.
type stage uint8

const (
	constant stage = iota
	uniform        // with the tick
	varying        // with the object too
)

// slot is what the compiler knows of an id.
type slot struct {
	stage   stage
	value   float64 // of a constant
	factors []id    // of a product that varies; one that is shared comes second
}

// instruction is one operation on columns.
type instruction struct {
	run   operation
	stage stage
	in    []id
	out   []id
	view  bool // it points its output at a field, and needs no memory
}

// operation fills a frame's outputs.
type operation func(*frame)

// code is the instructions of one program, in an order that they can run in.
type code struct {
	slots        []slot
	instructions []instruction
}

func (c *code) constant(x float64) id {
	c.slots = append(c.slots, slot{value: x})
	return id(len(c.slots) - 1)
}

// emit adds an operation that changes at least as often as a stage says, and
// returns its outputs. One of constants alone is run now.
func (c *code) emit(at stage, run operation, outputs int, in ...id) (out [4]id) {
	for _, i := range in {
		at = max(at, c.slots[i].stage)
	}
	for k := range outputs {
		c.slots = append(c.slots, slot{stage: at})
		out[k] = id(len(c.slots) - 1)
	}
	if at > constant {
		c.instructions = append(c.instructions, instruction{run: run, stage: at, in: slices.Clone(in), out: slices.Clone(out[:outputs])})
		return out
	}
	f := frame{batch: &batch{n: 1}}
	for _, i := range in {
		f.in = append(f.in, &Column{Data: []float64{c.slots[i].value}})
	}
	for range outputs {
		f.out = append(f.out, &Column{Data: []float64{0}})
	}
	run(&f)
	for k, column := range f.out {
		c.slots[out[k]].value = column.Data[0]
	}
	return out
}

// apply emits an operation with one output that depends on its inputs alone.
func (c *code) apply(run operation, in ...id) id { return c.emit(constant, run, 1, in...)[0] }

// read emits a number that is read once a tick.
func (c *code) read(get func(*runtime.View) float64, after ...id) id {
	return c.emit(uniform, func(f *frame) { f.out[0].Data[0] = get(f.view) }, 1, after...)[0]
}

// point emits numbers that lie in memory already, from a batch's first object on.
func (c *code) point(from func(first int) Column, after ...id) id {
	out := c.emit(varying, func(f *frame) { *f.out[0] = from(f.first) }, 1, after...)[0]
	c.instructions[len(c.instructions)-1].view = true
	return out
}

// needed returns the instructions that some results depend on.
func (c *code) needed(results []id) []instruction {
	live := make([]bool, len(c.slots))
	for _, i := range results {
		live[i] = true
	}
	var kept []instruction
	for _, ins := range slices.Backward(c.instructions) {
		if slices.ContainsFunc(ins.out, func(i id) bool { return live[i] }) {
			kept = append(kept, ins)
			for _, i := range ins.in {
				live[i] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// registers gives each output of some instructions a column of scratch memory,
// and uses one again once its value has been read for the last time.
func (c *code) registers(instructions []instruction, results []id) (of []int, count int) {
	of, last := slices.Repeat([]int{-1}, len(c.slots)), make([]int, len(c.slots))
	for n, ins := range instructions {
		for _, i := range slices.Concat(ins.in, ins.out) {
			last[i] = n
		}
	}
	for _, i := range results {
		last[i] = -1
	}
	var free []int
	for n, ins := range instructions {
		for _, i := range ins.out {
			switch {
			case ins.view:
			case len(free) > 0:
				of[i], free = free[len(free)-1], free[:len(free)-1]
			default:
				of[i] = count
				count++
			}
		}
		for _, i := range slices.Concat(ins.in, ins.out) {
			if of[i] >= 0 && last[i] == n {
				free, last[i] = append(free, of[i]), -1
			}
		}
	}
	return of, count
}
