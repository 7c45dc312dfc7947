package rollback

import (
	"cmp"
	"time"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	maxPeers = 32 // each sends to all the others
	// maxWindow is the most ticks of input delay, and the most of prediction.
	maxWindow = 240
	// maxUnchecked is how many ticks a session keeps while it waits for a peer's hashes.
	maxUnchecked = 1024
	// maxCommandBytes is the size of one peer's commands for one tick, with commandOverhead for each.
	maxCommandBytes = 64 << 10
	commandOverhead = 8

	defaultPrediction = 8
	defaultTimeout    = 5 * time.Second
)

// Config describes one peer's part in a match. All peers must have the same Peers and Match.
type Config struct {
	Peers int // how many play, at least 2
	Local int // which of them this is, from 0. Peer n plays seat n.
	// Match tells this match from others of the same scene, whose packets are refused. It is no secret.
	Match string

	// Transmit sends a packet of at most [MaxPacketBytes] to a peer, or loses it. [Session.Advance] calls
	// it, and reuses the packet's memory afterwards.
	Transmit func(peer int, packet []byte)

	// InputDelay is for how many ticks local input is held back. Input that reaches the others within
	// that time causes no rollback.
	InputDelay int
	// MaxPrediction is how many ticks the world may run ahead of a peer's input. 0 stands for 8.
	MaxPrediction int
	// Timeout is how long a peer may be silent once the match has begun. 0 stands for 5 seconds.
	Timeout time.Duration

	// OnConfirm, if not nil, is called by [Session.Advance] for each confirmed tick: once, in order, from tick 0.
	OnConfirm func(Confirmed)

	// Trace is the path of the trace to write, or empty for none.
	Trace string
	// Header may give the trace a Detail, CheckpointEvery and Labels.
	Header trace.Header
}

// Confirmed is a tick that no rollback can change. It is for reading, and is valid until OnConfirm returns.
type Confirmed struct {
	// Frame has every saved field. Its Events are those that really happened.
	Frame *state.Frame
	// Input is that of the step to this tick: each peer's samples and commands, in the order of the peers.
	Input state.Input
	// Refusals are the commands of Input that the step refused.
	Refusals []runtime.Refusal
}

// complete checks the configuration against a world, and fills in its defaults.
func (c *Config) complete(w *runtime.World) error {
	switch {
	case c.Peers < 2 || c.Peers > maxPeers:
		return fault.New(fault.Usage, "Peers: expected 2 to %d, found %d", maxPeers, c.Peers).Hintf("count the local peer too")
	case c.Local < 0 || c.Local >= c.Peers:
		return fault.New(fault.Usage, "Local: expected 0 to %d, found %d", c.Peers-1, c.Local).Hintf("peers count from 0")
	case c.InputDelay < 0 || c.InputDelay > maxWindow:
		return fault.New(fault.Usage, "InputDelay: expected 0 to %d ticks, found %d", maxWindow, c.InputDelay)
	case c.MaxPrediction < 0 || c.MaxPrediction > maxWindow:
		return fault.New(fault.Usage, "MaxPrediction: expected 1 to %d ticks, found %d", maxWindow, c.MaxPrediction)
	case c.Timeout < 0:
		return fault.New(fault.Usage, "Timeout: expected a positive duration, found %v", c.Timeout)
	case c.Transmit == nil:
		return fault.New(fault.Usage, "Transmit is nil").Hintf("give a function that sends a packet to a peer")
	case w.Tick() != 0:
		return fault.New(fault.Usage, "a match starts at tick 0, and the world is at tick %d", w.Tick()).Hintf("use a world that has just been loaded")
	case w.Bundle().HasProgram():
		return fault.New(fault.Usage, "a scene with a program cannot be rolled back").Hintf("write the game's rules as a system")
	}
	c.MaxPrediction = cmp.Or(c.MaxPrediction, defaultPrediction)
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)
	return w.Err()
}
