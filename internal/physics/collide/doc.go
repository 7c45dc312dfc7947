// Package collide is the geometry of the narrow phase: shapes, their mass properties, contact
// manifolds and ray casts. Lengths are in metres.
//
// It keeps no state. A result depends only on the arguments of the call, never on what a Scratch
// held, and has the same bits on every platform. Queries allocate only to grow a list, and any number of
// goroutines may share a Shape.
//
// Every query first subtracts one position from the other and works near the origin. So 100 km from
// the origin it is still as accurate as the poses that it is given.
//
// [Collide] picks a routine by the kinds of the two shapes:
//
//   - A sphere against a primitive, and anything against a plane, have closed forms (sphere.go,
//     collide.go).
//   - Two boxes use the separating axis test, SAT (boxbox.go, boxface.go).
//   - Any other convex pair takes two steps (pair.go). The first finds the axis of greatest
//     separation with GJK, or with EPA if the shapes overlap (separation.go). The second clips the
//     two features that face each other along that axis (patch.go).
//
// [CollideMesh] finds nearby triangles in a bounding volume hierarchy (bvh.go) and collides each as
// a convex shape (meshcontact.go). It groups the points by normal (cluster.go), and drops the
// groups that another surface hides (occlusion.go). [SweepMesh] does the same for a moving shape, and
// finds a polyhedron's points on the smooth parts of a mesh directly (meshsweep.go, smooth.go).
//
// [Cast] and [Overlaps] answer the queries with a shape (cast.go).
package collide
