package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
)

// Phase says when a system's function runs. Within a phase, systems run by rank.
type Phase int

// The phases. A step runs Before, Step, After and Render, in that order. Before and Step see the
// members' windows as of the tick that the step starts from. After and Render see them as of the
// tick that it computes.
const (
	Start       Phase = iota // runs once, to set up tick 0
	Before                   // reads inputs, and sets the poses that other systems react to
	Step                     // moves things
	After                    // looks at the result
	Render                   // writes only derived fields; also runs after Reconstruct and in a pause
	Reconstruct              // rebuilds derived fields, after Start, a restore and a reset
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	if p < Start || p > Reconstruct {
		return fmt.Sprintf("phase(%d)", int(p))
	}
	return [...]string{"start", "before", "step", "after", "render", "reconstruct"}[p]
}

// bucket returns the scheduler's bucket for the phase, or false if the phase is not part of a step.
func (p Phase) bucket() (ecs.Bucket, bool) {
	if p < Before || p > Render {
		return 0, false
	}
	return [...]ecs.Bucket{ecs.PreUpdate, ecs.Update, ecs.PostUpdate, ecs.Render}[p-Before], true
}

// task is one function of one system.
type task struct {
	owner  *Loader
	phase  Phase
	round  Round
	run    func() (entities int, err error)
	set    *rowSet // the set that it visits, if any
	native func(*ecs.World) (ecs.System, error)
	id     ecs.SystemID // 0 outside the scheduler
}

// On registers fn to run once in a phase. An error from it ends the run. In Before, Step and After,
// fn is skipped while all of the system's members are outside their windows.
func (l *Loader) On(phase Phase, fn func(*Tick) error) { l.add(l.serialTask(phase, fn)) }

// OnLast is like [Loader.On], but fn runs after every system's other work in the phase.
func (l *Loader) OnLast(phase Phase, fn func(*Tick) error) {
	l.InRound(roundLast, func() { l.On(phase, fn) })
}

// Round orders work within a phase, and takes precedence over rank. Rounds run after the systems'
// ordinary functions, and before those of [Loader.OnLast].
type Round int

// The rounds, named for what the built-in systems do in them at tick 0.
const (
	RoundValues Round = iota + 1 // children are placed, and variables take their values
	RoundClocks                  // objects driven by an expression are posed
	roundLast

	roundPrograms Round = -1 // before the ordinary functions; see [Program.Step]
)

// InRound calls declare, and puts the functions that it registers in the given round of their
// phase.
func (l *Loader) InRound(round Round, declare func()) {
	outer := l.round
	l.round = round
	declare()
	l.round = outer
}

func (l *Loader) serialTask(phase Phase, fn func(*Tick) error) *task {
	windowed := phase >= Before && phase <= After
	return &task{phase: phase, run: func() (int, error) {
		if windowed && !l.active() {
			return 0, nil
		}
		l.tick.counted = 0
		err := fn(&l.tick)
		return l.tick.counted, err
	}}
}

// active reports whether the system has no members, or has one that is inside its window.
func (l *Loader) active() bool {
	return len(l.memberIndices) == 0 || slices.ContainsFunc(l.memberIndices, func(i int) bool { return l.w.windows.open[i] })
}

func (l *Loader) add(t *task) {
	l.beginDeclaration()
	if t.phase < Start || t.phase > Reconstruct {
		l.misuse("there is no %v", t.phase)
		return
	}
	t.owner, t.round = l, l.round
	l.w.tasks = append(l.w.tasks, t)
}

// Tasks are sorted by roundOrder, then by their system's rank, and then by nativeOrder.
func (t *task) roundOrder() int { return int(t.round) }

func (t *task) nativeOrder() int {
	if t.native != nil {
		return 1
	}
	return 0
}

// derivedOnly reports whether the task only updates derived fields from state. Such a task also
// runs during a pause, because state can change then, and a restore would run it anyway.
func (t *task) derivedOnly() bool { return t.phase == Render && t.native == nil }

// execute runs the task and checks what it wrote.
func (t *task) execute() (entities int, err error) {
	w := t.owner.w
	w.running, w.derivedOnly = t.owner, t.phase >= Render
	entities, err = t.run()
	w.derivedOnly = false
	if err != nil {
		return entities, w.systemError(err)
	}
	return entities, w.afterWrite()
}

// register adds the task to the scheduler, at the given position in the world's run order.
func (t *task) register(order int) error {
	w := t.owner.w
	s := ecs.System{Name: t.owner.system.Name}
	var context *ecs.Context
	if t.native != nil {
		var err error
		s, err = t.bindNative(&context)
		if err != nil {
			return err
		}
	}
	bucket, stepped := t.phase.bucket()
	if !stepped || t.set != nil && len(t.set.entries) == 0 { // a task with an empty set would still cost a call and a check every tick
		return nil
	}
	if t.set != nil {
		tag, err := t.set.tag()
		if err != nil {
			return err
		}
		s.Requires = []ecs.Term{tag}
	}
	t.id = ecs.FirstUserID + ecs.SystemID(order)
	s.ID, s.Bucket, s.Order = t.id, bucket, order
	s.RunWhenPaused = t.owner.system.RunWhenPaused || t.derivedOnly()
	s.Update = func(c *ecs.Context) error {
		context = c
		entities, err := t.execute()
		if t.native == nil {
			c.Count(entities)
		}
		return err
	}
	_, err := w.scheduler.Register(s)
	return err
}

// bindNative makes the task run a plain ECS system, with the context that *current points to.
func (t *task) bindNative(current **ecs.Context) (ecs.System, error) {
	w := t.owner.w
	counters, columns := w.entities.Counters(), len(w.entities.Columns())
	s, err := t.native(w.entities)
	update, bucket := s.Update, slices.Index(ecs.Buckets(), s.Bucket)
	switch {
	case err != nil:
		return s, err
	case update == nil || s.Data != nil:
		return s, t.owner.misuse("a native system needs an Update, and keeps its state in declared fields, not in Data").err
	case bucket < 0:
		return s, t.owner.misuse("there is no %v", s.Bucket).err
	case w.entities.Counters() != counters || len(w.entities.Columns()) != columns:
		return s, t.owner.misuse("%s", structureChangedMessage).err
	}
	s.Name, s.Native = t.owner.system.Name+"."+s.Name, true
	t.phase = Before + Phase(bucket)
	t.run = func() (int, error) {
		if !t.owner.active() {
			return 0, nil
		}
		w.hasher.writes.complete = false
		err := update(*current)
		w.entities.Flush()
		return 0, cmp.Or(err, w.checkStructure())
	}
	return s, nil
}

const structureChangedMessage = "a native system changed which entities or components the scene has; declare fields and spawn pooled objects, or use an attached world"

// checkStructure returns an error if the scene's entities or components have changed since the
// load.
func (w *World) checkStructure() error {
	if w.entities.Counters() != w.loadedCounters {
		return fault.New(fault.Usage, structureChangedMessage)
	}
	return nil
}

// runPhase runs a phase that is not part of a step.
func (w *World) runPhase(phase Phase) error {
	for _, t := range w.tasks {
		if t.phase == phase {
			if _, err := t.execute(); err != nil {
				return err
			}
		}
	}
	return nil
}
