package scene_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

func Example() {
	type thruster struct {
		Object scene.Row `lsd:"oid,key"`
		Push   geom.Vec3 `lsd:"push" unit:"m/s"`
		Fuel   float64   `lsd:"fuel" default:"10" min:"0"`
	}
	port := scene.Table[thruster]("thrusters")

	folder := fstest.MapFS{
		"scene.yaml": {Data: []byte("members: [{objects: ships.csv}, {thrusters: ships.csv}]")},
		"ships.csv":  {Data: []byte("oid,push,fuel\nship_10,[0, 0, 2],\nship_2,[1, 0, 0],3\n")},
	}
	project, err := scene.Build("scene.yaml", scene.Options{
		FS:    folder,
		Roles: []scene.Role{{Name: "thrust", Ports: []scene.Port{port}}},
		Sets:  []string{"thrust/ship_2.push.y=5"},
	})
	if err != nil {
		log.Fatal(err)
	}
	rows, err := port.Rows(project.Bundle.Member("thrust"))
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range rows {
		fmt.Println(project.Bundle.OID(r.Object), r.Push, r.Fuel)
	}
	// Output:
	// ship_2 {1 5 0} 3
	// ship_10 {0 0 2} 10
}
