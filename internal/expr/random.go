package expr

import (
	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/runtime"
)

// Seed hashes several numbers into one seed, such as a member's seed and the index of a table row.
func Seed(parts ...uint64) (seed uint64) {
	for _, part := range parts {
		seed = mix(seed, part)
	}
	return seed
}

func mix(seed, part uint64) uint64 {
	r := runtime.NewRandom(seed + part*0xd1342543de82ef95)
	return r.Uint64()
}

// random compiles random() and random(lo, hi). The generator is counter-based: each result is a hash
// of the seed, the call site, the play tick and the object's row. So it has no state, and the order of
// evaluation does not matter.
func (c *compiler) random(n ast.Node, args []ast.Node) value {
	if len(args) != 0 && len(args) != 2 {
		return c.failWithHint(n, "write random() or random(lo, hi)", "expected 0 or 2 arguments, found %d", len(args))
	}
	c.randomCalls++
	seed, changes := mix(c.scope.Seed, c.randomCalls), uniform
	if c.scope.Objects != nil {
		changes = varying
	}
	draw := number(c.emit(changes, func(op *boundOp) {
		now, out := mix(seed, uint64(op.view.Play)), op.out[0].Data[:op.n]
		for i := range out {
			out[i] = float64(int64(mix(now, uint64(op.first+i))>>11)) * 0x1p-53
		}
	}, 1)[0])
	if len(args) == 0 {
		return draw
	}
	lo, hi := c.compileValue(args[0]), c.compileValue(args[1])
	if lo.typ != Number || hi.typ != Number {
		return c.failWithHint(n, "there is random(); random(number, number)", "there is no %s", signature("random", []Type{lo.typ, hi.typ}))
	}
	return number(c.add(lo.parts[0], c.mul(c.emitPure(subtract, hi.parts[0], lo.parts[0]), draw.parts[0])))
}
