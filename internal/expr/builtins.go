package expr

import (
	"math"
	"sync"

	"github.com/lsd/lsd/pkg/geom"
)

// overload is one signature of a built-in function or operator.
type overload struct {
	params []Type
	result Type
	build  emitter
}

// emitter emits the instructions of a call, and returns the id of each part of the result.
type emitter func(c *compiler, result Type, args []value) [4]valueID

// overloadTable maps the name of a function or an operator to its overloads.
type overloadTable map[string][]overload

func (lib overloadTable) def(name string, result Type, build emitter, params ...Type) {
	lib[name] = append(lib[name], overload{params, result, build})
}

// perPart returns an emitter that applies a scalar rule component-wise. A number or a bool is
// broadcast to all parts.
func perPart(rule func(c *compiler, x []valueID) valueID) emitter {
	return func(c *compiler, result Type, args []value) (out [4]valueID) {
		for k := range result.Width() {
			x := make([]valueID, len(args))
			for i, a := range args {
				x[i] = a.parts[k%a.typ.Width()]
			}
			out[k] = rule(c, x)
		}
		return out
	}
}

// perPartOp returns an emitter that applies one opcode component-wise.
func perPartOp(run opcode) emitter {
	return perPart(func(c *compiler, x []valueID) valueID { return c.emitPure(run, x...) })
}

// allPartsOp returns an emitter of a single instruction, whose inputs are all the parts of all the arguments.
func allPartsOp(run opcode) emitter {
	return func(c *compiler, result Type, args []value) [4]valueID {
		return c.emit(constant, run, result.Width(), flatten(args)...)
	}
}

func flatten(args []value) (ids []valueID) {
	for _, a := range args {
		ids = append(ids, a.ids()...)
	}
	return ids
}

// builtins returns the pure functions and operators: those whose result depends only on their arguments.
var builtins = sync.OnceValue(defineBuiltins)

func defineBuiltins() overloadTable {
	lib := overloadTable{}
	lib.arithmetic()
	lib.logic()
	lib.elementary()
	lib.vectors()
	lib.rotations()
	return lib
}

func (lib overloadTable) arithmetic() {
	sum := perPart(func(c *compiler, x []valueID) valueID { return c.add(x[0], x[1]) })
	product := perPart(func(c *compiler, x []valueID) valueID { return c.mul(x[0], x[1]) })
	clamp := perPart(func(c *compiler, x []valueID) valueID { return c.clamp(x[0], x[1], x[2]) })
	blend := perPartOp(numberOp(func(op *boundOp, i int) float64 { return lerp(op.number(0, i), op.number(1, i), op.number(2, i)) }))
	lib.def("+", Number, sum, Number, Number)
	lib.def("+", Vector, func(c *compiler, _ Type, v []value) [4]valueID { return c.addVectors(v[0].parts, v[1].parts) }, Vector, Vector)
	for _, t := range []Type{Number, Vector} {
		lib.def("+", t, perPart(func(_ *compiler, x []valueID) valueID { return x[0] }), t)
		lib.def("-", t, perPart(func(c *compiler, x []valueID) valueID { return c.sub(x[0], x[1]) }), t, t)
		lib.def("-", t, perPartOp(negate), t)
		lib.def("*", t, product, t, t)
		lib.def("/", t, perPartOp(divide), t, t)
		lib.def("abs", t, perPartOp(absolute), t)
		lib.def("min", t, perPartOp(minimum), t, t)
		lib.def("max", t, perPartOp(maximum), t, t)
		lib.def("clamp", t, clamp, t, t, t)
		lib.def("lerp", t, blend, t, t, Number)
		lib.def("floor", t, perPartOp(unary(math.Floor)), t)
		lib.def("ceil", t, perPartOp(unary(math.Ceil)), t)
		lib.def("round", t, perPartOp(unary(math.Round)), t)
		lib.def("sign", t, perPartOp(unary(sign)), t)
	}
	lib.def("*", Vector, product, Vector, Number)
	lib.def("*", Vector, product, Number, Vector)
	lib.def("/", Vector, perPartOp(divide), Vector, Number)
	lib.def("%", Number, perPartOp(binary(modulo)), Number, Number)
	lib.def("clamp", Vector, clamp, Vector, Number, Number)
	lib.def("lerp", Color, blend, Color, Color, Number)
	lib.def("approach", Number, perPartOp(numberOp(func(op *boundOp, i int) float64 {
		from, step := op.number(0, i), max(op.number(2, i), 0)
		return min(max(op.number(1, i), from-step), from+step)
	})), Number, Number, Number)
}

