package serve

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// arraysPrefix starts the line that announces a binary request. The number of its bytes follows.
const arraysPrefix = "arrays "

// The columns of a world's row in a binary request.
const (
	stepColumn = iota // 1 to take a control step, or 0 only to observe
	firstAction
)

// The columns of a world's row in a binary reply.
const (
	terminatedColumn = iota // 1 once a readout or a field, a failure, or a program's closing has ended the episode
	rewardColumn
	firstObservation
)

const floatSize = 8

// floats is a row of little-endian float64s.
type floats []byte

func (f floats) at(i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(f[i*floatSize:]))
}

func (f floats) set(i int, x float64) {
	binary.LittleEndian.PutUint64(f[i*floatSize:], math.Float64bits(x))
}

// arraysReply is the line before the bytes of a binary reply.
type arraysReply struct {
	OK    bool `json:"ok"`
	Bytes int  `json:"bytes"`
	// Notes has the usual reply of each world whose run ended, or that refused a command.
	Notes []rawReply `json:"notes,omitempty"`
}

// rawReply is a reply that has been encoded.
type rawReply []byte

func (r rawReply) MarshalJSON() ([]byte, error) { return r, nil }

// answerArrays serves a binary request, which has a row for each world. It returns the reply's line
// and the bytes that follow it.
func (s *Session) answerArrays(request []byte) (line, rows []byte) {
	if err := s.checkArrays(request); err != nil {
		return errorReply(err), nil
	}
	in, out := len(request)/len(s.envs), (firstObservation+len(s.envs[0].layout.observation))*floatSize
	s.rows = slices.Grow(s.rows[:0], out*len(s.envs))[:out*len(s.envs)]
	s.pool.Run(len(s.envs), func(i int) {
		s.envs[i].note = s.envs[i].controlStep(request[i*in:][:in], s.rows[i*out:][:out])
	})
	rep := arraysReply{OK: true, Bytes: len(s.rows)}
	for _, e := range s.envs {
		if e.fatal != nil {
			return errorReply(e.fatal), nil
		}
		if e.note != nil {
			rep.Notes = append(rep.Notes, e.note)
		}
	}
	return appendJSON(nil, rep), s.rows
}

// checkArrays validates a binary request for all worlds, before any of them steps.
func (s *Session) checkArrays(request []byte) error {
	if s.envs[0].layout == nil {
		return fault.New(fault.Usage, "the arrays have no layout yet").Hintf(`send {"op": "layout"} first`)
	}
	actions := s.envs[0].layout.Actions
	width := (firstAction + len(actions)) * floatSize
	if len(request) != width*len(s.envs) {
		return fault.New(fault.Usage, "arrays: expected %d bytes, found %d", width*len(s.envs), len(request)).
			Hintf("send %d float64s for each of the %d worlds: 1 to step or 0 to observe, and then the actions", firstAction+len(actions), len(s.envs))
	}
	for i, e := range s.envs {
		if err := e.checkRow(request[i*width:][:width]); err != nil {
			problem := fault.From(err, fault.Usage)
			return fault.New(problem.Code, "env %d: %s", i, problem.Message).Hintf("%s", problem.Hint)
		}
	}
	return nil
}

func (e *env) checkRow(row floats) error {
	if row.at(stepColumn) == 0 {
		return nil
	}
	if row.at(stepColumn) != 1 {
		return fault.New(fault.Usage, "expected 1 to step or 0 to observe, found %v", row.at(stepColumn)).Hintf("the actions come after that value")
	}
	for i, a := range e.layout.Actions {
		if value := row.at(firstAction + i); math.IsNaN(value) || math.IsInf(value, 0) {
			return fault.New(fault.Usage, "%s of seat %d: expected a finite number, found %v", a.Name, a.Seat, value).Hintf("the policy may have diverged")
		}
	}
	if e.layout.ticks > scene.MaxTicks-e.world.Tick() {
		return fault.New(fault.Limit, "the run has reached the limit of %d ticks", scene.MaxTicks).Hintf("reset it with a seed, which starts another")
	}
	return e.checkRunning()
}

// controlStep holds the actions of a row for the layout's ticks, or until the episode terminates, and
// fills in the world's row of the reply. It computes no hash unless the world is recorded. It returns a
// note for the reply's line, or nil.
func (e *env) controlStep(in, out floats) (note []byte) {
	l, rep, reward := e.layout, reply{}, 0.0
	if in.at(stepColumn) == 1 {
		input := state.Input{Samples: e.samplesOf(in), Commands: e.queued}
		e.queued = nil
		for range l.ticks {
			if err := e.advance(input, &rep); err != nil {
				return nil
			}
			input = state.Input{}
			if l.reward != nil && e.world.Whole() && !e.closed {
				reward += l.reward.read(e.columns)
			}
			if e.terminated() {
				break
			}
		}
		if l.reward == nil && !e.terminated() {
			reward = 1
		}
	}
	clear(out)
	out.set(rewardColumn, reward)
	if e.terminated() {
		out.set(terminatedColumn, 1)
	}
	if e.world.Whole() {
		for i := range l.observation {
			out.set(firstObservation+i, l.observation[i].read(e.columns))
		}
	}
	if rep.Failure == nil && !rep.Closed && rep.Refused == nil {
		return nil
	}
	return rep.encode(e)
}

func (e *env) terminated() bool {
	return e.closed || e.world.Failure() != nil || e.layout.terminated != nil && e.layout.terminated.read(e.columns) != 0
}

// samplesOf returns the actions of a row, which are valid until the next call.
func (e *env) samplesOf(row floats) []state.Sample {
	e.samples = e.samples[:0]
	for i, a := range e.layout.Actions {
		value := row.at(firstAction + i)
		if a.Kind == state.Button && value < 0.5 { // a policy's output is hardly ever exactly 0
			value = 0
		}
		e.samples = append(e.samples, state.Sample{Seat: a.Seat, Action: a.Name, Value: value})
	}
	return e.samples
}
