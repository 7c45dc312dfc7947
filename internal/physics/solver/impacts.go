package solver

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
)

const (
	// simultaneousGap is the distance, in metres, within which points count as hitting together.
	simultaneousGap = 0.0005
	// A point bounces if it will come this near in the substep, because the passes would otherwise
	// stop it. The reach is a fraction of its travel, and the gap is in metres.
	impactReach, impactGap = 1.02, 0.0001
	// maxBounces is how often one contact may bounce in a substep. After that it is inelastic.
	maxBounces = 32

	never = math.MaxFloat64
)

// impactSolver makes contacts bounce at their times of impact, at the start of each substep.
//
// It works in rounds. A round takes each body's earliest hits, and solves those together
// (impulses.go). The bodies' other contacts may then be closing, and the next round looks at them.
// So an impact travels from body to body, as in a Newton's cradle, and a symmetric one stays symmetric.
//
// A body whose velocity changes by Δv at the time t is moved by −Δv·t. The substep then moves it
// at its new velocity throughout, and it ends where it should.
type impactSolver struct {
	bodies []impactBody // by the solver's index
	next   [][2]int32   // for each of Solver.refs, the next contact of its A and of its B, or −1
	visits []impactVisit
	linked bool  // those three are up to date for this tick
	round  int32 // counts over the tick

	queue   []int32 // the contacts to look at in the next round
	hits    []pendingHit
	changed []int32 // the bodies of this round
	impulseSolver
}

// impactBody is a dynamic body's part in the impacts.
type impactBody struct {
	first int32 // of its contacts, or −1

	substep int     // of its last hit, counted from 1
	time    float64 // of that hit, in seconds since that substep began

	round    int32   // in which it last had a hit pending
	earliest float64 // the time of the first such hit

	loaded int32 // the last round that loaded it into the impulse solver
	slot   int32 // its index there
}

// impactVisit keeps a round from taking a contact twice.
type impactVisit struct {
	queued, solved int32 // rounds
	substep        int   // that bounces is of, counted from 1
	bounces        int
}

// pendingHit is a contact that will hit in this substep, unless another hit comes first.
type pendingHit struct {
	ref         int32
	time, speed float64
}

func (im *impactSolver) resolve(s *Solver, substep int) {
	im.hits = im.hits[:0]
	for i := range s.refs {
		if s.refs[i].Flags&Impacts != 0 {
			im.predict(s, int32(i))
		}
	}
	if len(im.hits) > 0 && !im.linked {
		im.link(s)
	}
	for len(im.hits) > 0 {
		im.round++
		im.solveRound(s, substep+1)
		slices.Sort(im.queue)
		im.hits = im.hits[:0]
		for _, i := range im.queue {
			if v := &im.visits[i]; v.substep != substep+1 || v.bounces < maxBounces {
				im.predict(s, i)
			}
		}
	}
}

// predict adds a contact to the pending hits if it will hit, unless that is left to [jointedImpacts].
func (im *impactSolver) predict(s *Solver, i int32) {
	if !s.Extras[s.refs[i].manifold].ThroughJoints {
		im.hits = s.appendHit(im.hits, i)
	}
}

// appendHit appends the i-th of s.refs to some hits, if one of its points will hit fast enough to bounce.
func (s *Solver) appendHit(hits []pendingHit, i int32) []pendingHit {
	r := &s.refs[i]
	m, extra, a, b := &s.Manifolds[r.manifold], &s.Extras[r.manifold], &s.Bodies[r.A], &s.Bodies[r.B]
	hit := pendingHit{ref: i, time: never}
	for k := range int(r.Points) {
		speed := -separating(m, k, a.Velocity, a.Spin, b.Velocity, b.Spin)
		if speed <= float64(extra.Threshold) || !isPoint(m, k) {
			continue
		}
		gap := float64(m.Points[k].W) + separating(m, k, a.Moved, a.Turned, b.Moved, b.Turned)
		fastest := speed + float64(max(extra.Gravity.Vec().Dot(m.Normal.Vec()), 0)*s.substep)
		if gap < float64(fastest*s.substep*impactReach)+impactGap && gap/speed < hit.time {
			hit.time, hit.speed = gap/speed, speed
		}
	}
	if hit.time == never {
		return hits
	}
	hit.time = min(max(hit.time, 0), s.substep)
	return append(hits, hit)
}

