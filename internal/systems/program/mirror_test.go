package program_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testprogram"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// mirror is a program whose declarations and tick are its arguments, the second in hex. It exits
// with status 9 if a restore does not give it that tick back.
func mirror() {
	c, tick := testprogram.Connect(), must(hex.DecodeString(os.Args[2]))
	c.Restore = func(_ int64, restored []byte) {
		if string(restored) != string(tick) {
			c.Exit(9)
		}
	}
	c.Declare(json.RawMessage(os.Args[1]), 0)
	for c.Send('T', tick); c.Next(); {
		c.Send('T', tick)
	}
}

func mirrorOf(declarations string, tick ...any) string {
	return fmt.Sprintf(`{id: sim, program: [mirror, %q, "%x"]}`, declarations, testprogram.Pack(tick...))
}

func TestTheScenesFieldsAreConvertedAndGivenBackExactly(t *testing.T) {
	const declarations = `{"restore": "fields", "objects": [{"oid": "c"}, {"oid": "b"}, {"oid": "a"}], "fields": [
		{"name": "position", "type": "int32", "shape": [2], "step": 0.1, "count": 1},
		{"name": "position", "type": "float32", "shape": [3], "first": 1, "count": 1},
		{"name": "position", "type": "int64", "shape": [3], "step": 0.3, "first": 2, "count": 1},
		{"name": "rotation", "type": "float64", "shape": [4], "count": 1},
		{"name": "scale", "type": "uint16", "shape": [3], "count": 1},
		{"name": "color", "type": "uint8", "shape": [4], "step": 0.00392156862745098, "count": 1},
		{"name": "enabled", "type": "bool", "first": 1, "count": 2},
		{"name": "mass", "type": "int8", "first": 2, "count": 1},
		{"name": "mass", "type": "int8", "count": 1},
		{"name": "none", "type": "float64", "shape": [0]}]}`
	w := load(t, mirrorOf(declarations,
		[]int32{math.MinInt32, 7}, []float32{0.1, float32(math.Copysign(0, -1)), 3}, []int64{1<<50 - 1, -(1<<50 - 3), 1},
		[]float64{0, 0, -3, -4}, []uint16{1, 2, 65535}, []uint8{255, 0, 77, 254}, []bool{false, true}, int8(-1), int8(5)))
	step := 0.1
	equal(t, "fixed-point", w.Position("c"), geom.Vec3{X: math.MinInt32 * step, Y: 7 * step})
	equal(t, "float32", w.Position("b"), geom.Vec3{X: float64(float32(0.1)), Z: 3})
	equal(t, "rotation", w.Rotation("c"), geom.Quat{Z: -3, W: -4})
	equal(t, "alive", []bool{w.Alive("a"), w.Alive("b")}, []bool{true, false})
	equal(t, "mass", testscene.Field[int8](w, "sim", "mass"), []int8{-1, 0, 5})
	check(w.Restore(w.To(1).Capture()))
	w.To(2)
}

func TestALargeFieldOfTheWorldIsATable(t *testing.T) {
	for shape, want := range map[string]string{
		"16": "world 1 of 16", "4, 4": "world 1 of 16", "17": "table 17 of 1", "6, 3": "table 6 of 3",
		"2, 8, 8": "table 2 of 64", "2, 65": "table 130 of 1",
	} {
		var dimensions []int
		check(json.Unmarshal([]byte("["+shape+"]"), &dimensions))
		values := []byte{0}
		for _, n := range dimensions {
			values = make([]byte, n*len(values))
		}
		values[len(values)-1] = 1
		frame := load(t, mirrorOf(`{"fields": [{"name": "a", "type": "uint8", "shape": [`+shape+`]}]}`, values)).To(1).Frame()
		i, _ := frame.Schema.Index("sim", "a")
		f := &frame.Schema.Fields[i]
		equal(t, shape, fmt.Sprintf("%s %d of %d", f.Extent, frame.Columns[i].Len(), len(f.Layout)), want)
		equal(t, "its bytes", frame.Columns[i].Bytes(), values)
		equal(t, "framed", f.Framed(), true)
	}
}

