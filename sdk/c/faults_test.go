//go:build unix

package c_test

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestFaults(t *testing.T) {
	t.Parallel()
	program := compile(t, "faults")
	for name, test := range map[string]func(*testing.T, *folder){
		"misuse": testMisuse, "endings": testEndings, "finding lsd": testFindingLSD, "a broken lsd": testBrokenLSD,
		"a long check": testLongCheck, "ctrl-c": testCtrlC, "a killed recorder": testKilledRecorder,
		"a crash": testCrash,
	} {
		t.Run(name, func(t *testing.T) { test(t, newFolder(t, program)) })
	}
}

func testMisuse(_ *testing.T, f *folder) {
	for way, message := range map[string]string{
		"null_name":       "lsd_event: the name is NULL",
		"null_data":       `lsd_field: the data of "y" is NULL`,
		"swapped":         "expected a type such as LSD_F64, found 12",
		"negative_length": "expected at most 67108864 scalars",
		"wrong_owner":     `expected LSD_WORLD, a group or an object, found the table "rows"`,
		"no_such_id":      "found the id 99, which nothing has",
		"no_such_object":  "expected an index below 1, found 1",
		"short_stride":    "at least 8, found 2",
		"dimensions":      "has a length of 1, and these dimensions make 4",
		"fixed_float":     "expected an integer type, found float64",
		"fixed_zero":      "expected a step above 0",
		"unit_twice":      `lsd_unit: it was already called for "x"`,
		"past_row":        `8 bytes at offset 4 do not fit in a row of "rows"`,
		"no_key":          `the table "other" lacks its key "id"`,
		"restorable_pool": "use lsd_savestate",
		"limits":          "low is 1, which is above high, -1",
		"nan_scale":       "lsd_draw: expected finite numbers",
		"step_first":      "call lsd_start before the first step",
		"rate_and_step":   "both rate and step are set",
		"late_field":      "lsd_field: the run has started",
		"late_param":      "lsd_param: the run has started",
		"start_twice":     "the run has already started",
		"wrong_kind":      `lsd_pressed: expected a button, found the plain axis "push"`,
		"nan_offer":       `"push": expected a finite number`,
		"long_packet":     "expected at most 1048572 bytes",
		"emit_field":      `found the field "x"`,
		"fail_unnamed":    "lsd_fail: the check's name is empty",
		"abort":           "the solver is at 100%s",
	} {
		p := f.run(2, "faults", way)
		p.says(message)
		p.says("error 1")
	}
	// With lsd there, it reports the error as its own. Some of these show only then.
	for way, message := range map[string]string{
		"null_name":     "tick 0: system sim failed: the program cannot go on: lsd_event: the name is NULL",
		"count":         `tick 3: system sim failed: the program cannot go on: the table "rows" has a count of -1, and room for 4`,
		"step_inside":   "cannot go on: lsd_step: it was called from a function",
		"never_started": "cannot go on: lsd_close: nothing was recorded",
		"fail_and_nan":  "NaN",
		"bad_name":      `"Bad Name": a name is lower-case letters`,
	} {
		f.run(2, "faults", way, "own.lsdt").says(message)
		f.scene("", "faults", way)
		f.run(2, "lsd", "run").says(message)
	}
}

func testEndings(_ *testing.T, f *folder) {
	for _, way := range []string{"fork", "largest_packet", "environment"} {
		f.run(0, "faults", way, "own.lsdt").says("tick 6, x 0.1, failed 0, error 0")
		f.scene("", "faults", way)
		f.run(0, "lsd", "replay", "own.lsdt", "--scene", ".")
	}
	for way, tick := range map[string]string{"fail_first": "tick 0", "fail": "tick 3", "fail_last": "tick 6"} {
		plain := f.run(1, "faults", way)
		plain.says(tick + ",")
		plain.says(`the check "energy" failed: it grew`)
		failure := tick + `: check "energy" failed: it grew`
		f.run(1, "faults", way, "own.lsdt").says(failure)
		f.scene("", "faults", way)
		f.run(1, "lsd", "run").says(failure)
	}

	f.scene("ticks: 4", "faults", "fail_last")
	f.run(1, "lsd", "run").says(`tick 4: check "energy" failed`)
	f.run(1, "faults", "fail_last", "own.lsdt", "scene.yaml").says(`tick 4: check "energy" failed`)

	f.run(0, "faults", "step").says("x 0.09,")
	f.run(0, "faults", "step", "own.lsdt").says("x 0.09,")

	f.run(0, "faults", "exit", "cut.lsdt")
	f.run(0, "lsd", "recover", "cut.lsdt.partial", "-o", "cut.lsdt")
	f.run(0, "lsd", "describe", "cut.lsdt").says("2 ticks")
}

// The trace must have the inputs of the step that crashed, or the crash would not happen again.
func testCrash(_ *testing.T, f *folder) {
	for _, way := range []string{"crash_on_axis", "crash_on_packet"} {
		f.scene("", "faults", way)
		f.run(-1, "faults", way, way+".lsdt", "scene.yaml")
		f.run(0, "lsd", "recover", way+".lsdt.partial", "-o", "saved.lsdt").says("the step from tick 2 was saved")
		f.run(2, "lsd", "replay", "saved.lsdt", "--scene", ".").says("tick 3: system sim failed: the program was ended by a signal")
		f.run(0, "lsd", "shrink", "saved.lsdt", "--scene", ".", "-o", "short.lsdt")
	}
	f.scene("", "faults", "abort_on_axis")
	f.run(2, "faults", "abort_on_axis", "own.lsdt", "scene.yaml")
	f.run(2, "lsd", "replay", "own.lsdt", "--scene", ".", "--json").says(`"reproduced":true`)
}

