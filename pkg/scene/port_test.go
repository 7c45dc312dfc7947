package scene_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

func roleOf[T any]() []scene.Role {
	return []scene.Role{{Name: "test", Ports: []scene.Port{scene.Table[T]("rows")}}}
}

// read gives a table to a port of T, in a scene whose rows are ball and crate.
func read[T any](csv string) ([]T, error) {
	f := withCrate("  - rows: t.csv")
	f["t.csv"] = csv
	p, err := scene.Build(".", scene.Options{FS: f.fs(), Roles: roleOf[T]()})
	if err != nil {
		return nil, err
	}
	return scene.Table[T]("rows").Rows(p.Bundle.Member("test"))
}

func TestFieldTypes(t *testing.T) {
	type mode string
	type row struct {
		TopSpeed float32
		Small    int8
		Wide     uint64
		On       bool `default:"yes"`
		Mode     mode `choices:"Fast slow"`
		Delay    scene.Seconds
		Tint     scene.Color `parts:"r g b a"`
		Size     geom.Vec3   `lsd:",uniform" default:"2" alias:"dims"`
		Aim      geom.Quat
		Target   scene.Opt[scene.Row]
		Count    scene.Opt[int16]
		Ignored  []int `lsd:"-"`
	}
	same(t, []row{
		{
			TopSpeed: 1.5, Small: -128, Wide: math.MaxInt64, Mode: "Fast", Delay: 0.15, Tint: scene.Color{G: 1, A: 0.5},
			Size: vec(3, 3, 3), Aim: geom.Quat{X: 1}, Target: some[scene.Row](1), Count: some[int16](0),
		},
		{On: true, Mode: "slow", Size: vec(2, 2, 2), Aim: geom.Quat{W: 1}, Target: scene.Opt[scene.Row]{Value: scene.NoRow}},
	}, must(read[row]("top_speed,small,wide,on,mode,delay,r,g,b,a,dims,aim,target,count\n"+
		"1.5,-128,9223372036854775807,no,fast,150ms,0,1,0,0.5,3,1 0 0 0,crate,0\n,,,,SLOW,,,,,,,,,\n")))
}

func TestCellLimits(t *testing.T) {
	type row struct {
		Byte  uint8
		Plain int
		Half  float32
		Size  geom.Vec3 `min:"0" max:"2000000"`
		Baud  int       `choices:"9600 1000000" default:"1000000"`
		Gear  float64   `choices:"0 0.50"`
		Name  string    `lsd:",required"`
		Live  int       `lsd:",runtime"`
	}
	const header = "byte,plain,half,size,baud,gear,name,live\n"
	same(t, []row{{255, math.MinInt32, 0, vec(0, 0, 2e6), 1e6, 0.5, "a", 0}}, must(read[row](header+"255,-2147483648,0,0 0 2e6,1000000,0.5,a,\n")))
	_, err := read[row](header + "256,2147483648,1e39,0 3e6 0,300,1,,1\n")
	wantFaults(t, err, "t.csv:2: byte: expected a whole number from 0 to 255, found 256", "t.csv:2: plain: expected a whole number from -2147483648 to 2147483647",
		"t.csv:2: half: expected a number that fits 32 bits", "t.csv:2: size: expected at most 2000000, found 3000000",
		"t.csv:2: baud: expected one of 9600, 1000000, found 300", "t.csv:2: gear: expected one of", "t.csv:2: name: expected a value", "t.csv:2: live arises in play")
	_, err = read[row]("namme\na\n")
	wantFaults(t, err, `t.csv: name is missing | "namme"`)
	same(t, []row{}, must(read[row]("byte\n")))
}

func TestRowOrder(t *testing.T) {
	type plain struct{ N int }
	same(t, []plain{{3}, {1}, {2}}, must(read[plain]("n\n3\n1\n2\n")))

	type ordered struct {
		At float64 `lsd:",order"`
		N  int
	}
	same(t, []ordered{{-1, 3}, {2, 9}, {2, 1}}, must(read[ordered]("at,n\n2,9\n2,1\n-1,3\n")))

	type keyed struct {
		Rank   int       `lsd:",order"`
		Object scene.Row `lsd:"oid,key"`
		Slot   int       `lsd:",key"`
	}
	same(t, []keyed{{-5, 1, 0}, {0, 0, -1}, {0, 0, 2}}, must(read[keyed]("rank,oid,slot\n0,ball,2\n-5,crate,0\n0,ball,-1\n")))
	_, err := read[keyed]("rank,oid,slot\n0,ball,2\n1,crate,2\n2,scene/ball,2\n")
	wantFaults(t, err, `t.csv:4: oid "ball" with slot 2 is repeated; it is first at t.csv:2`)
}

