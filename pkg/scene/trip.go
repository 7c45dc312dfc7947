package scene

import (
	"sort"

	"github.com/lsd/lsd/pkg/geom"
)

// Waypoint is one object's pose at one time.
type Waypoint struct {
	Object   Row       `lsd:"oid,order" param:"object"`
	Time     Seconds   `lsd:"time,order,required" since:"timestamp" unit:"s"`
	Position geom.Vec3 `lsd:"position" parts:"x y z,tx ty tz" unit:"m"`
	Rotation geom.Quat `lsd:"rotation" alias:"orientation" parts:"qx qy qz qw"`
}

// Trip is a table of poses over time, sorted by object and then by time.
type Trip []Waypoint

// TripPort is a port that is given a [Trip].
type TripPort struct{ TablePort[Waypoint] }

// Trips declares a port for poses over time, such as a TUM trajectory.
func Trips(name string) TripPort {
	p := Table[Waypoint](name)
	p.kind = KindTrip
	return TripPort{p}
}

// Trip returns what a member gave the port.
func (p TripPort) Trip(m *Member) (Trip, error) { return p.Rows(m) }

// Of returns the part of the trip that is about one object.
func (t Trip) Of(object Row) Trip {
	t = t[sort.Search(len(t), func(i int) bool { return t[i].Object >= object }):]
	return t[:sort.Search(len(t), func(i int) bool { return t[i].Object > object })]
}

// At returns an object's pose at a time. Between two waypoints, the position is
// interpolated linearly and the rotation by slerp. Outside them, the nearest pose is held.
// It reports false if the trip does not have the object.
func (t Trip) At(object Row, time Seconds) (geom.Pose, bool) {
	t = t.Of(object)
	if len(t) == 0 {
		return geom.Pose{}, false
	}
	next := sort.Search(len(t), func(i int) bool { return t[i].Time > time })
	a, b := t[max(next-1, 0)], t[min(next, len(t)-1)]
	if a.Time == b.Time {
		return geom.Pose{Position: a.Position, Rotation: a.Rotation}, true
	}
	part := float64((time - a.Time) / (b.Time - a.Time))
	return geom.Pose{Position: a.Position.Lerp(b.Position, part), Rotation: a.Rotation.Slerp(b.Rotation, part)}, true
}
