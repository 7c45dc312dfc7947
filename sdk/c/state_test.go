//go:build unix

package c_test

import (
	"encoding/csv"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/cprogram"
)

// columns returns some columns of a CSV table, as a line for each row, sorted.
func columns(t *testing.T, table, names string) []string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	must(t, err)
	var lines []string
	for _, record := range records[1:] {
		var cells []string
		for name := range strings.FieldsSeq(names) {
			at := slices.Index(records[0], name)
			if at < 0 {
				t.Fatalf("no column %s among %v", name, records[0])
			}
			cells = append(cells, strings.TrimSuffix(record[at], ".0"))
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	slices.Sort(lines)
	return lines
}

func TestState(t *testing.T) {
	t.Parallel()
	program := compile(t, "state")
	const blue = `a "blue" \ bäll`

	t.Run("a trace has the program's values", func(t *testing.T) {
		f := newFolder(t, program)
		f.run(0, "state", "own.lsdt")
		for _, c := range []struct {
			flags, columns string
			want           []string
		}{
			{"--table world", "flag i8 i16 i32 i64", []string{"true -125 -32765 -2147483645 -9223372036854775805"}},
			{"--table world", "u8 u16 u32 u64", []string{"252 65532 4294967292 18446744073709551612"}},
			{"--table world", "time_us f32 f64 matrix_0 matrix_5", []string{"60000 0.75 1.5 30 35"}},
			{"--table world", "places_0 places_1 places_2 places_3", []string{"196608 0 196608 32768"}},
			{"--fields spin,square", "oid x y z spin square", []string{blue + " 3 1 0.5 103 -9", "post 0 0 0  ", "red 3 0 0.5 3 9"}},
			{"--table sim.rows", "id position_x position_y", []string{"100 3 0", "98 3 1", "99 3 0.5"}},
			{"--table sim.pool", "id", []string{"0", "3"}},
			{"--table sim.moving", "id", []string{"97"}},
		} {
			table := f.export("own.lsdt", strings.Fields("--from 3 --to 3 "+c.flags)...)
			if got := columns(t, table, c.columns); !slices.Equal(got, c.want) {
				t.Errorf("%s: %s are %q, want %q", c.flags, c.columns, got, c.want)
			}
		}
		large := columns(t, f.export("own.lsdt", "--table", "sim.large", "--from", "3", "--to", "3"), "row large")
		if len(large) != 20000 || !slices.Contains(large, "0 3") || !slices.Contains(large, "19999 20002") {
			t.Errorf("large has %d rows, from %q", len(large), large[0])
		}
		events := columns(t, f.export("own.lsdt", "--table", "events"), "tick event a b")
		if want := []string{"2 hit red ", "3 hit " + blue + " red"}; !slices.Equal(events, want) {
			t.Errorf("the events are %q, want %q", events, want)
		}
		looks := columns(t, f.export("own.lsdt", "--table", "objects"), "oid mesh")
		if !slices.Contains(looks, "red sphere") || !slices.Contains(looks, blue+" sphere") {
			t.Errorf("the objects are %q", looks)
		}
		described := f.run(0, "lsd", "describe", "own.lsdt")
		described.says("m/s²")
		described.says("shapes: 2 rows")
	})

	t.Run("parameters arrive in all three modes", func(t *testing.T) {
		f := newFolder(t, program)
		f.run(0, "state").says("gain 0.5, seed 7, quick 0, map plain, wind 1 2.5, time 0.1\n")
		given := []string{"gain=1e-3", "seed=9007199254740993", "quick=true", "map=a=b c", "wind=[3, -4.5]"}
		const want = "gain 0.001, seed 9007199254740993, quick 1, map a=b c, wind 3 -4.5, time 0.1\n"
		f.run(0, "state", append([]string{""}, given...)...).says(want)
		f.run(0, "state", append([]string{"own.lsdt"}, given...)...).says(want)
		f.scene("rate: 50", "state")
		f.run(0, "lsd", "replay", "own.lsdt", "--scene", ".").says(want)
		f.run(0, "lsd", "run", "--set", "sim.seed=1e6", "--set", "sim.wind=[0, 1e-9]", "--set", "sim.quick=false").
			says("gain 0.5, seed 1000000, quick 0, map plain, wind 0 1e-09, time 0.1\n")
	})

	t.Run("a parameter of the wrong type is an error", func(t *testing.T) {
		f := newFolder(t, program)
		for _, param := range []string{
			"gain=fast", "gain=1x", "gain=", "gain=1e999", "gain=1.2.3", "seed=1.5", "seed=9223372036854775808", "seed=",
			"quick=1", "wind=[1]", "wind=[1,2,3]", "wind=[1,2]x", "wind=1",
		} {
			name, _, _ := strings.Cut(param, "=")
			f.run(2, "state", "", param).says(`the parameter "` + name + `": expected`)
		}
		f.run(2, "state", "", "gain").says("expected NAME=VALUE")
	})

	t.Run("a locale with a decimal comma changes nothing", func(t *testing.T) {
		f := newFolder(t, program)
		if exec.CommandContext(t.Context(), "localedef", "-i", "de_DE", "-f", "ISO-8859-1", f.path("comma")).Run() != nil {
			cprogram.Lacks(t, "localedef, and the locales' sources")
		}
		f.run(0, "state", "point.lsdt", "gain=0.25")
		f.env = append(f.env, "LOCPATH="+f.dir, "LC_ALL=comma", "LSAN_OPTIONS=detect_leaks=0") // glibc leaks what LOCPATH names
		f.run(0, "state", "comma.lsdt", "gain=0.25").says("gain 0,25,")
		f.run(0, "lsd", "diff", "point.lsdt", "comma.lsdt")
	})
}

func TestInputsAreTheSameLiveAndReplayed(t *testing.T) {
	t.Parallel()
	f := newFolder(t, compile(t, "inputs"))
	f.scene("", "inputs", "replayed.log")
	f.run(0, "inputs", "plain.log")
	f.run(0, "inputs", "live.log", "own.lsdt")
	f.run(0, "lsd", "gate", "own.lsdt")
	const want = `push 0.25, aim 0 2, late 0 0, jump 1 pressed, <early>
push 1, aim 0 2, late 1 1, jump 1, <hello> <b> <> <a> <a>
push 0, aim 3 20, late 2 2, jump 0 released,
push 0, aim 3 20, late 3 3, jump 0, <late>
push -1, aim 3 20, late 4 4, jump 1 pressed,
`
	for _, log := range []string{"plain.log", "live.log", "replayed.log"} {
		if got := f.read(log); got != want {
			t.Errorf("%s is\n%swant\n%s", log, got, want)
		}
	}

	// Each value of aim has a limit on one side only. Random inputs must stay near it.
	f.run(0, "lsd", "run", "--random-inputs", "1", "-o", "random.lsdt")
	if log := f.read("replayed.log"); log == want || strings.Contains(log, "e+") {
		t.Errorf("random inputs gave\n%s", log)
	}
}

func TestGoingBack(t *testing.T) {
	t.Parallel()
	program := compile(t, "restore")
	for _, way := range []string{"fields", "savestate"} {
		t.Run(way, func(t *testing.T) {
			f := newFolder(t, program)
			f.scene("ticks: 14", "restore", way)
			f.run(0, "lsd", "selftest").says("✓  restore")
			f.run(1, "lsd", "selftest", "--set", "sim.hide=true").says("✗  restore")
		})
	}
	t.Run("load may refuse", func(t *testing.T) {
		f := newFolder(t, program)
		f.scene("ticks: 3", "restore", "refuse")
		f.run(1, "lsd", "selftest").says("load function refused a savestate")
	})
}

// A program that has only the declarations links to the library, as one in Rust or C# does.
func TestSharedLibrary(t *testing.T) {
	t.Parallel()
	library := cprogram.Compile(t, cprogram.Compiler(), "liblsd.so",
		"-std=c99", "-shared", "-fPIC", "-fvisibility=hidden", "-DLSD_IMPLEMENTATION", "-DLSD_SHARED", "-x", "c", "lsd.h")
	// LSD_IMPLEMENTED keeps the program's own copy of the implementation out.
	f := newFolder(t, cprogram.Compile(t, cprogram.Compiler(), "state", "-std=c99", "-DLSD_IMPLEMENTED", "testdata/state.c", library))
	f.run(0, "state", "own.lsdt")
	f.scene("rate: 50", "state")
	f.run(0, "lsd", "replay", "own.lsdt", "--scene", ".")
}
