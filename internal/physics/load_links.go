package physics

import (
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// A body of point masses on one line has no inertia about that line. It gets a radius of gyration of
// pointRadius, in m, or of pointShare times the distance of its centre from its origin, where its joint is.
// With less, the joint would be badly conditioned.
const (
	pointRadius = 1e-3
	pointShare  = 5e-3
)

// linkColumns are the columns of the bodies table that a robot's rows have.
type linkColumns struct {
	// Link is the link that the row is, or is a further collision shape of. A link's mass, center_of_mass
	// and inertia are its own, even if it is a body, and even if it has no shape.
	Link scene.Opt[scene.Row] `lsd:"link,hidden"`

	// OriginVelocity is how fast a body's own frame moves at the start. It adds to the row's velocity,
	// which is that of a centre of mass that only physics knows.
	OriginVelocity scene.Opt[geom.Vec3] `lsd:"origin_velocity,hidden" unit:"m/s"`

	// Colliders with the same CollisionGroup never touch each other.
	CollisionGroup scene.Opt[scene.Row] `lsd:"collision_group,hidden"`

	// With a ColliderScale, the collider has these in place of its object's mesh and scale, and this pose in its object's frame.
	ColliderMesh     string               `lsd:"collider_mesh,hidden"`
	ColliderScale    scene.Opt[geom.Vec3] `lsd:"collider_scale,hidden"`
	ColliderPosition geom.Vec3            `lsd:"collider_position,hidden" unit:"m"`
	ColliderRotation geom.Quat            `lsd:"collider_rotation,hidden"`
}

// colliderPose returns the pose of a row's collider, given that of its object.
func (r *linkColumns) colliderPose(object geom.Pose) geom.Pose {
	if !r.ColliderScale.Set {
		return object
	}
	return object.Mul(geom.Pose{Position: r.ColliderPosition, Rotation: r.ColliderRotation})
}

// isLink reports whether the row is a link's own, and not that of a further shape.
func (r *bodyRow) isLink() bool { return r.Link.Set && r.Link.Value == r.Object }

// group returns the row's collision group, or 0 if it is in none.
func (r *linkColumns) group() int32 {
	if !r.CollisionGroup.Set {
		return 0
	}
	return int32(r.CollisionGroup.Value) + 1
}

// massElement is a mass, with its centre and its inertia about that centre.
type massElement struct {
	mass    float64
	centre  geom.Vec3
	inertia inertia.Tensor
}

// sumMasses joins masses into one, by the parallel axis theorem.
func sumMasses(elements []massElement) (sum massElement) {
	var moment geom.Vec3
	for _, e := range elements {
		sum.mass += e.mass
		moment = moment.AddScaled(e.centre, e.mass)
	}
	if sum.mass == 0 {
		return sum
	}
	sum.centre = moment.Scale(1 / sum.mass)
	for _, e := range elements {
		sum.inertia = sum.inertia.AddScaled(e.inertia, 1).AddScaled(inertia.OfPoint(e.centre.Sub(sum.centre)), e.mass)
	}
	return sum
}

// listLinks notes, for each body that is a link, the rows that have a mass of their own: its links,
// and any other solid parts that the scene has fixed to them.
func (ld *bodyLoader) listLinks() {
	rows := ld.rows.Rows()
	for i := range rows {
		r := &rows[i]
		root, _ := ld.rows.Index(ld.bodies.of(r.Object).row)
		if rows[root].Link.Set && (r.isLink() || !r.Link.Set && !r.Sensor) {
			ld.linksOf[root] = append(ld.linksOf[root], i)
		}
	}
}

// linkedBodyProps is [bodyLoader.bodyPropsOf] for a body that is a link. It adds up its links.
func (ld *bodyLoader) linkedBodyProps(b *body, index int, shapes []placedShape, settings params) bodyProps {
	shapesOf := map[scene.Row][]placedShape{}
	for _, s := range shapes {
		r := &ld.rows.Rows()[s.index]
		owner := r.Object
		if r.Link.Set {
			owner = r.Link.Value
		}
		shapesOf[owner] = append(shapesOf[owner], s)
	}
	var links []massElement
	for _, i := range ld.linksOf[index] {
		r := &ld.rows.Rows()[i]
		links = append(links, ld.linkMass(b, r, shapesOf[r.Object]))
	}
	whole := sumMasses(links)
	if !ld.checkMass(index, whole.mass) {
		return bodyProps{}
	}
	if m := whole.inertia.Principal().Moments; !(min(m.X, m.Y, m.Z)*maxMomentRatio > max(m.X, m.Y, m.Z)) {
		radius := max(pointRadius, pointShare*whole.centre.Len())
		whole.inertia = whole.inertia.AddScaled(inertia.Tensor{XX: 1, YY: 1, ZZ: 1}, whole.mass*radius*radius)
	}

	r := &ld.rows.Rows()[index]
	p := bodyProps{localCentre: whole.centre, offCentre: whole.centre != geom.Vec3{}, inverseMass: 1 / whole.mass, rotationLocked: r.LockRotation}
	p.radius = gyrationRadius(whole.inertia, whole.mass)
	for _, s := range shapes {
		p.radius = max(p.radius, s.local.Apply(s.shape.Mass().Center).Sub(p.localCentre).Len()+s.shape.OuterRadius())
	}
	ld.finishProps(&p, r, whole.inertia, settings)
	return p
}

// linkMass returns a link's mass in its body's frame. What its row leaves empty comes from its shapes.
// With no shapes either, it is a point at its origin.
func (ld *bodyLoader) linkMass(b *body, r *bodyRow, shapes []placedShape) massElement {
	pose := geom.Pose{Rotation: geom.Identity()}
	if r.Object != b.row {
		pose = ld.bodies.hierarchy.partPose(b.row, r.Object)
	}
	var volumes []massElement
	for _, s := range shapes {
		own := s.shape.Mass()
		tensor := inertia.FromRows(own.Inertia)
		volumes = append(volumes, massElement{own.Volume, s.local.Apply(own.Center), tensor.Turned(s.local.Rotation)})
	}
	solid := sumMasses(volumes) // at a density of 1

	link := massElement{mass: defaultDensity * solid.mass, centre: pose.Position}
	if r.Mass.Set {
		link.mass = r.Mass.Value
	} else if r.Density.Set {
		link.mass = r.Density.Value * solid.mass
	}
	if solid.mass > 0 {
		link.centre, link.inertia = solid.centre, inertia.Tensor{}.AddScaled(solid.inertia, link.mass/solid.mass)
	}
	if r.CentreOfMass.Set {
		link.centre = pose.Apply(r.CentreOfMass.Value)
	}
	if r.Moments.Set {
		tensor := r.tensor()
		link.inertia = tensor.Turned(pose.Rotation)
	}
	return link
}
