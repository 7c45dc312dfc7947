package game

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// cellSize is the side of one character of a map, in metres.
const cellSize = 4

// plantWoods reads a map at build, and adds a tree to the scene for each #. The
// middle of the map is the origin, and its top is +y.
func plantWoods(source *scene.Source) error {
	text, err := fs.ReadFile(source.FS, source.Name)
	if err != nil {
		return err
	}
	lines := strings.Fields(string(text))
	for y, line := range lines {
		if len(line) != len(lines[0]) || strings.Trim(line, ".#") != "" {
			return fmt.Errorf("row %d: expected %d of . and #, found %q", y+1, len(lines[0]), line)
		}
		for x, cell := range line {
			if cell == '#' {
				tree := scene.DefaultObject(fmt.Sprintf("tree_%d_%d", x, y))
				tree.Position = geom.Vec3{X: float64(2*x + 1 - len(line)), Y: float64(len(lines) - 1 - 2*y)}.Scale(cellSize / 2)
				tree.Mesh, tree.Scale, tree.Color = "cylinder", geom.Vec3{X: 2, Y: 2, Z: 5}, scene.Color{G: 0.4, A: 1}
				source.Add(tree)
			}
		}
	}
	return nil
}
