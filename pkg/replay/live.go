package replay

import (
	"cmp"
	"slices"
	"sync"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// MaxWaitingCommands is how many commands may wait for one step of a live
// recording. It bounds what a flood of them can take.
const MaxWaitingCommands = 4096

// Live records a world that a program steps on its own clock, for as long as it
// likes. Any goroutine may connect a seat, set its actions and send commands;
// all that latches at the edge of the next tick, and is in the file before the
// step is taken. One goroutine steps and closes it.
type Live struct {
	recorder *Recorder
	world    *runtime.World

	mu       sync.Mutex
	latches  []latch // one for each action of the schema
	seats    map[int]*Seat
	commands []state.Command
	answers  []chan<- error
	stopErr  error // why nothing more is taken

	samples     []state.Sample
	interrupted bool // a step was not taken, though its input may be in the file
}

// latch gathers what happens to one action between two ticks.
type latch struct {
	latched, current  float64
	pressed, released bool // a button went that way
}

// NewLive starts the recording of a world that is at tick 0. The file is
// PATH.partial until it is closed; [trace.Salvage] opens what a kill leaves.
func NewLive(w *runtime.World, path string, h trace.Header) (*Live, error) {
	h.Settings.Live, h.Settings.OwnInputs = true, true
	recorder, err := Create(w, path, h)
	if err != nil {
		return nil, err
	}
	return &Live{recorder: recorder, world: w, latches: make([]latch, len(w.Schema().Actions)), seats: map[int]*Seat{}}, nil
}

// Seat is one player's hold on a seat of a live recording.
type Seat struct {
	live   *Live
	number int
}

// Connect takes a seat that some system reads and nobody has, and holds its
// [runtime.Connected] button down until [Seat.Leave].
func (l *Live) Connect(seat int) (*Seat, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.stopErr != nil:
		return nil, l.stopErr
	case !slices.ContainsFunc(l.world.Schema().Actions, func(a state.Action) bool { return a.Seat == seat }):
		return nil, fault.New(fault.Usage, "nothing reads seat %d", seat).Hintf("the scene's seats are those in its schema")
	case l.seats[seat] != nil:
		return nil, fault.New(fault.Usage, "seat %d is taken", seat).Hintf("try another")
	}
	s := &Seat{live: l, number: seat}
	l.seats[seat] = s
	l.set(seat, runtime.Connected, 1)
	return s, nil
}

// Number returns which seat it is.
func (s *Seat) Number() int { return s.number }

// Set gives an action a value. Of an axis's values between two ticks the last
// counts; a button that goes down and up between them counts as pressed once.
func (s *Seat) Set(action string, value float64) error {
	l := s.live
	if err := l.world.CheckSample(state.Sample{Seat: s.number, Action: action, Value: value}); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.seats[s.number] != s:
		return fault.New(fault.Usage, "seat %d has been left", s.number)
	case action == runtime.Connected:
		return fault.New(fault.Usage, "%s follows from Connect and Leave, and cannot be set", action)
	case l.stopErr == nil:
		l.set(s.number, action, value)
	}
	return l.stopErr
}

// Leave lets go of all the seat's actions, and frees it. It may be called again.
func (s *Seat) Leave() {
	l := s.live
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seats[s.number] != s {
		return
	}
	delete(l.seats, s.number)
	for _, a := range l.world.Schema().Actions {
		if a.Seat == s.number {
			l.set(a.Seat, a.Name, 0)
		}
	}
}

// set does nothing for an action that no system has declared.
func (l *Live) set(seat int, action string, value float64) {
	actions := l.world.Schema().Actions
	i, found := slices.BinarySearchFunc(actions, state.Action{Seat: seat, Name: action}, state.CompareActions)
	if !found {
		return
	}
	latch := &l.latches[i]
	if actions[i].Kind == state.Button {
		if value != 0 {
			value = 1
		}
		latch.pressed, latch.released = latch.pressed || value > latch.current, latch.released || value < latch.current
	}
	latch.current = value
}

// Send queues a command for the next step. The channel then gets one answer:
// nil if the command was applied, and otherwise why not. Nobody has to read it.
func (l *Live) Send(c state.Command) <-chan error {
	answer := make(chan error, 1)
	err := l.world.CheckCommand(c)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && len(l.commands) >= MaxWaitingCommands {
		err = fault.New(fault.Limit, "%d commands are waiting for the next step", len(l.commands)).Hintf("send it again after that")
	}
	if err = cmp.Or(l.stopErr, err); err != nil {
		answer <- err
		return answer
	}
	c.Payload = slices.Clone(c.Payload)
	l.commands, l.answers = append(l.commands, c), append(l.answers, answer)
	return answer
}

// Step latches what has arrived, writes it to the file, and takes one step. Once
// the run has failed or a step could not be taken, every call returns that error.
func (l *Live) Step() error {
	in, answers, err := l.takeInput()
	if err != nil {
		return err
	}
	before := l.world.Tick()
	err = l.recorder.Step(in)
	results := make([]error, len(answers))
	if l.world.Tick() == before {
		results, l.interrupted = slices.Repeat([]error{err}, len(answers)), true
		l.stop(err)
	} else {
		for _, refusal := range l.world.Refusals() {
			results[refusal.Index] = refusal.Err
		}
	}
	if failure := l.world.Failure(); failure != nil {
		l.stop(failure)
	}
	for i, answer := range answers {
		answer <- results[i]
	}
	return err
}

// latch returns the fewest samples that give each action its edges and its last value.
func (l *Live) takeInput() (state.Input, []chan<- error, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopErr != nil {
		return state.Input{}, nil, l.stopErr
	}
	l.samples = l.samples[:0]
	for i, a := range l.world.Schema().Actions {
		was := l.latches[i]
		value := was.latched
		sample := func(v float64) {
			l.samples, value = append(l.samples, state.Sample{Seat: a.Seat, Action: a.Name, Value: v}), v
		}
		if was.pressed && was.released {
			sample(1 - value)
			sample(1 - value)
		}
		if was.current != value {
			sample(was.current)
		}
		l.latches[i] = latch{latched: was.current, current: was.current}
	}
	in, answers := state.Input{Samples: l.samples, Commands: l.commands}, l.answers
	l.commands, l.answers = nil, nil
	return in, answers, nil
}

// finish turns away all that is waiting, and all that comes later.
func (l *Live) stop(why error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopErr = cmp.Or(l.stopErr, why)
	for _, answer := range l.answers {
		answer <- l.stopErr
	}
	l.commands, l.answers = nil, nil
}

// Close ends the trace and gives the file its name, as [Recorder.Close] does. If
// a step was cancelled, it ends it as [Recorder.Interrupt] does, so that a replay
// does not take that step either.
func (l *Live) Close() error {
	l.stop(fault.New(fault.Usage, "the recording is closed"))
	if l.interrupted {
		return l.recorder.Interrupt()
	}
	return l.recorder.Close()
}

// Path returns where the file is now.
func (l *Live) Path() string { return l.recorder.Path() }
