package glb

import (
	"testing"

	"github.com/lsd/lsd/internal/testing/skirmish"
)

func TestThreeJSPlaysShapesAndRowsThatComeAndGo(t *testing.T) {
	times := []float64{0, 0.15, 0.2, 0.35, 0.4, 0.8}
	got := inspect(t, whole(t, skirmish.Open(t, nil)), times...)
	cube := map[bool][3]float64{true: {1, 1, 1}}
	for i, time := range times {
		nodes := got.Frames[i]
		expect(t, "the box round the tower's shapes", nodes["tower"].Size, [3]float64{1, 1, 3})
		expect(t, "the unit that walks", nodes["units/#7"].Position, [3]float64{5 * time, 0, 3})
		expect(t, "the unit that leaves", nodes["units/#-3"].Size, cube[time < 0.4])
		expect(t, "the unit that arrives", nodes["units/#4711"].Size, cube[time >= 0.2])
		expect(t, "its position", nodes["units/#4711"].Position, [3]float64{4, 0, -3})
		expect(t, "its colour", nodes["units/#4711"].Color, "0000ff")
	}
}
