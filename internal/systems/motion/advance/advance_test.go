package advance_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/systems/motion/advance"
	"github.com/lsd/lsd/pkg/geom"
)

// sameBits treats all NaNs as equal. Their bits do not matter, because the first NaN ends a run.
func sameBits(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	})
}

func TestEveryIntegratorMatchesGeomBitForBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edgeCases := []float64{0, math.Copysign(0, -1), 5e-324, 1e-170, 1e-160, 30, math.Nextafter(30, 31), 1e200, math.Inf(1), math.NaN()}
	vector := func(edgeCaseRate float64) geom.Vec3 {
		if random.Float64() < edgeCaseRate {
			parts := [3]float64{edgeCases[random.IntN(2)], edgeCases[random.IntN(2)], edgeCases[random.IntN(2)]}
			parts[random.IntN(3)] = edgeCases[random.IntN(len(edgeCases))]
			return geom.Vec3{X: parts[0], Y: parts[1], Z: parts[2]}
		}
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Scale(12 * random.Float64())
	}
	for trial := range 20_000 {
		n, dt, edgeCaseRate, integrator := trial%23, []float64{1.0 / 60, 1.0 / 1000, 0.1}[trial%3], []float64{0, 0.1}[trial%2], advance.Fastest(trial%7 == 0)
		var positions, rates []geom.Vec3
		var rotations []geom.Quat
		for range n + 1 { // one extra object, which must not be changed
			positions, rates = append(positions, vector(edgeCaseRate)), append(rates, vector(edgeCaseRate))
			rotations = append(rotations, geom.EulerDegrees(vector(0).Scale(float64(30*random.IntN(4)))))
		}
		wantPositions, wantRotations := slices.Clone(positions), slices.Clone(rotations)
		for i := range n {
			wantPositions[i], wantRotations[i] = positions[i].AddScaled(rates[i], dt), rotations[i].Integrate(rates[i], dt)
		}
		integrator.Linear(positions[:n], rates, dt)
		integrator.Angular(rotations[:n], rates, dt)
		for i, p := range positions {
			q, wantP, wantQ := rotations[i], wantPositions[i], wantRotations[i]
			if !sameBits([]float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W}, []float64{wantP.X, wantP.Y, wantP.Z, wantQ.X, wantQ.Y, wantQ.Z, wantQ.W}) {
				t.Fatalf("trial %d, object %d of %d at the rate %v: got %v %v, want %v %v", trial, i, n, rates[i], p, q, wantP, wantQ)
			}
		}
	}
}
