package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// process is a shell line that is running in a session of its own.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	stderr bytes.Buffer
}

// start runs a command with a stdin that stays open, and returns once the file ready exists.
func (w workspace) start(command, ready string) *process {
	p := &process{t: w.t, cmd: exec.CommandContext(w.t.Context(), "sh", "-c", "exec "+command)}
	p.cmd.Dir, p.cmd.Stderr = w.dir, &p.stderr
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_, err := p.cmd.StdinPipe()
	must(w.t, err)
	must(w.t, p.cmd.Start())
	w.await(ready)
	return p
}

func (w workspace) await(pattern string) {
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		if found, _ := filepath.Glob(filepath.Join(w.dir, pattern)); found != nil {
			return
		}
	}
	w.t.Fatalf("%s does not appear", pattern)
}

func (p *process) signal(s syscall.Signal) { must(p.t, syscall.Kill(-p.cmd.Process.Pid, s)) }

// signalTwice does what timeout does, with a gap in which the first signal is noticed.
func (p *process) signalTwice(s syscall.Signal) {
	p.signal(s)
	time.Sleep(time.Millisecond)
	p.signal(s)
}

func (p *process) expectEnd(want string) {
	p.t.Helper()
	_ = p.cmd.Wait() // the state is checked below
	if got := p.cmd.ProcessState.String(); got != want {
		p.t.Errorf("%s: ends with %q, expected %q; its stderr is %q", p.cmd.Args[2], got, want, &p.stderr)
	}
}

// expectInterrupted checks that a trace has its ending, and removes it.
func (w workspace) expectInterrupted(trace string) {
	w.t.Helper()
	w.expect(0, "", `lsd describe `+trace+` --json | grep -q '"outcome": *"interrupted"' && rm `+trace, nil)
}

const (
	interrupted = "exit status 130"
	endless     = "--example yard --duration 1000h"
)

func stopSignals() []syscall.Signal {
	return []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}
}

func TestARepeatedSignalStopsAVerbCleanly(t *testing.T) {
	w := workspace{t, t.TempDir()}
	w.expect(0, "", "lsd run --example yard --ticks 50000 -o long.lsdt", nil)
	must(t, os.WriteFile(filepath.Join(w.dir, "scene.yaml"), []byte("{edition: 2, duration: 1000h, members: [{id: sim, program: [balls]}]}"), 0o666))
	for _, s := range stopSignals() {
		if s == syscall.SIGHUP && hangUpIsIgnored() {
			continue
		}
		for _, line := range []string{
			"run " + endless + " -o a.lsdt", "run scene.yaml -o a.lsdt", "serve --example yard -o a.lsdt",
			"export long.lsdt -o a.csv", "render long.lsdt --size 64x64 -o a.gif",
		} {
			p := w.start("lsd "+line, "a.*.partial")
			p.signalTwice(s)
			p.expectEnd(interrupted)
			if strings.HasSuffix(line, "a.lsdt") {
				w.expectInterrupted("a.lsdt.partial")
			}
			w.expect(0, "", "! ls a.*", nil)
		}
	}
}

// A service manager signals every process, so the program may be gone before lsd has its own signal.
func TestASignalThatReachesTheProgramFirstIsNoCrash(t *testing.T) {
	w := workspace{t, t.TempDir()}
	manifest := `{edition: 2, duration: 1000h, members: [{id: sim, program: [sh, -c, 'echo $$ > pid; exec balls']}]}`
	must(t, os.WriteFile(filepath.Join(w.dir, "scene.yaml"), []byte(manifest), 0o666))
	p := w.start("lsd run -o a.lsdt", "a.lsdt.partial")
	program, err := strconv.Atoi(strings.TrimSpace(w.read("pid")))
	must(t, err)
	must(t, syscall.Kill(program, syscall.SIGTERM))
	time.Sleep(20 * time.Millisecond)
	p.signal(syscall.SIGTERM)
	p.expectEnd(interrupted)
	w.expectInterrupted("a.lsdt.partial")
}

