package solver

import "github.com/lsd/lsd/internal/physics/simd"

// bodiesPerJob is the least number of bodies that are worth a job to accelerate or advance.
const bodiesPerJob = 512

// runSubsteps takes the arranged contacts through the tick.
func (s *Solver) runSubsteps(w Workers, joints Joints) {
	for _, pair := range s.stages {
		for _, stage := range pair {
			stage.Bodies, stage.Masses, stage.Manifolds = s.Bodies, s.Masses, s.Manifolds
		}
	}
	s.last, s.impacts.linked = 0, false
	for i := range s.Spinners {
		s.Spinners[i].now = s.Spinners[i].Rotation
	}
	s.carries = s.carries[:0]
	if s.options.CarryWarmStart && joints == nil && s.flags&(Impacts|Tracked) == 0 {
		s.carries = sized(s.carries, int(s.dynamic))
	}
	s.runUnordered(w, simd.Prepare)
	s.strain.begin(s, joints)
	for substep := range s.substeps {
		s.beforeSubstep(substep)
		w.Parallel(bodyJobs(int(s.dynamic)), s.integrateVelocities)
		if substep == 0 || len(s.carries) == 0 {
			s.runByColour(w, simd.Warm, joints)
		}
		if joints != nil && s.flags&Impacts != 0 {
			s.jointedImpacts.resolve(s, joints, substep)
		}
		s.strain.beforePush()
		s.runByColour(w, simd.Push, joints)
		s.strain.push(w)
		if joints != nil && s.flags&Jointed != 0 {
			s.stopJointed(joints)
		}
		w.Parallel(bodyJobs(len(s.Bodies)), s.integratePositions)
		s.afterMove(w)
		// A body that has yet to arrive keeps its speed for the next tick, which it may bounce with.
		if substep == s.substeps-1 {
			s.last = 1
		}
		s.runByColour(w, simd.Relax, joints)
	}
	s.BeforeRestitution = s.BeforeRestitution[:0]
	if s.flags&Bouncy != 0 {
		s.BeforeRestitution = append(s.BeforeRestitution, s.Bodies...)
		s.runByColour(w, simd.Bounce, nil)
	}
	s.runUnordered(w, simd.Store)
	s.reportHits()
}

// runUnordered runs a pass that changes no body.
func (s *Solver) runUnordered(w Workers, pass simd.Pass) {
	s.pass, s.batches = pass, s.allBatches
	if len(s.ones)+2*len(s.fours) < 2*batchCost {
		for job := range s.batches {
			s.runBatch(job)
		}
		return
	}
	w.Parallel(len(s.batches), s.runBatch)
}

// runByColour runs a pass on one colour after another.
func (s *Solver) runByColour(w Workers, pass simd.Pass, joints Joints) {
	if joints != nil {
		joints.Run(w, pass)
	}
	if pass == simd.Relax {
		s.strain.relax(w)
	}
	s.pass = pass
	for _, colour := range s.colourBatches {
		s.batches = s.allBatches[colour.Lo:colour.Hi]
		if len(s.batches) == 1 {
			s.runBatch(0)
		} else {
			w.Parallel(len(s.batches), s.runBatch)
		}
	}
	if joints != nil && pass == simd.Push { // see package joint for why they have the last word
		joints.Run(w, pass)
	}
}

// batchJob runs the present pass on one batch.
func (s *Solver) batchJob(job int) {
	b := &s.batches[job]
	s.stages[s.last][b.oneWay].Run(s.pass, s.ones[b.ones.lo:b.ones.hi], s.fours[b.fours.lo:b.fours.hi])
	if len(s.Rolling) > 0 {
		s.resistRolling(b)
	}
	if s.pass == simd.Prepare && s.options.ExtendedKernels {
		s.clearTotals(b)
	}
	if s.pass == simd.Store && s.options.ExtendedKernels {
		s.storeTotals(b)
	}
}

func (s *Solver) velocitiesJob(job int) {
	lo, hi := bodyRange(job, int(s.dynamic))
	if len(s.carries) == 0 {
		s.stages[0][0].Accelerate(s.Bodies[lo:hi], s.Forcings[lo:hi])
		return
	}
	if s.pass == simd.Prepare { // this is the first substep
		simd.StartCarries(s.carries[lo:hi], s.Bodies[lo:hi], s.Forcings[lo:hi])
	}
	s.stages[0][0].AccelerateAndWarm(s.Bodies[lo:hi], s.carries[lo:hi])
}

func (s *Solver) positionsJob(job int) {
	lo, hi := bodyRange(job, len(s.Bodies))
	s.stages[0][0].Advance(s.Bodies[lo:hi])
}

func bodyRange(job, end int) (lo, hi int32) {
	bodies := span{simd.FirstBody, int32(end)}.part(int32(job), int32(bodyJobs(end)))
	return bodies.lo, bodies.hi
}

func bodyJobs(end int) int { return int(evenOrOne(int32(end / bodiesPerJob))) }