func testLongCheck(_ *testing.T, f *folder) {
	f.scene("", "faults", "fail_long")
	cut := strings.Repeat("a", 3998) + "€€"
	p := f.run(1, "lsd", "run", "--json")
	p.says(`"name":"` + cut + `"`)
	p.says(`"message":"` + cut + `"`)
	f.run(1, "faults", "fail_long_binary", "own.lsdt")
}

func testCtrlC(t *testing.T, f *folder) {
	p := f.command("faults", "ctrl_c", "own.lsdt")
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, p.Start())
	p.wait(0).says("tick 6,")
	f.run(0, "lsd", "describe", "own.lsdt").says("6 ticks")
}

// The program must neither die of SIGPIPE nor wait for ever on a full pipe.
func testKilledRecorder(_ *testing.T, f *folder) {
	for _, way := range []string{"kill_lsd", "kill_lsd_and_flood"} {
		f.run(2, "faults", way, way+".lsdt").says("lsd has gone")
	}
}

func testFindingLSD(t *testing.T, f *folder) {
	f.run(2, "faults", "none", "own.lsdt", "missing.yaml").says("missing.yaml: cannot read")

	// LSD_PROGRAM wins over the PATH, where the right one is.
	f.write("lister", "#!/bin/sh\necho some files and folders\n")
	must(t, os.Chmod(f.path("lister"), 0o700))
	f.env = append(f.env, "LSD_PROGRAM="+f.path("lister"))
	f.run(2, "faults", "none", "own.lsdt").says("it may be the other lsd")

	f.env = append(f.env, "PATH=", "LSD_PROGRAM="+f.path("lsd"))
	f.run(0, "faults", "none", "a trace.lsdt")
	f.run(0, "lsd", "describe", "a trace.lsdt")

	f.env = append(f.env, "PATH="+t.TempDir(), "LSD_PROGRAM=")
	f.run(2, "faults", "none", "own.lsdt").says("hint: install lsd")
	f.run(0, "faults", "none")

	for pipes, message := range map[string]string{"3": "expected two numbers", "3,": "expected two numbers", "70,71": "which are not open"} {
		f.env = append(f.env, "LSD_PIPES="+pipes)
		f.run(2, "faults", "none").says(message)
	}
}

func message(kind byte, body string) string {
	return string(binary.LittleEndian.AppendUint32(nil, uint32(len(body)))) + string(kind) + body
}

// playAgainst starts the program as lsd would, on a pipe that holds all that lsd has to say.
// Unless lsd listens, the other pipe is closed from the start.
func playAgainst(f *folder, said string, listens bool) *process {
	t := f.t
	programReads, lsdWrites, err := os.Pipe()
	must(t, err)
	lsdReads, programWrites, err := os.Pipe()
	must(t, err)
	_, err = io.WriteString(lsdWrites, said)
	must(t, err)
	must(t, lsdWrites.Close())
	t.Cleanup(func() { _ = lsdReads.Close() })
	if !listens {
		must(t, lsdReads.Close())
	}
	p := f.command("faults", "none")
	p.Env = append(p.Env, "LSD_PIPES=3,4")
	p.ExtraFiles = []*os.File{programReads, programWrites}
	must(t, p.Start())
	must(t, programReads.Close())
	must(t, programWrites.Close())
	return p
}

func testBrokenLSD(_ *testing.T, f *folder) {
	const none = "\x00\x00\x00\x00"
	quarter := string(binary.LittleEndian.AppendUint64(nil, math.Float64bits(0.25)))
	hello := message('H', "LSDP\x01\x00"+quarter+none)
	channels := quarter + "\x00"
	inputs := message('I', channels+none)
	session := hello + inputs + inputs + message('E', "")
	playAgainst(f, session, true).wait(0).says("tick 2, x 0.5,")

	// A write to a closed pipe must not kill the program by SIGPIPE.
	playAgainst(f, session, false).wait(2).says("lsd has gone")
	for _, length := range []int{0, 7, len(hello) - 1, len(hello), len(hello) + 3, len(hello + inputs), len(session) - 6} {
		playAgainst(f, session[:length], true).wait(2).says("lsd has gone")
	}
	playAgainst(f, message('H', "LSDP\x02\x00"), true).wait(2).says("lsd speaks version 2 of the protocol, and this header version 1")
	for _, broken := range []string{
		message('I', channels),
		message('I', channels+none+"x"),
		message('I', channels+"\x01\x00\x00\x00"+"\x01\x00\x00\x00"+none), // a command that is not there
		message('I', channels+"\xff\xff\xff\xff"+none+"\xff\xff\xff\xff"), // a packet past the end
		message('S', ""),
		message('R', ""),
		message('Z', ""),
	} {
		playAgainst(f, hello+broken, true).wait(2).says("lsd broke the protocol")
	}
}
