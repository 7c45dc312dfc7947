package rollback

import "slices"

const (
	// smoothing is the weight of one frame in the running averages, which hide the link's jitter.
	smoothing = 1.0 / 16
	// waitSpacing is how many frames are played between two that are skipped, so a peer slows by a fifth at most.
	waitSpacing = 4
)

// pacer keeps the peers at the same tick at the same time. One that ran ahead would do all the rolling back.
//
// A peer's advantage is its own tick, less the latest that it has heard of from the other. That is its
// lead plus the time that a packet takes. So half the difference of the two advantages is the lead,
// and their sum is the round trip.
type pacer struct {
	lead, roundTrip []float64 // for each other peer, in ticks
	sinceWait       int       // frames
}

// observe takes in one frame's news. tick is the one that this frame steps to, as in the packets.
func (p *pacer) observe(arrivals []arrival, tick int64) {
	for i, a := range arrivals {
		if a.silent == 0 { // an old packet would pass for a lead
			ours := tick - a.tick
			p.lead[i] += float64(smoothing * (float64(float64(ours-a.advantage)/2) - p.lead[i]))
			p.roundTrip[i] += float64(smoothing * (float64(ours+a.advantage) - p.roundTrip[i]))
		}
	}
}

// takeFrame counts one frame, and reports whether to play it. While we are a tick or more ahead of
// some peer, it skips one frame after every waitSpacing.
func (p *pacer) takeFrame() bool {
	p.sinceWait++
	if slices.Max(p.lead) < 1 || p.sinceWait <= waitSpacing {
		return true
	}
	p.sinceWait = 0
	for i := range p.lead {
		p.lead[i]--
	}
	return false
}
