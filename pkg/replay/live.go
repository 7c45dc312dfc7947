package replay

import (
	"cmp"
	"slices"
	"sync"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// MaxWaitingCommands is how many commands may be queued for one step of a live recording. It limits
// the memory that a flood of commands can use.
const MaxWaitingCommands = 4096

// Live records a world that a program steps on its own clock, with no fixed length. Any goroutine
// may connect a seat, set its actions and send commands. This input is latched at the start of the
// next step, and written to the file before the step is taken. Only one goroutine may call Step,
// Save and Close.
type Live struct {
	recorder *recording.Recorder
	world    *runtime.World
	tail     *recording.Tail // nil if the whole run is recorded

	mu       sync.Mutex
	latches  *recording.Latches
	seats    map[int]*Seat
	commands []state.Command
	answers  []chan<- error
	stopErr  error // once set, all further input is rejected with it

	samples     []state.Sample
	interrupted bool // a step was not taken, although its input may be in the file
}

// NewLive starts recording a world that is at tick 0. The file is named PATH.partial until it is
// closed. If the process is killed, [trace.Salvage] can open the partial file.
func NewLive(w *runtime.World, path string, h trace.Header) (*Live, error) {
	h.Settings.Live, h.Settings.OwnInputs = true, true
	recorder, err := recording.Create(w, path, h)
	if err != nil {
		return nil, err
	}
	return newLive(w, recorder), nil
}

func newLive(w *runtime.World, recorder *recording.Recorder) *Live {
	return &Live{recorder: recorder, world: w, latches: recording.NewLatches(w.Schema().Actions), seats: map[int]*Seat{}}
}

// Seat is one player's connection to a seat of a live recording.
type Seat struct {
	live   *Live
	number int
}

// Connect takes a seat, which must be free and read by some system. It holds the seat's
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
	l.latches.Set(seat, runtime.Connected, 1)
	return s, nil
}

// Number returns the seat's number.
func (s *Seat) Number() int { return s.number }

// Set sets the value of an action. If an axis is set several times between two ticks, the last
// value counts. A button that goes down and up between two ticks counts as pressed once.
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
		l.latches.Set(s.number, action, value)
	}
	return l.stopErr
}

// Leave sets all the seat's actions to their initial values, usually 0, and frees the seat. Calling it again does nothing.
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
			l.latches.Set(a.Seat, a.Name, a.Initial)
		}
	}
}

// Send queues a command for the next step. The channel receives one answer: nil if the command was
// applied, and otherwise the reason. The channel is buffered, so the caller need not read it.
func (l *Live) Send(c state.Command) <-chan error {
	answer := make(chan error, 1)
	err := l.world.CheckCommand(c)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && len(l.commands) >= MaxWaitingCommands {
		err = fault.New(fault.Limit, "%d commands are waiting for the next step", len(l.commands)).Hintf("send it again after that")
	}
	err = cmp.Or(l.stopErr, err)
	if err != nil {
		answer <- err
		return answer
	}
	c.Payload = slices.Clone(c.Payload)
	l.commands = append(l.commands, c)
	l.answers = append(l.answers, answer)
	return answer
}

// Step latches the input that has arrived, writes it to the file, and takes one step. Once the run
// has failed or a step could not be taken, every later call returns that error.
func (l *Live) Step() error {
	in, answers, err := l.takeInput()
	if err != nil {
		return err
	}
	before := l.world.Tick()
	err = l.recorder.Step(in)
	results := make([]error, len(answers))
	if l.world.Tick() == before {
		results = slices.Repeat([]error{err}, len(answers))
		l.interrupted = true
		l.stop(err)
	} else {
		for _, refusal := range l.world.Refusals() {
			results[refusal.Index] = refusal.Err
		}
	}
	if failure := l.world.Failure(); failure != nil {
		l.stop(failure)
		err = l.saveFailure(err)
	}
	for i, answer := range answers {
		answer <- results[i]
	}
	return err
}

// takeInput empties the latches and the command queue into the input of one step.
func (l *Live) takeInput() (state.Input, []chan<- error, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopErr != nil {
		return state.Input{}, nil, l.stopErr
	}
	l.samples = l.latches.Take(l.samples[:0])
	in, answers := state.Input{Samples: l.samples, Commands: l.commands}, l.answers
	l.commands, l.answers = nil, nil
	return in, answers, nil
}

// stop rejects the queued commands and all later input. The first reason that it is given is kept.
func (l *Live) stop(why error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopErr = cmp.Or(l.stopErr, why)
	for _, answer := range l.answers {
		answer <- l.stopErr
	}
	l.commands, l.answers = nil, nil
}

// Close ends the trace and gives the file its final name, like [Recorder.Close]. If a step was
// cancelled, it ends the trace like [Recorder.Interrupt] instead, so that a replay does not take
// that step either.
func (l *Live) Close() error {
	l.stop(fault.New(fault.Usage, "the recording is closed"))
	if l.interrupted {
		return l.recorder.Interrupt()
	}
	return l.recorder.Close()
}

// Path returns where the file is now. For [NewLiveTail] it is empty until a failure has been written.
func (l *Live) Path() string {
	if l.tail != nil {
		return l.tail.Written
	}
	return l.recorder.Path()
}
