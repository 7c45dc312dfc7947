//go:build unix

package program_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// eventually waits for something that another process does. Only a failing test waits for long.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// isGone reports whether a process has ended. An orphan stays a zombie until someone reaps it.
func isGone(pid string) bool {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	return strings.Contains(string(stat), ") Z ") || syscall.Kill(must(strconv.Atoi(pid)), 0) != nil
}

func wantNoProcessLeft(t *testing.T, folder string) {
	t.Helper()
	for _, pid := range pidsIn(folder) {
		eventually(t, "the process "+pid+" had ended", func() bool { return isGone(pid) })
	}
}

// endingOf reads a trace through, and returns its ending.
func endingOf(t *testing.T, path string) trace.Ending {
	r := must(trace.OpenFile(path))
	defer r.Close()
	cursor := must(r.From(0))
	for cursor.Next() {
		must(cursor.Frame())
	}
	equal(t, "damage", cursor.Err(), nil)
	return r.Ending()
}

func TestAFaultIsARunErrorThatLeavesAWholeTraceAndNoProcess(t *testing.T) {
	const noTrace = -1
	for fault, want := range map[string]struct {
		message  string
		lastTick int64
	}{
		"crash":          {"tick 3: system sim failed: the program exited with status 3 before it sent its next tick\n", 2},
		"killed":         {"tick 3: system sim failed: the program was ended by a signal (killed)", 2},
		"fork_and_crash": {"tick 3: system sim failed: the program exited with status 3", 2},
		"shape":          {"has an array changed its shape", 2},
		"nan":            {`tick 3: system sim made velocity NaN for "sim/blue"`, 2},
		"duplicate":      {"tick 3: system sim failed: the program sent two rows of units with the id -4", 2},
		"huge":           {"a T message of 1073741825 bytes, past the limit", 2},
		"chatter":        {"more than the limit of 1048576 events", 2},
		"garbage":        {"a message of the kind 0x6f in place of its next tick", 2},
		"half":           {"exited with status 0 before it sent the whole of its next tick", 2},
		"refuse":         {"tick 3: system sim failed: the program cannot go on: the solver blew up", 2},
		"status_at_end":  {"tick 5: system sim failed: the program exited with status 4 after the end of its run", 5},
		"version":        {"tick 0: system sim failed: the program speaks version 2 of the protocol", noTrace},
		"silent":         {"tick 0: system sim failed: the program exited with status 0 before it sent its hello", noTrace},

		"hang, timeout: 2s":             {"tick 3: system sim failed: the program was killed after its timeout of 2s", 2},
		"close_pipe, timeout: 2s":       {"tick 3: system sim failed: the program was killed after its timeout of 2s", 2},
		"never_connects, timeout: 0.25": {"timeout of 250ms, spent waiting for its hello", noTrace},
		"status_at_end, length: 4":      {"tick 4: system sim failed: the program exited with status 4 after the end", 4},
		"crash, at: 0":                  {"before it sent tick 0\nthe end of its stderr:\nTraceback:\n\tballs.go\nthe \x1b[31mlast words", noTrace},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			folder := folderWith(t, balls("sim", "fault: "+fault))
			path := filepath.Join(folder, "run.lsdt")
			stdout, _, status := runLSD(t, "run", folder, "--ticks", "5", "-o", path, "--json")
			var result struct {
				Error struct{ Code, Message string }
			}
			check(json.Unmarshal([]byte(stdout), &result))
			if status != 2 || result.Error.Code != "run_error" || !strings.Contains(result.Error.Message, want.message) {
				t.Errorf("got the status %d and %s, want %q", status, stdout, want.message)
			}
			wantNoProcessLeft(t, folder)
			if want.lastTick == noTrace {
				return
			}
			ending := endingOf(t, path)
			equal(t, "ending", []any{ending.Outcome, ending.Tick}, []any{trace.Failed, want.lastTick})
			if !strings.Contains(fault, "timeout") {
				stdout, _, _ = runLSD(t, "replay", path, "--scene", folder, "--json")
				equal(t, "reproduced in "+stdout, strings.Contains(stdout, `"reproduced":true`), true)
			}
		})
	}
}

func TestTheEndOfStderrIsPrintedAsHarmlessLines(t *testing.T) {
	_, stderr, _ := runLSD(t, "run", folderWith(t, balls("sim", "fault: crash")))
	const want = "its next tick\n  the end of its stderr:\n  | Traceback:\n  |     balls.go\n  | the \\x1b[31mlast words\n"
	equal(t, stderr, strings.HasPrefix(stderr, "Traceback:\n") && strings.HasSuffix(stderr, want), true)
}

