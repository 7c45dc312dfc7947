package expr

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// overload is a function or an operator for some types of argument.
type overload struct {
	takes []Type
	gives Type
	build builder
}

// builder emits the parts of a result.
type builder func(c *compiler, gives Type, args []value) [4]id

// library is the overloads of each name.
type library map[string][]overload

func (lib library) def(name string, gives Type, build builder, takes ...Type) {
	lib[name] = append(lib[name], overload{takes, gives, build})
}

// partwise applies a rule to each part in turn. A number or a bool stands for every part.
func partwise(rule func(c *compiler, x []id) id) builder {
	return func(c *compiler, gives Type, args []value) (out [4]id) {
		for k := range gives.Width() {
			x := make([]id, len(args))
			for i, a := range args {
				x[i] = a.at[k%a.typ.Width()]
			}
			out[k] = rule(c, x)
		}
		return out
	}
}

func each(run operation) builder {
	return partwise(func(c *compiler, x []id) id { return c.apply(run, x...) })
}

// together gives one operation all the parts of all the arguments.
func together(run operation) builder {
	return func(c *compiler, gives Type, args []value) [4]id {
		return c.emit(constant, run, gives.Width(), flatten(args)...)
	}
}

func flatten(args []value) (ids []id) {
	for _, a := range args {
		ids = append(ids, a.ids()...)
	}
	return ids
}

// functions returns all that depends on its arguments alone.
func functions() library {
	lib := library{}
	lib.arithmetic()
	lib.logic()
	lib.elementary()
	lib.vectors()
	lib.rotations()
	return lib
}

func (lib library) arithmetic() {
	sum := partwise(func(c *compiler, x []id) id { return c.add(x[0], x[1]) })
	product := partwise(func(c *compiler, x []id) id { return c.mul(x[0], x[1]) })
	clamp := partwise(func(c *compiler, x []id) id { return c.clamp(x[0], x[1], x[2]) })
	blend := each(numbers(func(f *frame, i int) float64 { return lerp(f.number(0, i), f.number(1, i), f.number(2, i)) }))
	lib.def("+", Real, sum, Real, Real)
	lib.def("+", Vector, func(c *compiler, _ Type, v []value) [4]id { return c.addVectors(v[0].at, v[1].at) }, Vector, Vector)
	for _, t := range []Type{Real, Vector} {
		lib.def("+", t, partwise(func(_ *compiler, x []id) id { return x[0] }), t)
		lib.def("-", t, partwise(func(c *compiler, x []id) id { return c.sub(x[0], x[1]) }), t, t)
		lib.def("-", t, each(negate), t)
		lib.def("*", t, product, t, t)
		lib.def("/", t, each(divide), t, t)
		lib.def("abs", t, each(absolute), t)
		lib.def("min", t, each(least), t, t)
		lib.def("max", t, each(greatest), t, t)
		lib.def("clamp", t, clamp, t, t, t)
		lib.def("lerp", t, blend, t, t, Real)
		lib.def("floor", t, each(unary(math.Floor)), t)
		lib.def("ceil", t, each(unary(math.Ceil)), t)
		lib.def("round", t, each(unary(math.Round)), t)
		lib.def("sign", t, each(unary(sign)), t)
	}
	lib.def("*", Vector, product, Vector, Real)
	lib.def("*", Vector, product, Real, Vector)
	lib.def("/", Vector, each(divide), Vector, Real)
	lib.def("%", Real, each(binary(modulo)), Real, Real)
	lib.def("clamp", Vector, clamp, Vector, Real, Real)
	lib.def("lerp", Color, blend, Color, Color, Real)
	lib.def("approach", Real, each(numbers(func(f *frame, i int) float64 {
		from, step := f.number(0, i), max(f.number(2, i), 0)
		return min(max(f.number(1, i), from-step), from+step)
	})), Real, Real, Real)
}

func (lib library) logic() {
	not := func(c *compiler, x id) id { return c.apply(subtract, c.constant(1), x) }
	swapped := func(run operation) builder {
		return partwise(func(c *compiler, x []id) id { return c.apply(run, x[1], x[0]) })
	}
	same := func(c *compiler, _ Type, args []value) [4]id {
		all := c.apply(equal, args[0].at[0], args[1].at[0])
		for k := 1; k < args[0].typ.Width(); k++ {
			all = c.apply(multiply, all, c.apply(equal, args[0].at[k], args[1].at[k]))
		}
		return [4]id{all}
	}
	lib.def("<", Bool, each(less), Real, Real)
	lib.def("<=", Bool, each(atMost), Real, Real)
	lib.def(">", Bool, swapped(less), Real, Real)
	lib.def(">=", Bool, swapped(atMost), Real, Real)
	for t := Real; t <= Color; t++ {
		lib.def("==", Bool, same, t, t)
		lib.def("!=", Bool, func(c *compiler, _ Type, args []value) [4]id { return [4]id{not(c, same(c, Bool, args)[0])} }, t, t)
		lib.def("?:", t, each(choose), Bool, t, t)
	}
	for _, words := range [][3]string{{"and", "or", "not"}, {"&&", "||", "!"}} {
		lib.def(words[0], Bool, each(multiply), Bool, Bool)
		lib.def(words[1], Bool, each(greatest), Bool, Bool)
		lib.def(words[2], Bool, partwise(func(c *compiler, x []id) id { return not(c, x[0]) }), Bool)
	}
	lib.def("number", Real, partwise(func(_ *compiler, x []id) id { return x[0] }), Bool)
}

