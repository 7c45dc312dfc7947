package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/skirmish"
)

func enterFolderWithSkirmish(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.lsdt", skirmish.Trace(t, nil), 0o666))
}

func TestAProgramsStateIsPrinted(t *testing.T) {
	enterFolderWithSkirmish(t)
	must(t, os.WriteFile("b.lsdt", skirmish.Trace(t, func(s *skirmish.State) { s.Grid[2][1], s.Grid[2][5] = 1, 9 }), 0o666))
	for _, test := range []struct {
		status     int
		line, want string
	}{
		{statusFailed, "diff a.lsdt b.lsdt", "sim grid[2][5] A 0 off by 9; 2 of 8 differ B 9"},
		{0, "describe a.lsdt --at 2", "= 0.5, in steps of 0.25, by sim/economy"},
		{0, "describe a.lsdt", "= [0, 1, 2, 3, … 36 more] m"},
		{0, "describe a.lsdt --object tower", "armor sim/combat 2.5"},
		{0, "describe a.lsdt --object tower", "box + sphere, row 1"},
		{0, "describe a.lsdt --object tower --json", `"row":1,"shapes":["box","sphere"]`},
		{0, "describe a.lsdt --object units/#4711 --at 2 --json", `"claimed_by":"sim/combat","fields":{"heat":0,"hp":99.5,"id":4711,"position":[4,3]}`},
		{0, "describe a.lsdt --object #-3", "position sim/combat [-2, -3] m"},
		{statusError, "describe a.lsdt --object units/#4711", `no row "#4711" at tick 0`},
		{0, "render a.lsdt -o a.npy --aov segmentation --size 8x8 --json", `"authored":false,"ticks":[0]`},
		{0, "render a.lsdt -o a.npy --aov segmentation --size 8x8 --json", `"objects":["rock","tower","units/*"]`},
		{0, "export a.lsdt -o a.glb --object units/*", "9 frames of 3 objects"},
		{statusError, "export a.lsdt -o a.glb --object #1", "no object matches"},
		{statusError, "view a.lsdt -o a.html --object #1", "no object matches"},
		{statusError, "export a.lsdt -o a.csv --table units --object #1", "no row matches"},
		{statusError, "export a.lsdt -o a.csv --fields hp", "--table sim.units"},
		{statusError, "export a.lsdt -o a.csv --table units --fields gold", "--table world"},
	} {
		status, printed := lsd(t, strings.Fields(test.line)...)
		if status != test.status || !strings.Contains(strings.Join(strings.Fields(printed), " "), test.want) {
			t.Errorf("%s exits %d with\n%s\nexpected %d with %s", test.line, status, printed, test.status, test.want)
		}
	}
}

func TestAProgramsStateIsExported(t *testing.T) {
	enterFolderWithSkirmish(t)
	for flags, want := range map[string][]string{
		"--table units": {
			"tick,time_us,member,oid,heat,id,hp,position_x,position_y\n",
			`4,400000,units,"#7",0.5,7,10.0,2.0,-3.0` + "\n" + `4,400000,units,"#4711",0.0,4711,99.5,4.0,3.0` + "\n",
		},
		"--table entities --fields hp --object #47*": {"oid,id,hp\n" + `4,400000,units,"#4711",4711,99.5` + "\n"},
		"--table gold":                        {"tick,time_us,gold\n4,400000,1.0\n"},
		"--table sim.heights":                 {"tick,time_us,row,heights\n4,400000,0,0.5\n", "\n4,400000,39,39.5\n"},
		"--table world":                       {"time_us,gold,grid_0_0,grid_0_1,", ",grid_2_7,heights_0,", ",38.5,39.5\n"},
		"--table world --fields heights,gold": {",heights_39,gold\n4,400000,0.5,1.5,", ",39.5,1.0\n"},
		"--fields armor,heights":              {",alive,armor,heights_0,", ",true,1.5,0.5,", ",true,2.5,0.5,"},
	} {
		expectStatus(t, 0, "wrote", strings.Fields("export a.lsdt -o a.csv --from 4 --to 4 "+flags)...)
		text, err := os.ReadFile("a.csv")
		must(t, err)
		for _, part := range want {
			if !strings.Contains(string(text), part) {
				t.Errorf("%s gives\n%s\nwhich lacks\n%s", flags, text, part)
			}
		}
	}
}

func TestAProgramWithNoObjectsIsShown(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.lsdt", skirmish.TraceWithoutObjects(t, nil), 0o666))
	must(t, os.WriteFile("empty.lsdt", skirmish.TraceWithoutObjects(t, func(s *skirmish.State) { s.Units = nil }), 0o666))
	expectStatus(t, statusFailed, "units/#-3 id", "diff", "a.lsdt", "empty.lsdt")
	for line, want := range map[string]string{
		"describe a.lsdt":                       "0 objects",
		"export a.lsdt -o a.csv --fields gold":  "9 rows of world",
		"export a.lsdt -o a.csv --table poses":  "0 rows of poses",
		"export a.lsdt -o a.glb":                "of 3 objects",
		"export empty.lsdt -o a.glb":            "of 0 objects",
		"render a.lsdt -o a.gif --size 8x8":     "9 ticks",
		"render empty.lsdt -o a.png --size 8x8": "tick 0",
		"view a.lsdt empty.lsdt":                "3 objects",
		"view empty.lsdt":                       "0 objects",
	} {
		expectStatus(t, statusOK, want, strings.Fields(line)...)
	}
}

// Keys out of order, repeated keys and arrays that change their length cannot come from a program, only from a forger.
func TestAForgedProgramsStateCausesNoPanic(t *testing.T) {
	for name, edit := range map[string]func(*skirmish.State){
		"keys": func(s *skirmish.State) {
			s.Units = append(s.Units, s.Units[0], s.Units[0], skirmish.Unit{ID: -1 << 31})
		},
		"grows":   func(s *skirmish.State) { s.Heights, s.Grid, s.Units = s.Heights[:s.Tick], s.Grid[:s.Tick%3], nil },
		"shrinks": func(s *skirmish.State) { s.Heights = s.Heights[s.Tick:] },
	} {
		t.Chdir(t.TempDir())
		must(t, os.WriteFile("original.lsdt", skirmish.Trace(t, nil), 0o666))
		must(t, os.WriteFile("forged.lsdt", skirmish.Trace(t, edit), 0o666))
		for _, args := range traceVerbs(".") {
			if _, printed := lsd(t, args...); strings.Contains(printed, "runtime error: ") {
				t.Errorf("%s: %q printed %s", name, args, printed)
			}
		}
	}
}