func TestAnyAndSkip(t *testing.T) {
	same(t, []mover{{Object: 0, Drag: 0.5}}, must(read[mover]("oid,body,spin,drag\nnobody,,,7\ncrate,dynamic,1 0 0,\nball,,0 0 0,\n")))

	type unowned struct {
		Owner scene.Row `lsd:",skip"`
		N     int
	}
	same(t, []unowned{{scene.NoRow, 2}}, must(read[unowned]("owner,n\nball,1\n,2\n")))
}

func TestParameterStandsForEmptyCells(t *testing.T) {
	b := withCrate("  - {keys: [{time: 2}, {time: 1, oid: ball}], params: {object: crate}}").build(t, ".").Bundle
	same(t, []scene.Row{0, 1}, must(keys().Objects(b.Member("track"))))
	_, err := withCrate("  - keys: [{time: 2}]").try(".")
	wantFaults(t, err, "scene.yaml:3: oid is missing | params: {object:")
	_, err = read[key]("oid,time,timestamp\nball,1,2\n")
	wantFaults(t, err, "t.csv: both time and timestamp")
}

func TestASharedTableIsAboutItsOwnObjects(t *testing.T) {
	f := withCrate("  - {id: more, objects: t.csv}\n  - movers: t.csv")
	f["t.csv"] = "oid,spin\n,0 0 1\ncrate,0 0 2\n"
	p := f.build(t, ".")
	m := p.Bundle.Member("move")
	same(t, []mover{{Object: 2, Spin: vec(0, 0, 2), Drag: 0.5}, {Object: 3, Spin: vec(0, 0, 1), Drag: 0.5}}, must(movers().Rows(m)))
	same(t, "t.csv:3: too fast", m.Errorf("movers", 0, "too %s", "fast").Error())
	same(t, "t.csv:2: x", p.Bundle.Member("more").Errorf("objects", 1, "x").Error())
	same(t, "member move: keys row 8: x", m.Errorf("keys", 7, "x").Error())
	same(t, nil, must(keys().Rows(m)))
	wantFaults(t, warnings(p.Warnings), "t.csv:2: this row has no oid")
}

func TestRefusing(t *testing.T) {
	f := withCrate("  - movers: [{speed: 1, mass: 2}]")
	port := movers().Refusing(map[string]string{"Speed": "give a velocity"}).Refusing(map[string]string{"mass": "it has none"})
	_, err := scene.Build(".", scene.Options{FS: f.fs(), Roles: []scene.Role{{Name: "move", Ports: []scene.Port{port}}}})
	wantFaults(t, err, "scene.yaml:3: the column speed is refused: give a velocity", "scene.yaml:3: the column mass is refused: it has none")
}

func TestColumnsDescribeTheTags(t *testing.T) {
	type row struct {
		Gone  string    `lsd:",skip"`
		Speed float64   `lsd:",readonly,hidden" alias:"v" default:"1" label:"Top speed" unit:"m/s" min:"0" max:"9" widget:"slider" source:"gear" group:"Engine/Fuel" json:"s"`
		Who   scene.Row `lsd:"oid"`
	}
	info := scene.Info{Label: "Top speed", Unit: "m/s", Min: new(0.0), Max: new(9.0), Widget: "slider", Source: "gear", Group: "Engine/Fuel", ReadOnly: true, Hidden: true}
	want := []scene.ColumnInfo{
		{Name: "speed", Type: scene.TypeNumber, Aliases: []string{"v"}, Default: "1", Info: info},
		{Name: "oid", Type: scene.TypeObject, Aliases: []string{}, Required: true},
	}
	same(t, want, scene.Table[row]("rows").Columns())
	same(t, []scene.NamedInfo{{Name: "speed", Info: info}}, must(scene.StructInfo[row]()))
	same(t, nil, must(scene.StructInfo[float64]()))
	same(t, []scene.PortKind{"table", "path", "trip"}, []scene.PortKind{movers().Kind(), model().Kind(), scene.Trips("a").Kind()})
}

func TestParamsDecode(t *testing.T) {
	type payload struct {
		Object scene.Row `alias:"oid"`
		Force  float64   `default:"2" min:"0"`
	}
	b, params := withCrate("").build(t, ".").Bundle, scene.Params[payload]()
	same(t, payload{1, 2}, must(params.Decode(b, "here", []byte(`{"oid": "crate"}`))))
	for text, want := range map[string][]string{
		``:                  {"here: object is missing"},
		`[1]`:               {"here: expected a JSON object"},
		`{"objct": "ball"}`: {`here: unknown key "objct" | "object"`},
		`{"oid": "bal", "force": -1, "extra": 0}`: {`here: object: no object is named "bal"`, "here: force: expected at least 0", `here: unknown key "extra"`},
	} {
		_, err := params.Decode(b, "here", []byte(text))
		wantFaults(t, err, want...)
	}
	same(t, struct{}{}, must(scene.Params[struct{}]().Decode(b, "here", nil)))
}