func (lib library) elementary() {
	for _, f := range []struct {
		name string
		fn   func(float64) float64
	}{
		{"sin", geom.Sin}, {"cos", geom.Cos}, {"tan", geom.Tan}, {"asin", geom.Asin}, {"acos", geom.Acos}, {"atan", geom.Atan},
		{"exp", geom.Exp}, {"log", geom.Log},
		{"radians", func(x float64) float64 { return x * (math.Pi / 180) }},
		{"degrees", func(x float64) float64 { return x * (180 / math.Pi) }},
	} {
		lib.def(f.name, Real, each(unary(f.fn)), Real)
	}
	lib.def("sqrt", Real, each(root), Real)
	lib.def("atan2", Real, each(binary(geom.Atan2)), Real, Real)
	power := partwise(func(c *compiler, x []id) id {
		if s := c.slots[x[1]]; s.stage == constant && s.value == 2 { // Pow rounds a square correctly too
			return c.mul(x[0], x[0])
		}
		return c.apply(binary(geom.Pow), x...)
	})
	for _, name := range []string{"pow", "**", "^"} {
		lib.def(name, Real, power, Real, Real)
	}
}

func gathered(c *compiler, _ Type, args []value) (out [4]id) {
	out[3] = c.constant(1)
	copy(out[:], flatten(args))
	return out
}

func (lib library) vectors() {
	dot := func(c *compiler, a, b [4]id) id {
		return c.add(c.add(c.mul(a[0], b[0]), c.mul(a[1], b[1])), c.mul(a[2], b[2]))
	}
	lib.def("vec", Vector, gathered, Real, Real, Real)
	lib.def("rgb", Color, gathered, Real, Real, Real)
	lib.def("rgba", Color, gathered, Real, Real, Real, Real)
	lib.def("dot", Real, func(c *compiler, _ Type, v []value) [4]id { return [4]id{dot(c, v[0].at, v[1].at)} }, Vector, Vector)
	lib.def("length", Real, func(c *compiler, _ Type, v []value) [4]id {
		return [4]id{c.apply(root, dot(c, v[0].at, v[0].at))}
	}, Vector)
	lib.def("distance", Real, func(c *compiler, _ Type, v []value) [4]id {
		d := each(subtract)(c, Vector, v)
		return [4]id{c.apply(root, dot(c, d, d))}
	}, Vector, Vector)
	lib.def("cross", Vector, together(vectors(func(f *frame, i int) geom.Vec3 { return f.vector(0, i).Cross(f.vector(3, i)) })), Vector, Vector)
	lib.def("unit", Vector, together(vectors(func(f *frame, i int) geom.Vec3 { return f.vector(0, i).Unit() })), Vector)
	lib.def("clamp_length", Vector, together(vectors(func(f *frame, i int) geom.Vec3 {
		return f.vector(0, i).ClampLen(f.number(3, i))
	})), Vector, Real)
	lib.def("approach", Vector, together(vectors(func(f *frame, i int) geom.Vec3 {
		from, to, step := f.vector(0, i), f.vector(3, i), f.number(6, i)
		if gap := to.Sub(from); !(gap.Len() <= step) {
			return from.Add(gap.ClampLen(step))
		}
		return to
	})), Vector, Vector, Real)
}

func (lib library) rotations() {
	def := func(name string, fn func(f *frame, i int) geom.Quat, takes ...Type) {
		lib.def(name, Rotation, together(rotations(fn)), takes...)
	}
	def("quat", func(f *frame, i int) geom.Quat { return f.rotation(0, i).Canonical() }, Real, Real, Real, Real)
	def("axis_angle", func(f *frame, i int) geom.Quat { return geom.AxisAngle(f.vector(0, i), f.number(3, i)) }, Vector, Real)
	for _, takes := range [][]Type{{Vector}, {Real, Real, Real}} {
		def("euler_deg", func(f *frame, i int) geom.Quat { return geom.EulerDegrees(f.vector(0, i)) }, takes...)
	}
	def("inverse", func(f *frame, i int) geom.Quat { return f.rotation(0, i).Conj() }, Rotation)
	def("*", func(f *frame, i int) geom.Quat { return f.rotation(0, i).Mul(f.rotation(4, i)) }, Rotation, Rotation)
	def("slerp", func(f *frame, i int) geom.Quat {
		return f.rotation(0, i).Slerp(f.rotation(4, i), f.number(8, i))
	}, Rotation, Rotation, Real)
	def("integrate", func(f *frame, i int) geom.Quat {
		return f.rotation(0, i).Integrate(f.vector(4, i), f.number(7, i))
	}, Rotation, Vector, Real)
	for _, name := range []string{"*", "rotate"} {
		lib.def(name, Vector, together(vectors(func(f *frame, i int) geom.Vec3 { return f.rotation(0, i).Rotate(f.vector(4, i)) })), Rotation, Vector)
	}
	lib.def("angle", Real, together(numbers(func(f *frame, i int) float64 { return f.rotation(0, i).Angle(f.rotation(4, i)) })), Rotation, Rotation)
}
