package expr

import (
	goruntime "runtime"
	"slices"
	"sync/atomic"

	"github.com/lsd/lsd/internal/base/flags"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// batchRows is the most objects in a batch. It is the size of a runtime span, and small enough for
// thirty registers to fit in the L1 cache.
const batchRows = ecs.BlockRows

// machineRows is how many consecutive objects prefer the same machine in [Program.Acquire]. It is
// about the size of a worker's job, so workers rarely contend for a machine.
const machineRows = 2048

// Column is a strided array that holds one part of a value for each object of a batch.
type Column struct {
	Data   []float64
	Stride int // in elements; 0 for a uniform value
}

// At returns the value of the batch's i-th object.
func (c Column) At(i int) float64 { return c.Data[i*c.Stride] }

// Batch is a range of consecutive object rows.
type Batch struct {
	First scene.Row
	Len   int
}

// Batches splits rows, which must be in ascending order, into batches.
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
	// ReadsAlive is set if the result depends on the object's own enabled or alive. Callers then evaluate
	// the program for objects that are not alive too, which they otherwise skip.
	ReadsAlive bool

	alive *runtime.Readable[bool] // nil unless the scene has prefabs; see [Program.Skips]

	variability variability
	results     []valueID
	uniforms    []float64  // the constant and uniform values, by valueID
	prologue    *Machine   // runs the uniform instructions
	machines    []*Machine // a pool; each runs the varying instructions
}

// Skips reports whether a caller would use none of a batch's results, because none of its objects is alive.
// It looks only in a scene with prefabs, where whole batches of free copies are usual.
func (p *Program) Skips(b Batch) bool {
	return p.alive != nil && flags.Index(p.alive.All()[b.First:][:b.Len], true) == b.Len
}

// Machine is a small virtual machine: the registers in which one worker runs a program.
type Machine struct {
	busy atomic.Bool
	batch
	ops     []boundOp
	columns []Column // by valueID
	results []valueID
	out     [4]Column
	_       [64]byte // padding against false sharing between workers
}

// batch is the input of a machine's current run.
type batch struct {
	view     *runtime.View
	first, n int
}

// boundOp is an instruction whose inputs and outputs are bound to one machine's columns.
type boundOp struct {
	*batch
	run     opcode
	in, out []*Column
}

// link builds the program that computes result. It drops dead code, moves the uniform instructions
// into the prologue, and allocates registers for the rest.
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
	if _, hasPrefabs := c.l.Field(runtime.FreeCopy().Owner, runtime.FreeCopy().Name); hasPrefabs && !p.ReadsAlive && c.scope.Objects != nil {
		p.alive = runtime.Reads(c.l, runtime.Alive())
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

// Constant returns the result, and whether it is a compile-time constant. If not, the result is meaningless.
func (p *Program) Constant() (Value, bool) { return p.UniformResult(), p.variability == constant }

// Uniform reports whether all objects have the same result, which is then [Program.UniformResult].
func (p *Program) Uniform() bool { return p.variability <= uniform }

// UniformResult returns the result of a uniform program, as computed by the last [Program.Begin].
func (p *Program) UniformResult() (v Value) {
	for k, i := range p.results {
		v[k] = p.uniforms[i]
	}
	return v
}

// Begin computes the uniform values. Call it on one goroutine, before running the batches.
func (p *Program) Begin(v *runtime.View) { p.prologue.Run(v, Batch{Len: 1}) }

// Eval calls Begin and returns the result for one object. Pass [scene.NoRow] if the scope has no objects.
func (p *Program) Eval(v *runtime.View, row scene.Row) (result Value) {
	p.Begin(v)
	if p.Uniform() {
		return p.UniformResult()
	}
	for k, c := range p.machines[0].Run(v, Batch{row, 1}) {
		result[k] = c.Data[0]
	}
	return result
}

// Acquire takes a machine from the pool, for the caller's sole use until [Machine.Release]. near is
// the first row to be evaluated, and decides which machine is tried first.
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

// Release returns a machine to the pool.
func (m *Machine) Release() { m.busy.Store(false) }

// Run evaluates a batch of the scope's objects, and returns a column for each part of the result. The
// columns are valid until the next run. They may alias a field's memory, so read all of an object's
// parts before writing any of them.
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