func TestMissingParameterIsPlacedAtItsMember(t *testing.T) {
	roles := roleOf[mover]()
	roles[0].Params = scene.Params[struct{ Leader scene.Row }]()
	_, err := scene.Build(".", scene.Options{FS: withCrate("  - rows: []").fs(), Roles: roles})
	wantFaults(t, err, "scene.yaml:3: leader is missing")
}

func TestStoredTablesOutliveTheirSystem(t *testing.T) {
	m := withCrate("  - movers: [{oid: crate, spin: [0, 0, 1]}]").build(t, ".").Bundle.Member("move")
	type grown struct {
		Drag float64
		Lift float64 `default:"3"`
		Tow  scene.Opt[scene.Row]
	}
	same(t, []grown{{0.5, 3, scene.Opt[scene.Row]{Value: scene.NoRow}}}, must(scene.Table[grown]("movers").Rows(m)))
	_, err := scene.Table[struct{ Drag string }]("movers").Rows(m)
	wantFaults(t, err, "the stored column movers.drag is a number, and the system reads a text")
	_, err = scene.Table[struct{ Tow scene.Row }]("movers").Rows(m)
	wantFaults(t, err, "the stored table movers has no column tow")
	m.Table("movers").Column("oid").Ints[0] = -1
	_, err = movers().Objects(m)
	wantFaults(t, err, "the stored column movers.oid names no object in row 1")
}

func TestMistakesInRoles(t *testing.T) {
	type embedsOpt struct{ scene.Opt[int] }
	type filter struct {
		A int `lsd:",any"`
	}
	one := func(name string, ports ...scene.Port) []scene.Role { return []scene.Role{{Name: name, Ports: ports}} }
	for want, roles := range map[string][]scene.Role{
		"int is not a struct":                roleOf[int](),
		"cannot be a []int":                  roleOf[struct{ A []int }](),
		"cannot be a scene_test.embedsOpt":   roleOf[struct{ A embedsOpt }](),
		"no column to store":                 roleOf[struct{}](),
		`"a b" is not made of`:               one("a b"),
		"already a role named scene":         one("scene", movers()),
		"already a role named a":             append(one("a"), one("a")...),
		"objects of a is already a port of":  one("a", scene.ObjectsPort()),
		"movers of b is already a port of a": append(one("a", movers()), one("b", movers())...),
		`cannot be named "window"`:           one("a", scene.Path("window", nil)),
		"role a: a port was not made by":     one("a", nil),
		"role b: a port was not made by":     one("b", scene.TripPort{}),
		"parameters were not made by":        {{Name: "a", Params: scene.Parameters[keyParams]{}}},
		"so they are for tables":             {{Name: "a", Params: scene.Params[filter]()}},
		"role a: to play trajectories":       {{Name: "a", Trajectories: true}},
		"role b: to play trajectories":       {{Name: "b", Ports: []scene.Port{keys()}, Trajectories: true}},
		"the parameter object is a text":     {{Name: "a", Ports: []scene.Port{keys()}, Params: scene.Params[struct{ Object string }]()}},
	} {
		_, err := scene.Build(".", scene.Options{FS: withCrate("").fs(), Roles: roles})
		if err == nil || !strings.Contains(err.Error(), want) || fault.From(err, "").Code != fault.Usage {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}

func TestTrips(t *testing.T) {
	f := withCrate("  - {route: r.txt, params: {object: crate}}")
	f["r.txt"] = "10 0 0 0 0 0 0 1\n12 4 0 0 0 0 1 0\n12 9 0 0 0 0 1 0\n"
	trip := must(scene.Trips("route").Trip(f.build(t, ".").Bundle.Member("track")))
	for time, want := range map[scene.Seconds][2]float64{-1: {0, 0}, 0: {0, 0}, 0.5: {1, math.Pi / 4}, 2: {9, math.Pi}, 7: {9, math.Pi}} {
		pose, ok := trip.At(1, time)
		if angle := 2 * math.Atan2(pose.Rotation.Z, pose.Rotation.W); !ok || pose.Position.X != want[0] || math.Abs(angle-want[1]) > 1e-12 {
			t.Errorf("at %v s: got %v, want x and angle %v", time, pose, want)
		}
	}
	if _, ok := trip.At(0, 1); ok || len(trip.Of(1)) != 3 {
		t.Errorf("the trip is not about the crate alone: %v", trip)
	}
}
