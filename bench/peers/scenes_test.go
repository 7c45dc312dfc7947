package peers

import (
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// benchScene is a standard scene: bodies of unit size above a ground whose top is at
// y = 0. Every engine is given the same one.
type benchScene struct {
	name    string
	Mesh    string       `json:"mesh"`
	Ground  float64      `json:"ground"` // its width
	Centers [][3]float64 `json:"centers"`
}

// groundWidth is large enough that no sphere rolls off in the ticks that are timed.
const groundWidth = 400

func benchScenes() []benchScene {
	return []benchScene{cube("pile", "box", 0), cube("spheres", "sphere", 0.05), pyramid()}
}

// cube is 16 layers of 16 × 16, every other one shifted along both horizontal axes.
func cube(name, mesh string, shift float64) benchScene {
	const side, pitch = 16, 1.1
	l := benchScene{name: name, Mesh: mesh, Ground: groundWidth}
	for i := range side * side * side {
		x, z, layer := float64(i%side-side/2), float64(i/side%side-side/2), i/(side*side)
		off := shift * float64(layer%2)
		l.Centers = append(l.Centers, [3]float64{x*pitch + off, 0.6 + float64(layer)*pitch, z*pitch + off})
	}
	return l
}

func pyramid() benchScene {
	const base = 20
	l := benchScene{name: "pyramid", Mesh: "box", Ground: groundWidth}
	for layer := range base {
		for i := range base - layer {
			l.Centers = append(l.Centers, [3]float64{float64(i) + float64(layer-base)/2, 0.5 + float64(layer), 0})
		}
	}
	return l
}

const manifest = `up_axis: y
members:
  - {id: scene, objects: objects.csv}
  - {id: physics, bodies: objects.csv, params: {sleep: false}}
`

// bundle builds the scene for lsd, with the ground as its first object.
func (l benchScene) bundle() (*scene.Bundle, error) {
	var table strings.Builder
	fmt.Fprintf(&table, "oid,mesh,body,x,y,z,scale\ng,box,static,0,-0.5,0,\"[%v, 1, %[1]v]\"\n", l.Ground)
	for i, c := range l.Centers {
		fmt.Fprintf(&table, "b%d,%s,dynamic,%v,%v,%v,1\n", i, l.Mesh, c[0], c[1], c[2])
	}
	files := fstest.MapFS{scene.ManifestName: {Data: []byte(manifest)}, "objects.csv": {Data: []byte(table.String())}}
	project, err := scene.Build(scene.ManifestName, scene.Options{Roles: systems.Builtin().Roles(), FS: files})
	if err != nil {
		return nil, err
	}
	return project.Bundle, nil
}