// link lists each dynamic body's contacts.
func (im *impactSolver) link(s *Solver) {
	im.linked, im.round = true, 0
	im.bodies, im.next, im.visits = sized(im.bodies, int(s.dynamic)), sized(im.next, len(s.refs)), sized(im.visits, len(s.refs))
	clear(im.visits)
	for i := range im.bodies {
		im.bodies[i] = impactBody{first: -1}
	}
	for i := range s.refs {
		for side, body := range s.dynamicEnds(&s.refs[i]) {
			im.next[i][side] = im.bodies[body].first
			im.bodies[body].first = int32(i)
		}
	}
}

// dynamicEnds yields a contact's A, and its B if that is dynamic.
func (s *Solver) dynamicEnds(r *laneRef) func(yield func(side int, body int32) bool) {
	return func(yield func(int, int32) bool) {
		if yield(0, r.A) && s.isDynamic(r.B) {
			yield(1, r.B)
		}
	}
}

// solveRound solves the pending hits that no other precedes, and queues the contacts that may hit next.
func (im *impactSolver) solveRound(s *Solver, substep int) {
	im.findEarliest(s, substep)
	im.queue, im.changed = im.queue[:0], im.changed[:0]
	im.reset()
	for _, hit := range im.hits {
		earliest := hit.time
		for _, body := range s.dynamicEnds(&s.refs[hit.ref]) {
			earliest = min(earliest, im.bodies[body].earliest)
		}
		im.enqueue(hit.ref)
		if (hit.time-earliest)*hit.speed <= simultaneousGap {
			im.addHit(s, hit, substep)
		}
	}
	// What a struck body rests on takes part, so that a ball bounces off a plate as off the floor below it.
	for _, body := range im.changed {
		im.eachContact(s, body, func(i int32) {
			if s.refs[i].Flags&Impacts == 0 && im.visits[i].solved != im.round {
				im.addContact(s, i, im.bodies[body].time, substep)
			}
		})
	}
	im.solve()
	im.record(s, substep)
	for _, body := range im.changed {
		im.store(&s.Bodies[body], im.bodies[body].slot, im.bodies[body].time)
	}
	for _, body := range im.changed {
		im.eachContact(s, body, func(i int32) {
			s.updateSeparations(&s.refs[i])
			if s.refs[i].Flags&Impacts != 0 {
				im.enqueue(i)
			}
		})
	}
}

// findEarliest finds the time of each body's first pending hit. None can come before a hit that the body has had.
func (im *impactSolver) findEarliest(s *Solver, substep int) {
	for i := range im.hits {
		hit := &im.hits[i]
		for _, body := range s.dynamicEnds(&s.refs[hit.ref]) {
			if b := &im.bodies[body]; b.substep == substep {
				hit.time = max(hit.time, b.time)
			}
		}
		for _, body := range s.dynamicEnds(&s.refs[hit.ref]) {
			if b := &im.bodies[body]; b.round != im.round || hit.time < b.earliest {
				b.round, b.earliest = im.round, hit.time
			}
		}
	}
}

func (im *impactSolver) eachContact(s *Solver, body int32, visit func(ref int32)) {
	for i := im.bodies[body].first; i >= 0; {
		visit(i)
		if s.refs[i].A == body {
			i = im.next[i][0]
		} else {
			i = im.next[i][1]
		}
	}
}

func (im *impactSolver) enqueue(i int32) {
	if im.visits[i].queued != im.round {
		im.visits[i].queued = im.round
		im.queue = append(im.queue, i)
	}
}

