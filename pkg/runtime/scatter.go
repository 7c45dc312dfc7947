package runtime

import "github.com/lsd/lsd/pkg/state"

// Scatter returns the field's values for every object by row. The rows in runs may be written
// during the current call, from any job of [Tick.Parallel]. They must be claimed, and must not
// include an object whose claim is redirected.
func (c *Column[T]) Scatter(t *Tick, runs state.Runs) []T {
	t.mustBeWritable(c.f)
	t.w.hasher.writes.note(c.f)
	values := dense[T](c.f)
	for _, run := range runs {
		c.mustCover(run[0], run[1])
		if rest := c.f.redirected.From(run[0]); !c.direct && len(rest) > 0 && rest[0][0] < run[1] {
			panic("lsd: " + c.f.FullName() + " is scattered to an object that has a parent; use At")
		}
		values.Write(int(run[0]), int(run[1]))
	}
	return values.Read()
}
