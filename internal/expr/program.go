package expr

import (
	goruntime "runtime"
	"slices"
	"sync/atomic"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// batchRows is the most objects in a batch: as many as in a span, and few
// enough that thirty columns of them stay in the first cache.
const batchRows = ecs.BlockRows

// machineRows is how many neighbouring objects try the same machine first:
// about what a worker takes at a time.
const machineRows = 2048

// Column is one part of a value for each object of a batch.
type Column struct {
	Data   []float64
	Stride int // from one object's to the next; 0 where all share one
}

// At returns the value of the batch's i-th object.
func (c Column) At(i int) float64 { return c.Data[i*c.Stride] }

// Batch is some objects that are next to each other.
type Batch struct {
	First scene.Row
	Len   int
}

// Batches cuts rows, which must rise, into batches.
func Batches(rows []scene.Row) []Batch {
	var all []Batch
	for _, row := range rows {
		if last := len(all) - 1; last >= 0 && all[last].First+scene.Row(all[last].Len) == row && all[last].Len < batchRows {
			all[last].Len++
		} else {
			all = append(all, Batch{row, 1})
		}
	}
	return all
}

// Program is a compiled expression.
type Program struct {
	Type Type
	// SeesDead says that its result uses its object's enabled or alive, and so has
	// something to say about objects that are not alive.
	ReadsAlive bool

	variability variability
	results     []valueID
	uniforms    []float64 // the constants and uniforms, by id
	prologue    *Machine
	machines    []*Machine
}

// Machine is the memory in which one worker runs a program.
type Machine struct {
	busy atomic.Bool
	batch
	ops     []boundOp
	columns []Column // by id
	results []valueID
	out     [4]Column
	_       [64]byte // keeps two workers' machines off one cache line
}

// batch is what a machine is working on.
type batch struct {
	view     *runtime.View
	first, n int
}

// frame is one instruction, bound to a machine's columns.
type boundOp struct {
	*batch
	run     opcode
	in, out []*Column
}

// link turns the code that a result needs into a program.
func (c *compiler) link(result value) *Program {
	p := &Program{Type: result.typ, results: result.ids(), uniforms: make([]float64, len(c.values))}
	for i, s := range c.values {
		p.uniforms[i] = s.value
	}
	for _, i := range p.results {
		p.variability = max(p.variability, c.values[i].variability)
	}
	var byVariability [varying + 1][]instruction
	for _, ins := range c.liveInstructions(p.results) {
		byVariability[ins.variability] = append(byVariability[ins.variability], ins)
		p.ReadsAlive = p.ReadsAlive || slices.Contains(c.aliveReads, ins.out[0])
	}
	p.prologue = p.newMachine(byVariability[uniform])
	p.prologue.n = 1

	registers, count := c.allocateRegisters(byVariability[varying], p.results)
	rows := min(max(len(c.scope.Objects), 1), batchRows)
	for range min(max(len(Batches(c.scope.Objects)), 1), 2*goruntime.GOMAXPROCS(0)) {
		m, scratch := p.newMachine(byVariability[varying]), make([]float64, count*rows)
		for i, r := range registers {
			if r >= 0 {
				m.columns[i] = Column{Data: scratch[r*rows:][:rows], Stride: 1}
			}
		}
		p.machines = append(p.machines, m)
	}
	return p
}

func (p *Program) newMachine(instructions []instruction) *Machine {
	m := &Machine{columns: make([]Column, len(p.uniforms)), results: p.results}
	for i := range m.columns {
		m.columns[i].Data = p.uniforms[i : i+1]
	}
	bind := func(ids []valueID) (columns []*Column) {
		for _, i := range ids {
			columns = append(columns, &m.columns[i])
		}
		return columns
	}
	for _, ins := range instructions {
		m.ops = append(m.ops, boundOp{batch: &m.batch, run: ins.run, in: bind(ins.in), out: bind(ins.out)})
	}
	return m
}

// Constant returns the result, if it is known at load.
func (p *Program) Constant() (Value, bool) { return p.UniformResult(), p.variability == constant }

// Uniform reports whether all objects have the same result, which is then [Program.Shared].
func (p *Program) Uniform() bool { return p.variability <= uniform }

// Shared returns the result of a uniform program, as of the last Begin.
func (p *Program) UniformResult() (v Value) {
	for k, i := range p.results {
		v[k] = p.uniforms[i]
	}
	return v
}

// Begin works out all that is the same for every object. Call it outside the
// parallel part, before the batches.
func (p *Program) Begin(v *runtime.View) { p.prologue.Run(v, Batch{Len: 1}) }

// One begins, and returns the result for one object, or for [scene.NoRow] where the scope has none.
func (p *Program) Eval(v *runtime.View, row scene.Row) (result Value) {
	if p.Begin(v); p.Uniform() {
		return p.UniformResult()
	}
	for k, c := range p.machines[0].Run(v, Batch{row, 1}) {
		result[k] = c.Data[0]
	}
	return result
}

// Acquire returns a machine that no other worker has until [Machine.Release].
func (p *Program) Acquire(near scene.Row) *Machine {
	for i := int(near) / machineRows; ; goruntime.Gosched() {
		for range p.machines {
			if m := p.machines[i%len(p.machines)]; m.busy.CompareAndSwap(false, true) {
				return m
			}
			i++
		}
	}
}

// Release gives a machine back.
func (m *Machine) Release() { m.busy.Store(false) }

// Run returns a column for each part of the results of a batch of the scope's
// objects. They hold until the next run, and may be the very memory of a field:
// read all of an object's parts before writing any.
func (m *Machine) Run(v *runtime.View, b Batch) []Column {
	m.batch = batch{view: v, first: int(b.First), n: b.Len}
	for i := range m.ops {
		op := &m.ops[i]
		op.run(op)
	}
	for k, i := range m.results {
		m.out[k] = m.columns[i]
	}
	return m.out[:len(m.results)]
}
