package replay

import "slices"

// swapSides makes the expected side of a comparison the actual one, and the other way round.
func (c *Comparison) swapSides() {
	c.Ticks[0], c.Ticks[1] = c.Ticks[1], c.Ticks[0]
	c.FieldsAdded, c.FieldsRemoved = c.FieldsRemoved, c.FieldsAdded
	c.Changes = c.swapped()
	if d := c.Divergence; d != nil {
		d.Changes = d.swapped()
		d.Differences = swapEach(d.Differences, func(v *Difference) { v.Expected, v.Actual = v.Actual, v.Expected })
	}
}

func (c Changes) swapped() Changes {
	c.Scene = swapEach(c.Scene, func(v *SceneChange) { v.Expected, v.Actual = v.Actual, v.Expected })
	c.Input = swapEach(c.Input, func(v *InputChange) { v.Expected, v.Actual = v.Actual, v.Expected })
	c.Version = swapEach(c.Version, func(v *VersionChange) { v.Expected, v.Actual = v.Actual, v.Expected })
	return c
}

// swapEach changes a copy, since a comparison and its divergence may share a list.
func swapEach[T any](list []T, swap func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		swap(&list[i])
	}
	return list
}