func TestAMeshFileIsEmbeddedFromTheProgramsFolder(t *testing.T) {
	folder := folderWith(t, mirrorOf(`{"objects": [{"oid": "a", "shapes": [{"mesh": "part.obj"}]}]}`))
	check(os.WriteFile(filepath.Join(folder, "part.obj"), []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o600))
	b := testscene.Open(t, quietRegistry(t), folder).Load(t, 1).Bundle()
	_, embedded := b.File(b.Member("sim").Table("shapes").Column("mesh").Text(0))
	equal(t, "embedded", embedded, true)
}

func TestANaNInATableIsNamedByItsKeyAndColumn(t *testing.T) {
	const table = `{"tables": [{"name": "units", "key": "id", "columns": [
		{"name": "id", "type": "uint64"}, {"name": "speed", "type": "float32", "shape": [2]}]}]}`
	err := tryLoad(t, mirrorOf(table, uint32(1), uint64(math.MaxUint64), []float32{0, float32(math.Inf(1))}))
	wantError(t, err, `tick 0: system sim made speed infinite for "units/#18446744073709551615"`)
	const position = `{"objects": [{"oid": "a"}], "fields": [{"name": "position", "type": "float64", "shape": [2], "count": 1}]}`
	err = tryLoad(t, mirrorOf(position, []float64{0, math.NaN()}))
	wantError(t, err, `tick 0: system sim made position NaN for "sim/a"`)
}

func TestABadFirstTickIsRefused(t *testing.T) {
	field := func(keys string) string { return `{"objects": [{"oid": "a"}], "fields": [{` + keys + `}]}` }
	const flags = `{"tables": [{"name": "t", "key": "id", "columns": [{"name": "id", "type": "uint8"}, {"name": "on", "type": "bool"}]}]}`
	for member, want := range map[string]string{
		mirrorOf(field(`"name": "f", "type": "bool"`), uint8(2)):                                               "other than 0 and 1 in the bool field f",
		mirrorOf(field(`"name": "f", "type": "int32"`), uint8(2)):                                              "a tick of 1 bytes, and its fields take 4",
		mirrorOf(field(`"name": "position", "type": "int64", "shape": [2], "count": 1`), []int64{0, -1 << 50}): "cannot hold exactly",
		mirrorOf(flags, uint32(2), []uint8{1, 1, 2, 2}):                                                        "in the bool column on of t",
		mirrorOf(flags, uint32(2), []uint8{200, 1, 200, 0}):                                                    "two rows of t with the id 200",
		mirrorOf(flags, uint32(1<<26), []uint8{1, 1}):                                                          "does not fit",
		mirrorOf(`{"objects": [{"oid": "a", "mesh": "sphear"}]}`):                                              `found "sphear"`,
	} {
		err := tryLoad(t, member)
		wantError(t, err, want)
	}
}

func TestParametersAreSpelledAsTheProtocolSays(t *testing.T) {
	for given, want := range map[string]string{
		"5": "5", "5.0": "5", ".5": "0.5", "1e-9": "1e-9", "0x10": "16", "True": "true", "a b": "a b", `"007"`: "007", `""`: "",
		"18446744073709551615": "18446744073709551615", "[1, [2.5, a]]": `[1,[2.5,"a"]]`, "2020-01-02": "2020-01-02",
	} {
		for _, set := range []bool{false, true} {
			folder, args := folderWith(t, balls("sim", "note: "+given)), []string{"run", "--ticks", "1"}
			if set {
				folder, args = folderWith(t, balls("sim", "note: other")), append(args, "--set", "sim.note="+given)
			}
			stdout, _, _ := runLSD(t, append(args, folder)...)
			first, _, _ := strings.Cut(stdout, "\n")
			equal(t, given, first, "note "+want+", dt 0.1")
		}
	}
}

func TestASceneWithNoObjectsIsBuiltAndExported(t *testing.T) {
	folder := folderWith(t, mirrorOf(`{"fields": [{"name": "a", "type": "uint8"}]}`, uint8(1)))
	t.Chdir(folder)
	for _, command := range []string{"build -o built", "run built --ticks 2 -o run.lsdt", "replay run.lsdt --scene .", "export run.lsdt -o out/"} {
		if _, stderr, status := runLSD(t, strings.Fields(command)...); status != 0 {
			t.Fatalf("%s: %s", command, stderr)
		}
	}
	_, err := scene.Build("out", scene.Options{Roles: quietRegistry(t).Roles()})
	wantError(t, err, "the command is a placeholder")
}
