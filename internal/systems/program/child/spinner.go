//go:build unix

package child

import "time"

// spinTime is how long a wait keeps trying before it sleeps. Being woken takes tens of
// microseconds, which is many times the step of a small program.
const spinTime = 200 * time.Microsecond

// triesPerYield is how often a spinning wait tries before it offers its processor to the other side.
// A yield takes as long as a small program's step, so the answer would often come during one.
const triesPerYield = 12

// restFactor bounds what spinning can lose on a busy machine, at about one part in this many.
const restFactor = 16

// spinner decides whether a wait spins or sleeps. Spinning pays only while the other side answers
// quickly and no third process wants the processor.
type spinner struct {
	slow      bool      // the last wait that slept outlasted spinTime
	restUntil time.Time // no wait spins before this
}

// shouldSpin reports whether a wait that began at a given time should try again without sleeping.
func (s *spinner) shouldSpin(began, now time.Time) bool {
	return !s.slow && now.Sub(began) < spinTime && !now.Before(s.restUntil)
}

// yielded notes how long the processor was given away between two tries. On a busy machine that is
// another process's whole time slice, whereas a sleeper would have been woken at once.
func (s *spinner) yielded(from, to time.Time) {
	if lost := to.Sub(from); lost > spinTime {
		s.restUntil = to.Add(restFactor * min(lost, patience))
	}
}

// woke notes the end of a sleep, in a wait that began at a given time.
func (s *spinner) woke(began, now time.Time) { s.slow = now.Sub(began) > spinTime }