func (im *impactSolver) addHit(s *Solver, hit pendingHit, substep int) {
	v := &im.visits[hit.ref]
	if v.substep != substep {
		v.substep, v.bounces = substep, 0
	}
	v.bounces++
	im.addContact(s, hit.ref, hit.time, substep)
}

// addContact gives the impulse solver the points of a contact that touch at a time.
func (im *impactSolver) addContact(s *Solver, i int32, time float64, substep int) {
	r := &s.refs[i]
	m, a, b := &s.Manifolds[r.manifold], &s.Bodies[r.A], &s.Bodies[r.B]
	im.visits[i].solved = im.round
	gaps, speeds := s.gaps(r), [4]float64{}
	for k := range int(r.Points) {
		speeds[k] = separating(m, k, a.Velocity, a.Spin, b.Velocity, b.Spin)
		gaps[k] += float64(speeds[k] * time)
	}
	contact, touching := impulsePoint{ref: i, normal: m.Normal.Vec(), friction: float64(m.Normal.W), belt: s.beltVelocity(r)}, float64(simultaneousGap)
	if r.Flags&Impacts != 0 {
		extra := &s.Extras[r.manifold]
		contact.restitution, contact.bias = float64(extra.Restitution), -float64(extra.Gravity.Vec().Dot(contact.normal)*time)
		touching += max(min(gaps[0], gaps[1], gaps[2], gaps[3]), 0) // a hit may come a little early
	}
	for k := range int(r.Points) {
		if gaps[k] <= touching {
			contact.a, contact.b = im.load(s, r.A, time, substep), im.load(s, r.B, time, substep)
			contact.armA = m.Points[k].Vec()
			contact.armB = contact.armA.Sub(m.Offset.Vec())
			im.addPoint(&contact)
		}
	}
}

// load returns a body's index in the impulse solver. It adds the body if this round has not, as hit at a time.
func (im *impactSolver) load(s *Solver, body int32, time float64, substep int) int32 {
	if !s.isDynamic(body) {
		return im.addBody(&s.Bodies[body], &simd.Mass{})
	}
	b := &im.bodies[body]
	if b.loaded != im.round {
		b.loaded, b.substep, b.time = im.round, substep, time
		b.slot = im.addBody(&s.Bodies[body], &s.Masses[body])
		im.changed = append(im.changed, body)
	}
	return b.slot
}

// record notes the round's bounces in their contacts' hits. The solver's bodies must still be as before the round.
func (im *impactSolver) record(s *Solver, substep int) {
	for i := range im.points {
		p := &im.points[i]
		r := &s.refs[p.ref]
		s.addToTotal(r, p.tangentTotal.AddScaled(p.normal, p.total))
		if r.Flags&Impacts == 0 || p.total == 0 {
			continue
		}
		s.noteBounce(r, float64(float64(substep-1)*s.substep), im.bodies[r.A].time, p.closing)
		s.Extras[r.manifold].Hit.Impulse += float32(p.total)
	}
}

// noteBounce notes all of a bounce but its impulse. It comes at a time in the substep that begins at start, and must not yet have changed the bodies.
func (s *Solver) noteBounce(r *laneRef, start, time, closing float64) {
	a, b, hit := &s.Bodies[r.A], &s.Bodies[r.B], &s.Extras[r.manifold].Hit
	hit.MovedA = simd.Narrow(a.Moved.Vec().AddScaled(a.Velocity.Vec(), time), 0)
	hit.MovedB = simd.Narrow(b.Moved.Vec().AddScaled(b.Velocity.Vec(), time), 0)
	hit.Time = float32(start + time)
	hit.Bounces++
	if hit.Impulse == 0 {
		m, gaps := &s.Manifolds[r.manifold], s.gaps(r)
		hit.Normal, hit.Point, hit.Speed = m.Normal, simd.Narrow(deepestPoint(m, &gaps).Add(hit.MovedA.Vec()), 0), float32(closing)
	}
}
