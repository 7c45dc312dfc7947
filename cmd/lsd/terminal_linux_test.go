package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

// inTerminal runs a command line on a new pseudo-terminal. Unless until is empty, it interrupts the
// command as soon as that text appears.
func inTerminal(t *testing.T, until string, args ...string) (screen string, status int) {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skipf("no pseudo-terminal: %v", err)
	}
	defer master.Close()
	must(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan int, 1)
	go func() {
		defer terminal.Close()
		ended <- cli.Run(ctx, systems.Builtin(), args, terminal, terminal)
	}()
	var seen bytes.Buffer
	for err == nil { // until the terminal is closed
		_, err = io.CopyN(&seen, master, 1)
		if until != "" && bytes.HasSuffix(seen.Bytes(), []byte(until)) {
			interrupt()
		}
	}
	return seen.String(), <-ended
}

func TestATerminalGetsColourUnlessItIsTurnedOff(t *testing.T) {
	for _, c := range []struct {
		term, noColor, flag string
		want                bool
	}{{"xterm", "", "auto", true}, {"xterm", "1", "auto", false}, {"dumb", "", "auto", false}, {"xterm", "", "never", false}} {
		t.Setenv("TERM", c.term)
		t.Setenv("NO_COLOR", c.noColor)
		if screen, status := inTerminal(t, "", "version", "--color", c.flag); status != 0 || strings.Contains(screen, "\x1b") != c.want {
			t.Errorf("%+v exits %d with %q", c, status, screen)
		}
	}
}

func TestLongWorkShowsAProgressBarAndErasesIt(t *testing.T) {
	t.Setenv("TERM", "xterm")
	screen, status := inTerminal(t, " left", "run", "--example", "yard", "--ticks", "300000000", "--color", "never")
	if status != 130 || !strings.Contains(screen, "\r\x1b[Kplaying ") || !strings.Contains(screen, " ticks/s, ") || !strings.HasSuffix(screen, " left\r\x1b[Kerror: interrupted\r\n") {
		t.Errorf("it exits %d with %q", status, screen)
	}
}
