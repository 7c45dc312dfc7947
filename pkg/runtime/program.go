package runtime

import (
	"errors"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// ErrEnded is wrapped by the error of a step that was not taken because a program has closed. It
// is no failure. The world is whole at the tick before, and only [World.End] is left to call.
var ErrEnded = errors.New("the run has ended")

// Program connects a world to a system that keeps state outside it, in another process. Every
// function must be set.
type Program struct {
	// Step makes the program take a step. It runs after the step's commands and before its phases,
	// unless the system is paused or outside its window. It may return [ErrEnded], so it writes no
	// field: a function of the phase [Before] does that.
	Step func(*View) error
	// Anticipate may start the next step early; see [World.Anticipate]. alone says that the world has no
	// other system, which could end the run.
	Anticipate func(v *View, idleSteps int64, alone bool)
	// Save fills in the unhashed fields that only a capture needs. See [World.Save].
	Save func(*Tick)
	// Restore brings the program to the state that a restore or a reset has put in its fields.
	Restore func(*View) error
	// End tells the program that the run has reached its planned end. It may return a
	// [*state.Failure] of the kind [state.FailedCheck] with a name and a message.
	End func(*View) error
	// Status returns what [World.Programs] reports. The runtime fills in its Name.
	Status func() ProgramStatus
}

// ProgramStatus is what a world knows about one of its programs.
type ProgramStatus struct {
	Name string `json:"name"`
	// Restorable is false for a program that can go back only to the start of play.
	Restorable bool `json:"restorable"`
	Closed     bool `json:"closed"` // it has ended its run
	// Fields counts its fields and tables. Unchanged names those that have had their values of tick 0
	// at every step so far.
	Fields    int      `json:"fields"`
	Unchanged []string `json:"unchanged"`
	// Offers lists the inputs for which the program was offered, from outside, something else than
	// the world gave it.
	Offers []DifferingOffer `json:"offers_differed"`
}

// DifferingOffer is an action or a command whose offered and recorded values differed.
type DifferingOffer struct {
	Seat int    `json:"seat"`
	Name string `json:"name"`
	Tick int64  `json:"tick"` // from which the first such step started
}

// Program declares that the system is a program.
func (l *Loader) Program(p Program) {
	l.program = &p
	l.w.programs = append(l.w.programs, l)
	l.InRound(roundPrograms, func() {
		l.On(Before, func(t *Tick) error {
			err := p.Step(t.View)
			if errors.Is(err, ErrEnded) {
				l.w.endedErr = fault.New(fault.Run, "%w: the program %s closed at tick %d", ErrEnded, l.system.Name, l.w.tick).
					Hintf("there is no later tick")
			}
			return err
		})
	})
}

// Programs returns the status of each of the world's programs, in run order.
func (w *World) Programs() []ProgramStatus {
	var all []ProgramStatus
	for _, l := range w.programs {
		status := l.program.Status()
		status.Name = l.system.Name
		all = append(all, status)
	}
	return all
}

// Restorable reports whether [World.Restore] takes a capture of any tick. If not, the world has a
// program that can only be started again, so it goes back by [World.SeekTo] or a reset.
func (w *World) Restorable() bool {
	return !slices.ContainsFunc(w.Programs(), func(p ProgramStatus) bool { return !p.Restorable })
}

// Anticipate lets a program take its next step while the caller is still busy with this tick, for
// example recording it. The caller promises that the next idleSteps steps have an empty input, and
// that it will take them unless the run ends or it closes the world. A program that records on its own
// needs no promise, since it is the source of the input. No state or result depends on this call.
func (w *World) Anticipate(idleSteps int64) {
	// With two programs, the first might close, and the second would then have taken a step too many.
	if len(w.programs) == 1 && len(w.core.paused.Read()) == 0 && w.programs[0].active() && w.Err() == nil {
		w.programs[0].program.Anticipate(&w.view, idleSteps, len(w.systems) == 1)
	}
}

// checkRestorable refuses a capture that one of the programs cannot go to.
func (w *World) checkRestorable(capture *state.Frame) error {
	for _, p := range w.Programs() {
		if !p.Restorable && capture.Play() > 0 {
			return fault.New(fault.Usage, "the program %s can only be started again, so it cannot be restored to a capture", p.Name).
				Hintf("have it declare that its fields are its whole state, or give it a savestate")
		}
	}
	return nil
}

// Save makes [World.Frame] a whole capture until the next step, by asking the programs for their
// savestates. [World.Capture] calls it. It changes no hash, and does nothing in a world with no
// program. If a program fails meanwhile, the next step reports that.
func (w *World) Save() {
	if len(w.programs) > 0 && w.checkIdle() == nil && w.Whole() {
		_ = w.runGuarded(w.savePrograms) // a panic leaves no savestate, which a restore then refuses
	}
}

func (w *World) savePrograms() error {
	for _, l := range w.programs {
		w.running = l
		l.program.Save(&l.tick)
	}
	return nil
}

func (w *World) restorePrograms() error {
	for _, l := range w.programs {
		w.running = l
		if err := l.program.Restore(&w.view); err != nil {
			return w.systemError(err)
		}
	}
	return nil
}

// endPrograms tells every program that the run is over, and returns the first failure.
func (w *World) endPrograms() error {
	for _, l := range w.programs {
		w.running, w.derivedOnly = l, true
		err := l.program.End(&w.view)
		if check, ok := errors.AsType[*state.Failure](err); ok {
			check.Tick, check.System = w.tick, l.system.Name
			return check
		}
		if err != nil {
			return w.systemError(err)
		}
	}
	return nil
}

// undoLog holds the fields that a step writes before its programs have answered, as they were
// before it, so that the step can be taken back if one of them closes.
type undoLog struct {
	copies                []*ecs.Column // by field; their memory is reused
	always, afterCommands []int         // the fields that any step writes that early, and those that a command may write
	noted                 []int         // one of those two: the fields whose copies are of this step
}

func newUndoLog(w *World) undoLog {
	u := undoLog{copies: make([]*ecs.Column, len(w.fields))}
	for i, f := range w.fields {
		u.copies[i] = ecs.NewColumn(f.Layout, 0)
		always := f.Extent == state.Events || f == w.core.seatsField || f == w.core.clockField
		if always {
			u.always = append(u.always, i)
		}
		if always || f.Saved() {
			u.afterCommands = append(u.afterCommands, i)
		}
	}
	return u
}

// noteForUndo copies the fields that a step with this input may write before its programs run.
func (w *World) noteForUndo(in *state.Input) {
	u := &w.undo
	if u.copies == nil {
		*u = newUndoLog(w)
	}
	u.noted = u.always
	if len(in.Commands) > 0 {
		u.noted = u.afterCommands
	}
	for _, i := range u.noted {
		_ = u.copies[i].Load(w.fields[i].column.Bytes()) // the layouts are the same
	}
}

// undoStep takes back a step in which a program has closed.
func (w *World) undoStep() error {
	w.view.Tick = w.tick
	w.failedCheck, w.refusals = nil, nil
	before := make([]*ecs.Column, len(w.fields))
	for _, i := range w.undo.noted {
		before[i] = w.undo.copies[i]
	}
	if err := w.runGuarded(func() error { return w.copyColumns(before) }); err != nil {
		return w.finishStep(w.tick, err)
	}
	return w.endedErr
}
