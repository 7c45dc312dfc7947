package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/islands"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// An island falls asleep once every point of its bodies has stayed below the speed
// for the time, and then is below the acceleration too. See [sleepLimits] for each body's own.
const (
	sleepTime             = 0.5  // s
	sleepSpeed            = 0.05 // m/s
	sleepAcceleration     = 0.04 // m/s²; it keeps a slow pendulum awake at its turning points
	unsupportedSleepSpeed = 1e-4 // m/s
)

// sleepLimits are the thresholds below which a body counts as still.
type sleepLimits struct {
	restingSpeed     float64 // while it rests on something; see [integrator.isResting]
	unsupportedSpeed float64 // while it does not
	acceleration     float64
}

// setSleepSpeed sets the thresholds from the column sleep_speed. By default a
// body that drifts or swings, however slowly, goes on doing so, as nothing would stop it.
func (s *sleepLimits) setSleepSpeed(given scene.Opt[float64]) {
	*s = sleepLimits{restingSpeed: sleepSpeed, unsupportedSpeed: unsupportedSleepSpeed, acceleration: sleepAcceleration}
	if given.Set {
		*s = sleepLimits{restingSpeed: given.Value, unsupportedSpeed: given.Value, acceleration: sleepAcceleration * (given.Value / sleepSpeed)}
	}
}

// sleepState is a dynamic body's row of the field rest. The names of its fields are stored in traces.
type sleepState struct {
	Still int32     // the sleep timer: for how many ticks the body has hardly moved
	Next  scene.Row // NoRow if it is awake, and otherwise the next body in the circular list of its island
}

// sleepTimer has the rules by which a body's sleep timer runs. The integrator applies them, as it has the velocities at hand.
type sleepTimer struct {
	dt    float64
	ticks int32 // sleepTime in ticks
}

func newSleepTimer(dt float64) sleepTimer {
	return sleepTimer{dt: dt, ticks: int32(math.Ceil(sleepTime / dt))}
}

// isMoving reports whether a body's timer must start again, because the body is too fast or is falling freely.
func (s sleepTimer) isMoving(b *body, velocity, spin, moved *geom.Vec3, constrained, resting bool) bool {
	// The solver undoes an overlap without leaving a velocity, so the distance moved counts too.
	speed := max(velocity.Len()+float64(spin.Len()*b.radius), moved.Len()/s.dt)
	return speed >= b.restingSpeed || !resting && speed >= b.unsupportedSpeed || !constrained && b.gravity != geom.Vec3{}
}

// isAccelerating reports whether the forces on a body are out of balance, given the changes of its velocities in this tick.
func (s sleepTimer) isAccelerating(b *body, velocityChange, spinChange geom.Vec3) bool {
	limit := b.acceleration
	if b.gravity != (geom.Vec3{}) {
		// A body on a slack joint counts as constrained, and must not fall asleep while it falls under weak gravity.
		limit = fastMin(limit, b.gravity.Len()/2)
	}
	change := velocityChange.Len() + float64(spinChange.Len()*b.radius)
	return !(change < limit*s.dt)
}

// isAboutToExpire reports whether a timer needs at most one more tick to let its body sleep.
func (s sleepTimer) isAboutToExpire(timer *sleepState) bool { return timer.Still >= s.ticks-1 }

// hold keeps a timer one tick short of letting its body sleep.
func (s sleepTimer) hold(timer *sleepState) { timer.Still = s.ticks - 1 }

func (s sleepTimer) advance(timer *sleepState) {
	if timer.Still < math.MaxInt32 {
		timer.Still++
	}
}

// islandSleeper is the [sleepStage]. An island is a set of awake bodies that
// contacts or joints connect. It falls asleep when all of their timers have expired.
type islandSleeper struct {
	bodies   *bodySet
	active   *activeSet
	sleepers *sleeperSet
	solver   *solver.Solver
	timer    sleepTimer

	islands    islands.UnionFind // of indices in activeSet.awake
	staysAwake []bool            // for each island, at its root
}

func newIslandSleeper(bodies *bodySet, active *activeSet, sleepers *sleeperSet, s *solver.Solver) *islandSleeper {
	return &islandSleeper{bodies: bodies, active: active, sleepers: sleepers, solver: s, timer: newSleepTimer(bodies.dt)}
}

// resetTimers is needed because a body that has lost its support may not yet be falling fast enough to stay awake.
func (s *islandSleeper) resetTimers(t *runtime.Tick, ended []rowPair) {
	for _, p := range ended {
		for _, row := range [...]scene.Row{p.A, p.B} {
			if b := s.bodies.of(row); b.canSleep && s.bodies.isAwake(b) {
				s.sleepers.wake(t, b)
			}
		}
	}
}

func (s *islandSleeper) update(t *runtime.Tick, manifolds *manifoldSet, joints []jointGroup) bool {
	if !s.bodies.anyCanSleep {
		return false
	}
	bodies, awake, timers := s.bodies.all, s.active.awake, s.bodies.sleep.All()
	hasExpired := func(i int32) bool { return timers[bodies[i].row].Still >= s.timer.ticks }
	if !slices.ContainsFunc(awake, hasExpired) {
		return false
	}

	s.islands.Reset(len(awake))
	s.connectContacts(t, manifolds)
	s.connectJoints(t, joints)
	s.staysAwake = resized(s.staysAwake, len(awake))
	clear(s.staysAwake)
	for k, i := range awake {
		if !hasExpired(i) {
			s.staysAwake[s.islands.Find(int32(k))] = true
		}
	}

	anyFellAsleep := false
	for k, i := range awake {
		if root := s.islands.Find(int32(k)); !s.staysAwake[root] {
			s.sleepers.add(t, &bodies[i], &bodies[awake[root]])
			anyFellAsleep = true
		}
	}
	if anyFellAsleep {
		s.sleepers.commitSleeps(t)
	}
	return anyFellAsleep
}

// connectContacts merges the islands of the awake bodies that share a manifold.
func (s *islandSleeper) connectContacts(t *runtime.Tick, manifolds *manifoldSet) {
	firstKinematic := s.active.solverEnd()
	for _, r := range manifolds.ranges {
		for _, edge := range s.solver.Edges[r.Lo:r.Hi] {
			a := edge.A - simd.FirstBody
			if edge.B >= firstKinematic || edge.Flags&solver.Conveyor != 0 { // however slowly it moves, it carries this one along
				s.sleepers.wake(t, &s.bodies.all[s.active.awake[a]])
			}
			if edge.B != simd.FixedBody && edge.B < firstKinematic {
				s.islands.Union(a, edge.B-simd.FirstBody)
			}
		}
	}
}

// connectJoints puts the awake bodies of each group of joints into one island.
func (s *islandSleeper) connectJoints(t *runtime.Tick, joints []jointGroup) {
	for _, g := range joints {
		first := int32(none)
		for _, i := range g.bodies {
			b := &s.bodies.all[i]
			if !s.bodies.isAwake(b) {
				continue
			}
			if first == none {
				first = b.solverIndex - simd.FirstBody
			}
			s.islands.Union(first, b.solverIndex-simd.FirstBody)
			if g.keepAwake {
				s.sleepers.wake(t, b)
			}
		}
	}
}