func TestWhatIsNoFaultEndsWell(t *testing.T) {
	for fault, lastTick := range map[string]int64{"exit": 2, "fork": 5, "flood": 5} {
		folder := folderWith(t, balls("sim", "fault: "+fault))
		path := filepath.Join(folder, "run.lsdt")
		stdout, stderr, status := runLSD(t, "run", folder, "--ticks", "5", "-o", path, "--json")
		ending := endingOf(t, path)
		equal(t, fault, []any{status, json.Valid([]byte(stdout)), ending.Outcome, ending.Tick}, []any{0, true, trace.Complete, lastTick})
		if fault == "flood" {
			equal(t, "bytes passed on", len(stderr), 2*4096*1024)
		}
		wantNoProcessLeft(t, folder)
	}
}

func TestARefusedSceneLeavesNoProcess(t *testing.T) {
	folder := folderWith(t, balls("sim", "fault: fork, at: 0"), `{checks: [{name: c, oid: nobody, require: "true"}]}`)
	_, _, status := runLSD(t, "run", folder)
	equal(t, "status and starts", []int{status, len(pidsIn(folder))}, []int{2, 1})
	wantNoProcessLeft(t, folder)
}

func TestAnInterruptEndsAProgramThatHangs(t *testing.T) {
	for _, at := range []string{"0", "3"} { // in the build, and in a step
		folder := folderWith(t, balls("sim", "fault: hang, timeout: 1h, at: "+at))
		ctx, interrupt := context.WithCancel(t.Context())
		status := make(chan int)
		go func() { status <- cli.Run(ctx, systems.Builtin(), []string{"run", folder}, io.Discard, io.Discard) }()
		eventually(t, "the program hung", func() bool { return len(pidsIn(folder)) == 2 })
		interrupt()
		equal(t, "status", <-status, 130)
		wantNoProcessLeft(t, folder)
	}
}

func TestAProgramAndItsChildrenEndWhenLSDIsKilled(t *testing.T) {
	folder := folderWith(t, balls("sim", "fault: hang, timeout: 1h"))
	lsd := exec.CommandContext(t.Context(), "lsd", "run", folder)
	check(lsd.Start())
	eventually(t, "the program hung", func() bool { return len(pidsIn(folder)) == 2 })
	check(lsd.Process.Kill())
	wantError(t, lsd.Wait(), "killed")
	wantNoProcessLeft(t, folder)
}

func TestRecoverSavesTheRunOfAKilledProgram(t *testing.T) {
	for _, withLSD := range []bool{false, true} {
		folder := folderWith(t, balls("sim", ""))
		t.Chdir(folder)
		var stderr strings.Builder
		live := exec.CommandContext(t.Context(), "balls", "-o", "run.lsdt", "--scene", ".")
		live.Env = append(os.Environ(), "BALLS_AT=40", "BALLS_FAULT=killed")
		live.Stderr, live.SysProcAttr = &stderr, &syscall.SysProcAttr{Setpgid: true}
		if withLSD {
			live.Env = append(live.Env, "BALLS_FAULT=hang")
		}
		check(live.Start())
		if withLSD {
			eventually(t, "the program hung", func() bool { return len(pidsIn(folder)) == 2 })
			eventually(t, "lsd had written every tick", func() bool {
				_, _, status := runLSD(t, "recover", "run.lsdt.partial", "-o", "early.lsdt")
				return status == 0 && endingOf(t, "early.lsdt").Tick == 39
			})
			check(syscall.Kill(-live.Process.Pid, syscall.SIGKILL))
		}
		wantError(t, live.Wait(), "killed") // it waits for lsd too, which holds its stderr
		equal(t, stderr.String(), strings.Contains(stderr.String(), "`lsd recover run.lsdt.partial -o run.lsdt`"), !withLSD)
		for _, command := range []string{"recover run.lsdt.partial -o run.lsdt", "replay run.lsdt --scene ."} {
			if _, stderr, status := runLSD(t, strings.Fields(command)...); status != 0 {
				t.Fatalf("%s: %s", command, stderr)
			}
		}
		equal(t, "the last tick", endingOf(t, "run.lsdt").Tick, 39)
	}
}

func TestAProgramThatClosesAfterAnInterruptLeavesACompleteTrace(t *testing.T) {
	folder := folderWith(t)
	live := exec.CommandContext(t.Context(), "balls", "-o", "run.lsdt", "--param", "fault=await_interrupt", "--param", "length=3")
	live.Dir, live.SysProcAttr = folder, &syscall.SysProcAttr{Setpgid: true}
	check(live.Start())
	eventually(t, "the program waited", func() bool { return len(pidsIn(folder)) == 1 })
	check(syscall.Kill(-live.Process.Pid, syscall.SIGINT))
	equal(t, "its exit", live.Wait(), nil)
	ending := endingOf(t, filepath.Join(folder, "run.lsdt"))
	equal(t, "ending", []any{ending.Outcome, ending.Tick}, []any{trace.Complete, int64(3)})
}
