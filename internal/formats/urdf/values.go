package urdf

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/geom"
)

// optenv matches a variable of the environment with a default, which old versions of xacro left in their output.
var optenv = regexp.MustCompile(`^\$\(optenv\s+\w+\s+([^()]+)\)$`)

// child returns the one child that has a name, or nil.
func (r *reader) child(e *element, name string) *element {
	found := slices.Collect(e.Named(name))
	if len(found) == 0 {
		return nil
	}
	if len(found) > 1 {
		r.Warnings.Once("second "+name, r.problem(found[1], "<%s> has a second <%s>, which is ignored", e.Name, name).Hintf("keep one"))
	}
	return found[0]
}

// requiredChild is child for one that must be there.
func (r *reader) requiredChild(e *element, name string) *element {
	found := r.child(e, name)
	if found == nil {
		r.fail(e, "add one", "<%s> has no <%s>", e.Name, name)
	}
	return found
}

// text returns an attribute that must have a value. For a nil element, which is reported already, it returns "".
func (r *reader) text(e *element, attr string) string {
	value := e.Attr(attr)
	switch {
	case e != nil && value == "":
		r.fail(e, "add "+attr+`="…"`, "<%s> has no %s", e.Name, attr)
	case isSubstitution(value):
		r.faults.Add(r.unexpanded(e, value))
	}
	return value
}

// numbers reads an attribute of as many numbers as it has defaults, and returns those if it is absent or wrong.
func (r *reader) numbers(e *element, attr string, defaults ...float64) []float64 {
	if !has(e, attr) {
		return defaults
	}
	value := e.Attr(attr)
	if match := optenv.FindStringSubmatch(value); match != nil {
		r.Warnings.Once("optenv", r.problem(e, "%.80s is taken at its default, whatever the environment holds", value).Hintf("write the numbers, or run xacro on the file"))
		value = match[1]
	}
	if isSubstitution(value) {
		r.faults.Add(r.unexpanded(e, value))
		return defaults
	}
	var numbers []float64
	valid := true
	for word := range strings.FieldsSeq(value) {
		x, err := strconv.ParseFloat(strings.TrimSuffix(word, ","), 64) // a comma before a space is no decimal comma
		if e.Name == "limit" {                                          // exporters write "no limit" as inf, or as the greatest float
			x = geom.ClampAbs(x, maxNumber)
		}
		valid = valid && err == nil && math.Abs(x) <= maxNumber && !strings.ContainsAny(word, "_xX")
		numbers = append(numbers, x+0) // −0 + 0 is +0
	}
	switch {
	case valid && len(numbers) == len(defaults):
		return numbers
	case len(defaults) == 1:
		r.fail(e, "write it with a decimal point and no unit, as in 0.25", "<%s> %s: expected a finite number, found %.60q", e.Name, attr, value)
	default:
		r.fail(e, "write them with decimal points, and only spaces between", "<%s> %s: expected %d finite numbers, found %.60q", e.Name, attr, len(defaults), value)
	}
	return defaults
}

func (r *reader) number(e *element, attr string, otherwise float64) float64 {
	return r.numbers(e, attr, otherwise)[0]
}

// amount reads a number that cannot be negative, or returns nil if it is absent.
func (r *reader) amount(e *element, attr string) *float64 {
	if !has(e, attr) {
		return nil
	}
	x := r.number(e, attr, 0)
	if x < 0 {
		r.fail(e, "check its sign", "<%s> %s: expected 0 or more, found %v", e.Name, attr, x)
	}
	return &x
}

// requiredAmount is amount for a number that must be there.
func (r *reader) requiredAmount(e *element, attr string) float64 {
	x := r.amount(e, attr)
	if x == nil {
		r.text(e, attr)
	}
	return valueOrZero(x)
}

func valueOrZero(x *float64) float64 {
	if x == nil {
		return 0
	}
	return *x
}

func (r *reader) vector(e *element, attr string, otherwise geom.Vec3) geom.Vec3 {
	v := r.numbers(e, attr, otherwise.X, otherwise.Y, otherwise.Z)
	return geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
}

// origin reads an element's origin. Roll, pitch and yaw turn about the fixed x, y and z axes, in that order.
func (r *reader) origin(of *element) geom.Pose {
	e := r.child(of, "origin")
	r.warnOfOtherAttributes(e, "xyz", "rpy")
	rpy := r.vector(e, "rpy", geom.Vec3{})
	turn := geom.AxisAngle(geom.Vec3{Z: 1}, rpy.Z).Mul(geom.AxisAngle(geom.Vec3{Y: 1}, rpy.Y)).Mul(geom.AxisAngle(geom.Vec3{X: 1}, rpy.X))
	return geom.Pose{Position: r.vector(e, "xyz", geom.Vec3{}), Rotation: turn}
}

// warnOfOtherAttributes warns of the attributes that are not known, such as a misspelt one.
func (r *reader) warnOfOtherAttributes(e *element, known ...string) {
	if e == nil {
		return
	}
	for _, a := range e.Attrs {
		if name := a.Name.Local; a.Name.Space == "" && !slices.Contains(known, name) {
			r.Warnings.Once(e.Name+" "+name, r.problem(e, "nothing reads the attribute %s of <%s>", name, e.Name).Suggest(name, known))
		}
	}
}

// direction reads a vector, and scales it to length 1.
func (r *reader) direction(e *element, attr string, otherwise geom.Vec3) geom.Vec3 {
	unit := r.vector(e, attr, otherwise).Unit()
	if unit == (geom.Vec3{}) {
		r.fail(e, `write a direction, as in "0 0 1"`, "<%s> %s has no length", e.Name, attr)
		return otherwise
	}
	return unit
}

// turnZTo returns the least rotation that takes the z axis to a unit vector.
func turnZTo(v geom.Vec3) geom.Quat {
	if v.X == 0 && v.Y == 0 && v.Z < 0 {
		return geom.Quat{X: 1}
	}
	return geom.AxisAngle(geom.Vec3{X: -v.Y, Y: v.X}.Unit(), geom.Atan2(geom.Vec3{X: v.X, Y: v.Y}.Len(), v.Z))
}
