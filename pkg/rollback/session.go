package rollback

import (
	"slices"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// Session is one peer of a match. Any goroutine may call Receive. The other methods, and the world,
// belong to one goroutine at a time. Read the world between calls of Advance, and never step it yourself.
type Session struct {
	config   Config
	world    *runtime.World
	network  *network
	history  *history
	recorder *recorder
	pacer    pacer

	// The local input that the next tick gets.
	latches      *recording.Latches
	commands     []state.Command
	commandBytes int

	// peers holds each peer's inputs from the tick after the last confirmed one, and its hashes from
	// the first tick that is not checked.
	peers   []messages
	present int64 // the tick that the match has reached; the world is behind it only at a failure or the end

	ending   error // why the match is over, once that is known
	lingered int   // the frames since every peer has had all that we sent
	stopped  bool  // Advance does nothing but return ending
	closed   bool
	busy     bool // Advance is running

	failure *state.Failure // of the last tick in the trace
	stats   Stats

	worldTick, worldRestores int64 // as the last call left them
	arrivals                 []arrival
	packets                  []outgoing
}

// Stats describes how a match is going.
type Stats struct {
	Confirmed int64   // the last confirmed tick, or −1 before the first call of Advance
	Rollbacks int64   // how often the world went back
	Replayed  int64   // how many ticks it went back in all
	Waits     int64   // the frames in which it waited for a peer, since the match began
	RoundTrip float64 // to the farthest peer, in ticks
	Lead      float64 // over the peer that is furthest behind, in ticks; negative if all are ahead
}

// New starts one peer's session on a world that is at tick 0. The match begins once every other peer has been heard from.
func New(w *runtime.World, c Config) (*Session, error) {
	if err := c.complete(w); err != nil {
		return nil, err
	}
	network, err := newNetwork(w, &c)
	if err != nil {
		return nil, err
	}
	s := &Session{
		config: c, world: w, network: network, peers: make([]messages, c.Peers),
		pacer:   pacer{lead: make([]float64, c.Peers-1), roundTrip: make([]float64, c.Peers-1)},
		latches: recording.NewLatches(w.Schema().Actions), worldRestores: w.Restores(),
	}
	var parity []state.Parity
	if c.Trace != "" {
		h := recording.Header(w, c.Header)
		h.Settings.Live, h.Settings.OwnInputs = true, true
		s.recorder, err = newRecorder(c.Trace, h, w.Frame())
		if err != nil {
			return nil, err
		}
		parity = recording.KeepParity(w, h.Detail)
	}
	s.history = newHistory(w, parity)
	for range 1 + c.InputDelay { // no input leads to tick 0, nor to the ticks of the delay
		s.commitInput()
	}
	s.latches.Set(c.Local, runtime.Connected, 1)
	return s, nil
}

// Set gives an action of the local seat a value, which holds until the next. Setting the same value
// again costs nothing. A button that goes down and up between two ticks counts as pressed once.
func (s *Session) Set(action string, value float64) error {
	if err := s.world.CheckSample(state.Sample{Seat: s.config.Local, Action: action, Value: value}); err != nil {
		return err
	}
	s.latches.Set(s.config.Local, action, value)
	return nil
}

// Send queues a command with the local input. An unknown name or a bad payload is an error here.
// A command that its system refuses shows in [Confirmed.Refusals].
func (s *Session) Send(c state.Command) error {
	if s.ending != nil || s.peers[s.config.Local].finished {
		return fault.New(fault.Usage, "the command %s is too late: the match is ending", c.Name)
	}
	size := s.commandBytes + len(c.Name) + len(c.Payload) + commandOverhead
	if size > maxCommandBytes {
		return fault.New(fault.Limit, "%d bytes of commands for one tick are past the limit of %d", size, maxCommandBytes).
			Hintf("send the rest once Advance has stepped")
	}
	if err := s.world.CheckCommand(c); err != nil {
		return err
	}
	c.Payload = slices.Clone(c.Payload)
	s.commands, s.commandBytes = append(s.commands, c), size
	return nil
}

// commitInput makes what was set and sent the local input of the next tick that has none.
func (s *Session) commitInput() {
	in := state.Input{Samples: s.latches.Take(nil), Commands: s.commands}
	s.commands, s.commandBytes = nil, 0
	local := &s.peers[s.config.Local]
	local.inputs = append(local.inputs, in)
	s.network.write(inputMessage(in, s.world.Schema().Actions))
}

// Receive takes a packet from any peer, for the next Advance. It does not keep the packet's memory.
// A packet that is damaged or of another match is an error, and changes nothing. One that is late or repeated is no error.
func (s *Session) Receive(packet []byte) error { return s.network.receive(packet) }

// Finish ends the match for every peer, at the last tick that has local input: InputDelay ticks from
// now, unless another peer finishes sooner. Go on calling Advance until it returns an error.
func (s *Session) Finish() {
	if local := &s.peers[s.config.Local]; !local.finished && s.ending == nil {
		local.finished = true
		s.network.write([]byte{kindFinish})
	}
}

// Stats returns the session's counters and estimates.
func (s *Session) Stats() Stats {
	stats := s.stats
	stats.Confirmed = s.history.confirmed
	stats.RoundTrip, stats.Lead = slices.Max(s.pacer.roundTrip), slices.Max(s.pacer.lead)
	return stats
}

// Close ends the trace, gives its file its name, and returns any error from writing it. If the match is not
// over, the trace ends at the last confirmed tick, and the other peers time out. The world stays open.
func (s *Session) Close() error {
	if s.busy {
		return errBusy()
	}
	if s.closed {
		return nil
	}
	s.closed, s.stopped = true, true
	if s.ending == nil {
		s.abandon(fault.New(fault.Usage, "the session is closed"))
	}
	return s.recorder.close(s.ending, s.failure)
}

func errBusy() error {
	return fault.New(fault.Usage, "the session cannot be advanced or closed from one of its own callbacks").Hintf("call Finish there instead")
}
