package expr

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
)

// This file is the intermediate representation (IR): a list of instructions in
// static single assignment form, with no branches.

// valueID identifies one float64 value in the IR. Each is assigned exactly once.
type valueID int

// variability says how often a value has to be computed.
type variability uint8

const (
	constant variability = iota // once, at load
	uniform                     // once a tick
	varying                     // for each object, in every tick
)

// valueInfo is what the compiler knows about a value.
type valueInfo struct {
	variability variability
	value       float64   // set for a constant
	factors     []valueID // set for a varying product; a uniform factor comes second
}

// instruction applies an opcode to input values, and assigns its output values.
type instruction struct {
	run         opcode
	variability variability
	in          []valueID
	out         []valueID
	aliases     bool // the output points at existing memory, such as a field, and needs no register
}

// opcode is the function that executes an instruction: it fills the outputs for one batch of objects.
type opcode func(*boundOp)

// ir holds the values of one program, and its instructions in execution order.
type ir struct {
	values       []valueInfo
	instructions []instruction
}

func (c *ir) constant(x float64) valueID {
	c.values = append(c.values, valueInfo{value: x})
	return valueID(len(c.values) - 1)
}

// emit appends an instruction and returns its outputs. Their variability is the greatest of changes
// and that of the inputs. If that is constant, emit folds the instruction: it runs it now and appends
// nothing.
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

// emitPure emits an instruction with one output that depends only on its inputs.
func (c *ir) emitPure(run opcode, in ...valueID) valueID { return c.emit(constant, run, 1, in...)[0] }

// emitUniform emits a value that get computes once a tick, after the values in after.
func (c *ir) emitUniform(get func(*runtime.View) float64, after ...valueID) valueID {
	return c.emit(uniform, func(op *boundOp) { op.out[0].Data[0] = get(op.view) }, 1, after...)[0]
}

// emitAlias emits a varying value that is already in memory, so nothing is copied. from returns the
// column that starts at a batch's first row.
func (c *ir) emitAlias(from func(first int) Column, after ...valueID) valueID {
	out := c.emit(varying, func(op *boundOp) { *op.out[0] = from(op.first) }, 1, after...)[0]
	c.instructions[len(c.instructions)-1].aliases = true
	return out
}

// liveInstructions is dead code elimination: it returns the instructions that the results depend on.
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

// allocateRegisters assigns a register to each output, by linear scan. A register is a column of
// scratch memory for one batch, and is reused after the last read of its value. registerOf is indexed
// by valueID, and is −1 for a value that has no register.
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
				registerOf[i] = free[len(free)-1]
				free = free[:len(free)-1]
			default:
				registerOf[i] = count
				count++
			}
		}
		for _, i := range slices.Concat(ins.in, ins.out) {
			if registerOf[i] >= 0 && lastUse[i] == n {
				free = append(free, registerOf[i])
				lastUse[i] = -1 // so that an operand which appears twice is freed once
			}
		}
	}
	return registerOf, count
}
