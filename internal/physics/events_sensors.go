package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// sensorTracker is the [sensorStage]. A collider counts as inside a sensor if it
// was inside as the tick began, or if it passed right through during the tick.
type sensorTracker struct {
	bodies   *bodySet
	contacts *contactSet
	testers  *testerPool
	passed   passTest

	begin, end *runtime.Event[api.Overlap]

	view    *runtime.View // of the step that is running
	pairs   *pairSet      // likewise
	batches []sensorBatch // for each batch of pairs
	inside  []rowPair
	job     func(int) // testJob, bound once so that a step allocates nothing
}

// passTest reports whether a collider that was outside a sensor as the tick began went through it
// so fast that the next tick will not find it there. atEnd is scratch memory.
type passTest func(s *sensorTracker, tester *pairTester, sensor, c, atEnd *collider) bool

// sensorBatch is the output and the scratch memory of one job.
type sensorBatch struct {
	inside []rowPair
	atEnd  collider // a copy of a collider, moved to the end of its path
	_      cacheLinePad
}

func newSensorTracker(l *runtime.Loader, bodies *bodySet, contacts *contactSet, testers *testerPool, passed passTest) *sensorTracker {
	s := &sensorTracker{bodies: bodies, contacts: contacts, testers: testers, passed: passed}
	s.begin = runtime.NewEvent[api.Overlap](l, api.SensorBegin)
	s.end = runtime.NewEvent[api.Overlap](l, api.SensorEnd)
	s.job = s.testJob
	contacts.beforeDrop = append(contacts.beforeDrop, s.forget)
	return s
}

func (s *sensorTracker) update(t *runtime.Tick, pairs *pairSet) {
	if !s.bodies.anySensor {
		return
	}
	s.view, s.pairs = t.View, pairs
	s.batches = resized(s.batches, len(pairs.batches))
	t.Parallel(len(s.batches), s.job)

	// The broad phase does not list a pair of which neither body has moved, so such a pair stays as it was.
	isIdle := func(row scene.Row) bool {
		b := s.bodies.of(row)
		return !b.changed && !s.bodies.isAwake(b)
	}
	overlaps := s.contacts.overlaps
	old := overlaps.Read()
	s.inside = s.inside[:0]
	for _, p := range old {
		if isIdle(p.A) && isIdle(p.B) {
			s.inside = append(s.inside, p)
		}
	}
	for job := range s.batches {
		s.inside = append(s.inside, s.batches[job].inside...)
	}
	slices.SortFunc(s.inside, comparePairs)
	s.inside = slices.Compact(s.inside)
	if slices.Equal(s.inside, old) {
		return
	}
	emitDifference(t, s.begin, s.inside, old)
	emitDifference(t, s.end, old, s.inside)
	overlaps.Resize(t, len(s.inside))
	copy(overlaps.Write(t, 0, len(s.inside)), s.inside)
}

// testJob tests one batch's pairs. The colliders still have the poses with which the tick began.
func (s *sensorTracker) testJob(job int) {
	batch, sensed := &s.batches[job], s.pairs.batches[job].sensed
	batch.inside = batch.inside[:0]
	if len(sensed) == 0 {
		return
	}
	tester := s.testers.get()
	defer s.testers.put(tester)
	for _, p := range sensed {
		sensor, c := &s.bodies.colliders[p.a], &s.bodies.colliders[p.b]
		if tester.within(sensor, c, 0) || s.passed(s, tester, sensor, c, &batch.atEnd) {
			batch.inside = append(batch.inside, rowPair{sensor.row, c.row})
		}
	}
}

// centroidPassed is the [passTest] that follows only the collider's centroid.
func (s *sensorTracker) centroidPassed(tester *pairTester, sensor, c, atEnd *collider) bool {
	path := s.displacementOf(&s.bodies.all[c.body]).Sub(s.displacementOf(&s.bodies.all[sensor.body]))
	length := path.Len()
	if length <= c.innerRadius || c.kind == collide.KindMesh {
		return false
	}
	if _, hit := sensor.shape.Ray(&sensor.pose, c.centroid, path.Scale(1/length), length); !hit {
		return false
	}
	*atEnd = *c
	atEnd.pose.Position = c.pose.Position.Add(path)
	return !tester.within(sensor, atEnd, 0)
}

// shapePassed is the [passTest] that sweeps both shapes along their moves and turns.
func (s *sensorTracker) shapePassed(tester *pairTester, sensor, c, _ *collider) bool {
	if c.kind == collide.KindMesh || c.kind == collide.KindPlane {
		sensor, c = c, sensor
	}
	bodyA, bodyB, motion := &s.bodies.all[c.body], &s.bodies.all[sensor.body], &tester.motion
	path := s.displacementOf(bodyB).Sub(s.displacementOf(bodyA))
	if c.kind == collide.KindMesh || c.kind == collide.KindPlane || path.Len()+c.angularMargin+sensor.angularMargin < solver.Slop {
		return false
	}
	motion.a.set(c, bodyA, bodyA.turn)
	motion.b.set(sensor, bodyB, bodyB.turn)
	if tester.firstHit(path, false) == never {
		return false
	}
	motion.moveTo(1)
	return !tester.within(&motion.b.collider, &motion.a.collider, 0)
}

// displacementOf returns how far a body's centre really moved in this tick. The bodies must have been integrated.
func (s *sensorTracker) displacementOf(b *body) geom.Vec3 {
	if !s.bodies.isAwake(b) {
		return b.displacement
	}
	pose := poseOf(s.view, b.row)
	return b.centreAt(&pose).Sub(b.centre)
}

// emitDifference emits an event for each pair that is in pairs and not in others. Both are sorted.
func emitDifference(t *runtime.Tick, event *runtime.Event[api.Overlap], pairs, others []rowPair) {
	for _, p := range pairs {
		for len(others) > 0 && others[0].key() < p.key() {
			others = others[1:]
		}
		if len(others) == 0 || others[0] != p {
			event.Emit(t, p.A, p.B, api.Overlap{})
		}
	}
}
