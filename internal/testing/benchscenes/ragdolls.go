package benchscenes

import (
	"fmt"
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Ragdolls returns waves of ragdolls that fall on rings and tiles, which are triangle meshes. A wave
// has three ragdolls in each row, and is a member with a window. The standard is 10 rows.
func Ragdolls(rows int) Scene {
	const ticks, columns = 400, 10
	b := newBuilder()
	tile := b.surface("tile", 8, 8, func(i, j int) geom.Vec3 {
		return geom.Vec3{X: float64(i - 4), Z: float64(j - 4)}.Scale(1.875)
	})
	ring := b.surface("ring", 16, 16, func(i, j int) geom.Vec3 {
		depth, outwards := geom.Sincos(fullTurn * float64(i%16) / 16)
		sin, cos := geom.Sincos(fullTurn * float64(j%16) / 16)
		return geom.Vec3{X: (3.75 + outwards) * cos, Y: (3.75 + outwards) * sin, Z: depth}
	})
	centre := func(cell int) float64 { return float64(15*cell) - 67.5 }
	for i := range columns * rows {
		b.static(tile, at(centre(i/rows), 0, centre(i%rows)), nil)
		b.static(ring, at(centre(i/rows), 0, centre(i%rows)), nil)
	}
	start := func(wave int) int { return wave/2*64 + wave%2*16 }
	for wave := 0; start(wave) < ticks; wave++ {
		window := fmt.Sprint("start: ", start(wave))
		if end := start(wave + columns); end < ticks {
			window += fmt.Sprint(", end: ", end)
		}
		b.groups = append(b.groups, group{id: fmt.Sprint("wave", wave), window: window})
		for i := range 3 * rows {
			b.ragdoll(geom.Vec3{X: centre(wave%columns) + float64(0.75*float64(i%3)), Y: 20, Z: centre(i / 3)})
		}
	}
	return b.finish(ticks, true)
}

// bone is a capsule of a standing figure, with the joint to its parent. Lengths are in metres.
type bone struct {
	name         string
	from, to     geom.Vec3
	radius       float64
	parent       string
	anchor, axis geom.Vec3
	limits       []float64 // in degrees: one is a cone, and two are a hinge
}

// skeleton returns the bones of the trunk, and those of the limbs on one side.
func skeleton() (trunk, limbs []bone) {
	v := func(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }
	trunk = []bone{
		{name: "hips", from: v(0.07, 1.012, -0.044), to: v(-0.07, 1.012, -0.044), radius: 0.13},
		{"waist", v(0.06, 1.166, -0.03), v(-0.06, 1.166, -0.03), 0.12, "hips", v(0, 1.121, -0.034), v(0, 0.995, 0.095), []float64{25}},
		{"ribs", v(0.08, 1.286, -0.043), v(-0.08, 1.286, -0.043), 0.1, "waist", v(0, 1.203, -0.027), v(0, 1, -0.01), []float64{25}},
		{"chest", v(0.11, 1.436, -0.081), v(-0.11, 1.436, -0.081), 0.145, "ribs", v(0, 1.31, -0.028), v(0, 0.995, -0.103), []float64{15}},
		{"neck", v(0, 1.592, -0.045), v(0, 1.645, -0.016), 0.07, "chest", v(0, 1.576, -0.056), v(0, 0.836, 0.549), []float64{45}},
		{"head", v(0, 1.709, 0.021), v(0, 1.768, 0.008), 0.0975, "neck", v(0, 1.658, -0.001), v(0, 0.992, 0.126), []float64{15}},
	}
	limbs = []bone{
		{"thigh", v(0.121, 0.952, -0.041), v(0.101, 0.557, -0.032), 0.09, "hips", v(0.09, 0.986, -0.035), v(1, 0.024, -0.005), []float64{10}},
		{"shin", v(0.101, 0.537, -0.036), v(0.098, 0.108, -0.111), 0.075, "thigh", v(0.101, 0.527, -0.037), v(0.99, 0.019, -0.138), []float64{-5, 45}},
		{"arm", v(0.204, 1.484, -0.116), v(0.301, 1.254, -0.118), 0.075, "chest", v(0.204, 1.484, -0.116), v(0.389, -0.921, -0.006), []float64{60}},
		{"forearm", v(0.306, 1.243, -0.118), v(0.414, 0.983, -0.015), 0.05, "arm", v(0.306, 1.243, -0.118), v(-0.913, -0.403, -0.055), []float64{-5, 60}},
	}
	return trunk, limbs
}

// placedBone is a bone that has been added to the scene.
type placedBone struct {
	oid     string
	inertia float64 // about an axis across it, roughly
}

func (b *builder) ragdoll(origin geom.Vec3) {
	placed := map[string]placedBone{}
	add := func(bones []bone, side float64) {
		for _, bone := range bones {
			placed[bone.name] = b.capsule(bone, origin, side)
			if bone.parent != "" {
				b.joints = append(b.joints, bone.joint(placed[bone.name], placed[bone.parent], origin, side))
			}
		}
	}
	trunk, limbs := skeleton()
	add(trunk, 1)
	add(limbs, 1)
	add(limbs, -1)
}

// mirrored returns a point of the figure's one side, on either side.
func mirrored(p geom.Vec3, side float64) geom.Vec3 { return p.Mul(geom.Vec3{X: side, Y: 1, Z: 1}) }

func (b *builder) capsule(bone bone, origin geom.Vec3, side float64) placedBone {
	low, high := origin.Add(mirrored(bone.from, side)), origin.Add(mirrored(bone.to, side))
	if high.Y < low.Y {
		low, high = high, low
	}
	length, along, r := high.Sub(low).Len(), high.Sub(low).Unit(), bone.radius
	turn := geom.Vec3{X: along.Z, Y: -along.X, Z: 1 + along.Y}.Unit() // the quaternion's x, z and w, from upright to along
	body := row{"rolling_resistance": "0.2"}
	if bone.name == "waist" || bone.name == "thigh" {
		body = body.with(noSelfCollision())
	}
	oid := b.dynamic("capsule", row{
		"position": vector(low.Lerp(high, 0.5)),
		"scale":    vector(geom.Vec3{X: r + r, Y: length + r + r, Z: r + r}),
		"rotation": fmt.Sprintf("[%v,0,%v,%v]", turn.X, turn.Y, turn.Z),
	}, body)
	mass := 1000 * math.Pi * r * r * (length + float64(4.0/3*r))
	return placedBone{oid, mass * (length*length/12 + float64(0.45*r*r))}
}

// joint returns a ball joint with a 1 Hz spring at a damping ratio of 0.7, or a hinge with a brake of 5 N·m.
func (bone bone) joint(own, parent placedBone, origin geom.Vec3, side float64) row {
	const degree = math.Pi / 180
	joint := row{"a": own.oid, "b": parent.oid, "anchor": vector(origin.Add(mirrored(bone.anchor, side))), "axis": vector(mirrored(bone.axis, side))}
	if len(bone.limits) == 2 {
		one, other := side*bone.limits[0]*degree, side*bone.limits[1]*degree
		return joint.with(row{"joint": "hinge", "min": number(min(one, other)), "max": number(max(one, other)), "motor": "speed", "target": "0", "max_force": "5"})
	}
	inertia := 1 / (1/own.inertia + 1/parent.inertia)
	return joint.with(row{
		"joint": "ball", "max": number(bone.limits[0] * degree),
		"stiffness": number(inertia * fullTurn * fullTurn), "damping": number(1.4 * inertia * fullTurn),
	})
}