func TestASecondCtrlCEndsAStuckProcess(t *testing.T) {
	t.Parallel()
	w := workspace{t, t.TempDir()}
	must(t, syscall.Mkfifo(filepath.Join(w.dir, "fifo"), 0o600))
	p := w.start("lsd run --example dominoes --detail frames --duration 1000h -o fifo", "fifo")
	reader, err := os.Open(filepath.Join(w.dir, "fifo")) // it returns once lsd has opened the other end
	must(t, err)
	defer reader.Close()
	filler, err := syscall.Open(reader.Name(), syscall.O_WRONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer func() { must(t, syscall.Close(filler)) }()
	for err == nil { // until the pipe is full, so that lsd cannot write the ending
		_, err = syscall.Write(filler, []byte{0})
	}
	p.signal(syscall.SIGINT)
	time.Sleep(time.Second)
	p.signal(syscall.SIGINT)
	p.expectEnd("signal: interrupt")
}

func TestAClosedTerminalStopsARunCleanly(t *testing.T) {
	t.Parallel()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil || hangUpIsIgnored() {
		t.Skipf("no pseudo-terminal, or under nohup: %v", err)
	}
	must(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	must(t, err)
	w := workspace{t, t.TempDir()}
	// The first terminal that a session opens becomes its own.
	p := w.start("lsd run "+endless+" -o a.lsdt <> /dev/pts/"+strconv.Itoa(number)+" >&0 2>&0", "a.lsdt.partial")
	must(t, master.Close())
	p.expectEnd(interrupted)
	w.expectInterrupted("a.lsdt.partial")
}

func TestNohupKeepsARunGoing(t *testing.T) {
	t.Parallel()
	w := workspace{t, t.TempDir()}
	p := w.start("nohup lsd run --example yard --ticks 100000 -o a.lsdt", "a.lsdt*")
	p.signal(syscall.SIGHUP)
	p.expectEnd("exit status 0")
}

// hangUpIsIgnored reports whether the tests themselves run under nohup.
func hangUpIsIgnored() bool { return signal.Ignored(syscall.SIGHUP) }

// together runs shell lines at the same time, since each mostly waits. Each must succeed.
func together(t *testing.T, lines ...string) {
	var group sync.WaitGroup
	for _, line := range lines {
		w := workspace{t, t.TempDir()}
		group.Go(func() { w.expect(0, "", line, nil) })
	}
	group.Wait()
}

func TestOneSignalEndsAVerbThatWaitsOnAPipe(t *testing.T) {
	t.Parallel()
	// The shell holds the pipe open as descriptor 7, and neither reads nor writes. A kill would give 137.
	const idle, stop = "mkfifo ff; exec 7<> ff; ", "timeout -k 40 2 "
	lines := []string{
		"mkfifo ff; " + stop + "lsd run --example yard --ticks 5 -o ff; test $? = 124",
		"mkfifo ff; " + stop + "lsd import ff -o a.lsdt; test $? = 124 && ! ls a.*",
		idle + stop + "lsd run --example yard --inputs /dev/stdin < ff; test $? = 124",
		idle + "timeout 1 cat /dev/zero > ff; " + stop + "sh -c 'exec lsd run " + endless + " -o /dev/stdout > ff 2>&1'; test $? = 124",
	}
	if !hangUpIsIgnored() {
		lines = append(lines, idle+"timeout -s HUP -k 40 2 lsd import /dev/stdin -o a.lsdt < ff; test $? = 124")
	}
	together(t, lines...)
}

func TestAStopThatWaitsForASlowReaderIsNotCutShort(t *testing.T) {
	t.Parallel()
	w := workspace{t, t.TempDir()}
	must(t, syscall.Mkfifo(filepath.Join(w.dir, "fifo"), 0o600))
	// The scene is one large write, of noise that does not compress.
	w.expect(0, "", "{ echo oid; head -c 400000 /dev/urandom | base64 | tr +/= abc; } > noise.csv", nil)
	p := w.start("lsd run noise.csv --duration 1000h -o fifo", "fifo")
	reader, err := os.Open(filepath.Join(w.dir, "fifo"))
	must(t, err)
	defer reader.Close()
	var got bytes.Buffer
	for range 14 {
		_, err := io.CopyN(&got, reader, 4096)
		must(t, err)
		p.signal(syscall.SIGTERM)
		if !hangUpIsIgnored() {
			p.signal(syscall.SIGHUP)
		}
		time.Sleep(time.Second / 2)
	}
	_, err = got.ReadFrom(reader)
	must(t, err)
	p.expectEnd(interrupted)
	must(t, os.WriteFile(filepath.Join(w.dir, "a.lsdt"), got.Bytes(), 0o666))
	w.expectInterrupted("a.lsdt")
}

func TestAStopThatWaitsForASlowDiskIsNotCutShort(t *testing.T) {
	t.Parallel()
	needStrace(t)
	w := workspace{t, t.TempDir()}
	const slowDisk = "strace -f -o calls -I never -e trace=fsync -e inject=fsync:delay_enter=7s:when=1 -P $PWD/a.lsdt.partial "
	p := w.start(slowDisk+"lsd run "+endless+" -o a.lsdt", "a.lsdt.partial")
	p.signalTwice(syscall.SIGTERM)
	p.expectEnd(interrupted)
	if strings.Contains(p.stderr.String(), "gave up") {
		t.Errorf("the stop was cut short: %s", &p.stderr)
	}
	w.expectInterrupted("a.lsdt.partial")
}
