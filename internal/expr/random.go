package expr

import (
	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/runtime"
)

// Seed mixes some numbers into one, such as a member's seed and a row's place in its table.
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

// random is a function of the seed, the call, the play tick and the object's
// row. With no generator to advance, it has no state and no order.
func (c *compiler) random(n ast.Node, args []ast.Node) value {
	if len(args) != 0 && len(args) != 2 {
		return c.hint(n, "write random() or random(lo, hi)", "expected 0 or 2 arguments, found %d", len(args))
	}
	c.draws++
	seed, at := mix(c.scope.Seed, c.draws), uniform
	if c.scope.Objects != nil {
		at = varying
	}
	draw := number(c.emit(at, func(f *frame) {
		now, out := mix(seed, uint64(f.view.Play)), f.out[0].Data[:f.n]
		for i := range out {
			out[i] = float64(int64(mix(now, uint64(f.first+i))>>11)) * 0x1p-53
		}
	}, 1)[0])
	if len(args) == 0 {
		return draw
	}
	lo, hi := c.value(args[0]), c.value(args[1])
	if lo.typ != Real || hi.typ != Real {
		return c.hint(n, "there is random(); random(number, number)", "there is no %s", spell("random", []Type{lo.typ, hi.typ}))
	}
	return number(c.add(lo.at[0], c.mul(c.apply(subtract, hi.at[0], lo.at[0]), draw.at[0])))
}