func (lib overloadTable) logic() {
	not := func(c *compiler, x valueID) valueID { return c.emitPure(subtract, c.constant(1), x) }
	swapped := func(run opcode) emitter {
		return perPart(func(c *compiler, x []valueID) valueID { return c.emitPure(run, x[1], x[0]) })
	}
	same := func(c *compiler, _ Type, args []value) [4]valueID {
		all := c.emitPure(equal, args[0].parts[0], args[1].parts[0])
		for k := 1; k < args[0].typ.Width(); k++ {
			all = c.emitPure(multiply, all, c.emitPure(equal, args[0].parts[k], args[1].parts[k]))
		}
		return [4]valueID{all}
	}
	lib.def("<", Bool, perPartOp(less), Number, Number)
	lib.def("<=", Bool, perPartOp(lessOrEqual), Number, Number)
	lib.def(">", Bool, swapped(less), Number, Number)
	lib.def(">=", Bool, swapped(lessOrEqual), Number, Number)
	for t := Number; t <= Color; t++ {
		lib.def("==", Bool, same, t, t)
		lib.def("!=", Bool, func(c *compiler, _ Type, args []value) [4]valueID { return [4]valueID{not(c, same(c, Bool, args)[0])} }, t, t)
		lib.def("?:", t, perPartOp(selectValue), Bool, t, t)
	}
	for _, words := range [][3]string{{"and", "or", "not"}, {"&&", "||", "!"}} {
		lib.def(words[0], Bool, perPartOp(multiply), Bool, Bool)
		lib.def(words[1], Bool, perPartOp(maximum), Bool, Bool)
		lib.def(words[2], Bool, perPart(func(c *compiler, x []valueID) valueID { return not(c, x[0]) }), Bool)
	}
	lib.def("number", Number, perPart(func(_ *compiler, x []valueID) valueID { return x[0] }), Bool)
}

func (lib overloadTable) elementary() {
	for _, f := range []struct {
		name string
		fn   func(float64) float64
	}{
		{"sin", geom.Sin}, {"cos", geom.Cos}, {"tan", geom.Tan}, {"asin", geom.Asin}, {"acos", geom.Acos}, {"atan", geom.Atan},
		{"exp", geom.Exp}, {"log", geom.Log},
		{"radians", func(x float64) float64 { return x * (math.Pi / 180) }},
		{"degrees", func(x float64) float64 { return x * (180 / math.Pi) }},
	} {
		lib.def(f.name, Number, perPartOp(unary(f.fn)), Number)
	}
	lib.def("sqrt", Number, perPartOp(squareRoot), Number)
	lib.def("atan2", Number, perPartOp(binary(geom.Atan2)), Number, Number)
	power := perPart(func(c *compiler, x []valueID) valueID {
		if s := c.values[x[1]]; s.variability == constant && s.value == 2 { // x*x has the same bits as Pow(x, 2), and is faster
			return c.mul(x[0], x[0])
		}
		return c.emitPure(binary(geom.Pow), x...)
	})
	for _, name := range []string{"pow", "**", "^"} {
		lib.def(name, Number, power, Number, Number)
	}
}

// construct builds a vector or a color from numbers. The fourth part, alpha, defaults to 1.
func construct(c *compiler, _ Type, args []value) (out [4]valueID) {
	out[3] = c.constant(1)
	copy(out[:], flatten(args))
	return out
}

