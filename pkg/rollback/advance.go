package rollback

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// lingerFrames is for how long a session that is over goes on sending, so that its last acknowledgement arrives.
const lingerFrames = 10

// Advance is one frame of the game's loop. Call it at the scene's rate. It takes in what has
// arrived, rolls back if a prediction was wrong, steps one new tick with the local input, and transmits.
//
// It reports whether it took the local input. If not, it waited for a peer, and keeps that input for the next call.
//
// An error means that the match is over, and every later call returns it too. It is [ErrFinished], a
// [*Desync], the [*state.Failure] of a confirmed tick, [ErrTimeout], or what stopped the world.
func (s *Session) Advance() (stepped bool, err error) {
	if s.busy {
		return false, errBusy()
	}
	if s.stopped {
		return false, s.ending
	}
	s.busy = true
	defer func() { s.busy = false }()

	s.arrivals = s.network.beginFrame(s.arrivals[:0])
	if s.ending == nil {
		stepped, err = s.play()
	} else {
		s.linger()
	}
	if err != nil {
		s.abandon(err)
	}
	s.worldTick, s.worldRestores = s.world.Tick(), s.world.Restores()
	s.packets = s.network.endFrame(s.present, s.packets)
	for _, p := range s.packets {
		s.config.Transmit(p.peer, p.packet)
	}
	if s.stopped {
		return false, s.ending
	}
	return stepped, nil
}

// play is a frame of a match that is not over.
func (s *Session) play() (stepped bool, err error) {
	if s.world.Tick() != s.worldTick || s.world.Restores() != s.worldRestores {
		return false, fault.New(fault.Usage, "the world was stepped or restored behind its session").Hintf("change it only through Set and Send")
	}
	if err := s.correct(s.takeArrivals()); err != nil {
		return false, err
	}
	begun := s.lastKnown() >= 0
	if begun && s.present < s.lastTick() {
		s.pacer.observe(s.arrivals, s.present+1)
		if s.mayPredict() {
			stepped = s.pacer.takeFrame()
		}
		if stepped {
			s.present++
		} else {
			s.stats.Waits++
		}
	}
	stepped = stepped && !s.peers[s.config.Local].finished
	if stepped {
		s.commitInput()
	}
	if err := s.catchUp(); err != nil {
		return false, err
	}
	s.confirm(math.MaxInt64)
	s.check()
	if i := slices.IndexFunc(s.arrivals, s.timedOut); i >= 0 && begun && s.ending == nil {
		return false, fault.New(fault.Run, "%w: peer %d has not answered for %v", ErrTimeout, s.arrivals[i].peer, s.config.Timeout)
	}
	return stepped, nil
}

// takeArrivals files the peers' messages, and returns the first tick that was played with a wrong
// prediction, if any. The prediction is always the empty input, which holds every action at its value.
func (s *Session) takeArrivals() (firstWrong int64) {
	firstWrong = math.MaxInt64
	for _, a := range s.arrivals {
		if i := slices.IndexFunc(a.inputs, func(in state.Input) bool { return !in.Empty() }); i >= 0 {
			// No step leads to tick 0, so an input for it is never used.
			firstWrong = min(firstWrong, max(s.lastInput(a.peer)+1+int64(i), 1))
		}
		s.peers[a.peer].add(a.messages)
	}
	return firstWrong
}

// correct confirms the ticks before the first wrong one. It rolls back if that was played, or a tick past the end.
func (s *Session) correct(firstWrong int64) error {
	s.confirm(firstWrong - 1)
	h := s.history
	if h.played() < firstWrong && h.played() <= s.lastTick() {
		return nil
	}
	s.stats.Rollbacks++
	s.stats.Replayed += h.played() - h.confirmed
	return h.rollBack()
}

// lastInput returns the last tick for which a peer's input is known.
func (s *Session) lastInput(peer int) int64 {
	return s.history.confirmed + int64(len(s.peers[peer].inputs))
}

