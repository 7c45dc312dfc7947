package expr

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
)

// id names one float64 that a program works out. Each is assigned once.
type valueID int

// stage is how often a value changes.
type variability uint8

const (
	constant variability = iota
	uniform              // with the tick
	varying              // with the object too
)

// slot is what the compiler knows of an id.
type valueInfo struct {
	variability variability
	value       float64   // of a constant
	factors     []valueID // of a product that varies; one that is shared comes second
}

// instruction is one operation on columns.
type instruction struct {
	run         opcode
	variability variability
	in          []valueID
	out         []valueID
	aliases     bool // it points its output at a field, and needs no memory
}

// operation fills a frame's outputs.
type opcode func(*boundOp)

// code is the instructions of one program, in an order that they can run in.
type ir struct {
	values       []valueInfo
	instructions []instruction
}

func (c *ir) constant(x float64) valueID {
	c.values = append(c.values, valueInfo{value: x})
	return valueID(len(c.values) - 1)
}

// emit adds an operation that changes at least as often as a stage says, and
// returns its outputs. One of constants alone is run now.
func (c *ir) emit(changes variability, run opcode, outputs int, in ...valueID) (out [4]valueID) {
	for _, i := range in {
		changes = max(changes, c.values[i].variability)
	}
	for k := range outputs {
		c.values = append(c.values, valueInfo{variability: changes})
		out[k] = valueID(len(c.values) - 1)
	}
	if changes > constant {
		c.instructions = append(c.instructions, instruction{run: run, variability: changes, in: slices.Clone(in), out: slices.Clone(out[:outputs])})
		return out
	}
	op := boundOp{batch: &batch{n: 1}}
	for _, i := range in {
		op.in = append(op.in, &Column{Data: []float64{c.values[i].value}})
	}
	for range outputs {
		op.out = append(op.out, &Column{Data: []float64{0}})
	}
	run(&op)
	for k, column := range op.out {
		c.values[out[k]].value = column.Data[0]
	}
	return out
}

// apply emits an operation with one output that depends on its inputs alone.
func (c *ir) emitPure(run opcode, in ...valueID) valueID { return c.emit(constant, run, 1, in...)[0] }

// read emits a number that is read once a tick.
func (c *ir) emitUniform(get func(*runtime.View) float64, after ...valueID) valueID {
	return c.emit(uniform, func(op *boundOp) { op.out[0].Data[0] = get(op.view) }, 1, after...)[0]
}

// point emits numbers that lie in memory already, from a batch's first object on.
func (c *ir) emitAlias(from func(first int) Column, after ...valueID) valueID {
	out := c.emit(varying, func(op *boundOp) { *op.out[0] = from(op.first) }, 1, after...)[0]
	c.instructions[len(c.instructions)-1].aliases = true
	return out
}

// needed returns the instructions that some results depend on.
func (c *ir) liveInstructions(results []valueID) []instruction {
	live := make([]bool, len(c.values))
	for _, i := range results {
		live[i] = true
	}
	var kept []instruction
	for _, ins := range slices.Backward(c.instructions) {
		if slices.ContainsFunc(ins.out, func(i valueID) bool { return live[i] }) {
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
func (c *ir) allocateRegisters(instructions []instruction, results []valueID) (registerOf []int, count int) {
	registerOf, lastUse := slices.Repeat([]int{-1}, len(c.values)), make([]int, len(c.values))
	for n, ins := range instructions {
		for _, i := range slices.Concat(ins.in, ins.out) {
			lastUse[i] = n
		}
	}
	for _, i := range results {
		lastUse[i] = -1
	}
	var free []int
	for n, ins := range instructions {
		for _, i := range ins.out {
			switch {
			case ins.aliases:
			case len(free) > 0:
				registerOf[i], free = free[len(free)-1], free[:len(free)-1]
			default:
				registerOf[i] = count
				count++
			}
		}
		for _, i := range slices.Concat(ins.in, ins.out) {
			if registerOf[i] >= 0 && lastUse[i] == n {
				free, lastUse[i] = append(free, registerOf[i]), -1
			}
		}
	}
	return registerOf, count
}