func (lib overloadTable) vectors() {
	dot := func(c *compiler, a, b [4]valueID) valueID {
		return c.add(c.add(c.mul(a[0], b[0]), c.mul(a[1], b[1])), c.mul(a[2], b[2]))
	}
	lib.def("vec", Vector, construct, Number, Number, Number)
	lib.def("rgb", Color, construct, Number, Number, Number)
	lib.def("rgba", Color, construct, Number, Number, Number, Number)
	lib.def("dot", Number, func(c *compiler, _ Type, v []value) [4]valueID { return [4]valueID{dot(c, v[0].parts, v[1].parts)} }, Vector, Vector)
	lib.def("length", Number, func(c *compiler, _ Type, v []value) [4]valueID {
		return [4]valueID{c.emitPure(squareRoot, dot(c, v[0].parts, v[0].parts))}
	}, Vector)
	lib.def("distance", Number, func(c *compiler, _ Type, v []value) [4]valueID {
		d := perPartOp(subtract)(c, Vector, v)
		return [4]valueID{c.emitPure(squareRoot, dot(c, d, d))}
	}, Vector, Vector)
	lib.def("cross", Vector, allPartsOp(vectorOp(func(op *boundOp, i int) geom.Vec3 { return op.vector(0, i).Cross(op.vector(3, i)) })), Vector, Vector)
	lib.def("unit", Vector, allPartsOp(vectorOp(func(op *boundOp, i int) geom.Vec3 { return op.vector(0, i).Unit() })), Vector)
	lib.def("clamp_length", Vector, allPartsOp(vectorOp(func(op *boundOp, i int) geom.Vec3 {
		return op.vector(0, i).ClampLen(op.number(3, i))
	})), Vector, Number)
	lib.def("approach", Vector, allPartsOp(vectorOp(func(op *boundOp, i int) geom.Vec3 {
		from, to, step := op.vector(0, i), op.vector(3, i), op.number(6, i)
		if gap := to.Sub(from); !(gap.Len() <= step) {
			return from.Add(gap.ClampLen(step))
		}
		return to
	})), Vector, Vector, Number)
}

func (lib overloadTable) rotations() {
	def := func(name string, fn func(op *boundOp, i int) geom.Quat, params ...Type) {
		lib.def(name, Rotation, allPartsOp(rotationOp(fn)), params...)
	}
	def("quat", func(op *boundOp, i int) geom.Quat { return op.rotation(0, i).Canonical() }, Number, Number, Number, Number)
	def("axis_angle", func(op *boundOp, i int) geom.Quat { return geom.AxisAngle(op.vector(0, i), op.number(3, i)) }, Vector, Number)
	for _, params := range [][]Type{{Vector}, {Number, Number, Number}} {
		def("euler_deg", func(op *boundOp, i int) geom.Quat { return geom.EulerDegrees(op.vector(0, i)) }, params...)
	}
	def("inverse", func(op *boundOp, i int) geom.Quat { return op.rotation(0, i).Conj() }, Rotation)
	def("*", func(op *boundOp, i int) geom.Quat { return op.rotation(0, i).Mul(op.rotation(4, i)) }, Rotation, Rotation)
	def("slerp", func(op *boundOp, i int) geom.Quat {
		return op.rotation(0, i).Slerp(op.rotation(4, i), op.number(8, i))
	}, Rotation, Rotation, Number)
	def("integrate", func(op *boundOp, i int) geom.Quat {
		return op.rotation(0, i).Integrate(op.vector(4, i), op.number(7, i))
	}, Rotation, Vector, Number)
	for _, name := range []string{"*", "rotate"} {
		lib.def(name, Vector, allPartsOp(vectorOp(func(op *boundOp, i int) geom.Vec3 { return op.rotation(0, i).Rotate(op.vector(4, i)) })), Rotation, Vector)
	}
	lib.def("angle", Number, allPartsOp(numberOp(func(op *boundOp, i int) float64 { return op.rotation(0, i).Angle(op.rotation(4, i)) })), Rotation, Rotation)
}