// lastKnown returns the last tick for which every peer's input is known.
func (s *Session) lastKnown() int64 {
	last := int64(math.MaxInt64)
	for peer := range s.peers {
		last = min(last, s.lastInput(peer))
	}
	return last
}

// lastTick returns the tick at which the match ends, as far as is known.
func (s *Session) lastTick() int64 {
	last := int64(math.MaxInt64)
	for peer := range s.peers {
		if s.peers[peer].finished {
			last = min(last, s.lastInput(peer))
		}
	}
	return last
}

// mayPredict reports whether one more tick stays within the limits.
func (s *Session) mayPredict() bool {
	return s.present-s.lastKnown() < int64(s.config.MaxPrediction) && s.present-s.history.first < maxUnchecked
}

// catchUp steps the world up to the present, with the inputs that are known.
func (s *Session) catchUp() error {
	h := s.history
	for h.played() < min(s.present, s.lastTick()) && !h.hasFailed() {
		var in state.Input
		for _, peer := range s.peers {
			if i := h.played() - h.confirmed; i < int64(len(peer.inputs)) {
				in.Samples = append(in.Samples, peer.inputs[i].Samples...)
				in.Commands = append(in.Commands, peer.inputs[i].Commands...)
			}
		}
		if err := h.step(in); err != nil {
			return err
		}
	}
	return nil
}

// confirm confirms the ticks, up to last, that were played and have every peer's input.
func (s *Session) confirm(last int64) {
	h := s.history
	for h.confirmed < min(last, h.played(), s.lastKnown()) {
		t := h.confirmNext()
		for peer := range s.peers {
			s.peers[peer].inputs = s.peers[peer].inputs[1:]
		}
		local := &s.peers[s.config.Local]
		local.hashes = append(local.hashes, t.hash())
		s.network.write(hashMessage(t.hash()))
		if s.config.OnConfirm != nil && !t.aborted {
			s.config.OnConfirm(Confirmed{Frame: h.frame, Input: t.input, Refusals: t.refusals})
		}
	}
}

// check compares and records each tick for which every peer's hash has arrived, and notes if one ends the match.
func (s *Session) check() {
	for s.ending == nil && !slices.ContainsFunc(s.peers, func(m messages) bool { return len(m.hashes) == 0 }) {
		t := s.record()
		differing := slices.IndexFunc(s.peers, func(m messages) bool { return m.hashes[0] != t.hash() })
		for peer := range s.peers {
			s.peers[peer].hashes = s.peers[peer].hashes[1:]
		}
		switch {
		case differing >= 0:
			s.ending = fault.New(fault.Run, "%w", &Desync{Tick: t.number, Peer: differing}).
				Hintf("`lsd diff` on the two peers' traces names the system, object and field")
		case t.failure != nil:
			s.ending = t.failure
		}
	}
	// A peer's finish may arrive after its last tick is checked.
	if s.ending == nil && s.history.first > s.lastTick() {
		s.ending = s.world.End()
		s.failure = s.world.Failure()
		if s.ending == nil {
			s.ending = ErrFinished
		}
	}
}

// record moves the oldest tick from the history to the trace.
func (s *Session) record() *savedTick {
	t := s.history.takeOldest()
	s.recorder.write(t)
	s.failure = t.failure
	return t
}

// linger is a frame of a match that is over. The others need the rest of our stream to find that out too.
func (s *Session) linger() {
	if !slices.ContainsFunc(s.arrivals, func(a arrival) bool { return !a.upToDate && !s.timedOut(a) }) {
		s.lingered++
	}
	s.stopped = s.lingered >= lingerFrames
}

func (s *Session) timedOut(a arrival) bool {
	return s.world.Bundle().Rate.Micros(a.silent) > s.config.Timeout.Microseconds()
}

// abandon ends the match without the other peers. The trace gets every confirmed tick, checked or not.
func (s *Session) abandon(why error) {
	s.ending, s.stopped = why, true
	if s.history.confirmed < 0 {
		s.history.confirmNext()
	}
	for s.history.first <= s.history.confirmed {
		s.record()
	}
}
