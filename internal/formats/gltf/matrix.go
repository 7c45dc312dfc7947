package gltf

import (
	"math"

	"github.com/lsd/lsd/internal/base/basis"
	"github.com/lsd/lsd/pkg/geom"
)

// orthogonalityTolerance is how far a matrix's axes may be from right angles, as a cosine.
// It accepts a matrix that was printed with three decimals.
const orthogonalityTolerance = 2e-3

// decompose splits a column-major matrix into translation, rotation and scale. It reports
// false if the matrix has shear or perspective. A reflection becomes a negative x scale.
func decompose(m [16]float64) (Transform, bool) {
	columns := [3]geom.Vec3{vector(m[0:]), vector(m[4:]), vector(m[8:])}
	t := Transform{Translation: vector(m[12:]), Scale: geom.Vec3{X: columns[0].Len(), Y: columns[1].Len(), Z: columns[2].Len()}}
	axes := completeBasis([3]geom.Vec3{columns[0].Unit(), columns[1].Unit(), columns[2].Unit()})
	if axes[0].Cross(axes[1]).Dot(axes[2]) < 0 {
		axes[0] = axes[0].Neg()
		t.Scale.X = -t.Scale.X
	}
	t.Rotation = basis.Rotation(axes[0], axes[1], axes[2])
	return t, max(math.Abs(axes[0].Dot(axes[1])), math.Abs(axes[1].Dot(axes[2])), math.Abs(axes[2].Dot(axes[0])),
		math.Abs(m[3]), math.Abs(m[7]), math.Abs(m[11]), math.Abs(m[15]-1)) <= orthogonalityTolerance
}

// completeBasis chooses a direction for each axis that a scale of zero has collapsed.
func completeBasis(axes [3]geom.Vec3) [3]geom.Vec3 {
	var none geom.Vec3
	for i := range axes {
		if axes[i] != none {
			continue
		}
		next, last := axes[(i+1)%3], axes[(i+2)%3]
		axes[i] = next.Cross(last).Unit()
		// Otherwise take a coordinate axis, made orthogonal to the one axis that may be known.
		for k := i; axes[i] == none; k++ {
			guess, known := unitAxes()[k%3], next.Add(last).Unit()
			if along := guess.Dot(known); math.Abs(along) < 0.9 {
				axes[i] = guess.AddScaled(known, -along).Unit()
			}
		}
	}
	return axes
}

func unitAxes() [3]geom.Vec3 { return [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} }
