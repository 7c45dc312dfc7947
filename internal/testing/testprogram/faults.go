package testprogram

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"time"
)

// The parameter fault makes the program misbehave, in place of sending the tick that the parameter
// at names unless its name says otherwise.

func (b *balls) failBeforeHello(fault string) {
	switch fault {
	case "silent":
		os.Exit(0)
	case "never_connects":
		notePID(os.Getpid())
		sleep()
	case "version":
		b.Send('H', []byte("LSDP"), uint16(2), "more of version 2")
		b.Exit(1)
	}
}

func (b *balls) fail(fault string) {
	switch fault {
	case "crash":
		b.Flush()
		fmt.Fprintln(os.Stderr, "Traceback:\n\tballs.go\nthe \x1b[31mlast words")
		os.Exit(3)
	case "exit":
		os.Exit(0)
	case "killed":
		check(must(os.FindProcess(os.Getpid())).Kill())
		sleep()
	case "hang":
		notePID(os.Getpid())
		leaveChild()
		sleep()
	case "await_interrupt":
		interrupt := make(chan os.Signal, 1)
		signal.Notify(interrupt, os.Interrupt)
		notePID(os.Getpid())
		<-interrupt
		time.Sleep(100 * time.Millisecond) // so that lsd has got its own by now
	case "fork":
		leaveChild()
	case "fork_and_crash":
		leaveChild()
		os.Exit(3)
	case "close_pipe":
		check(b.pipe.Close())
		sleep()
	case "chatter":
		for {
			b.Send('V', uint32(0), int32(-1), int32(-1))
		}
	case "flood":
		line := append(bytes.Repeat([]byte("x"), 1023), '\n')
		for range 4096 {
			must(os.Stdout.Write(line))
			must(os.Stderr.Write(line))
		}
	case "shape":
		b.Send('T', b.state(), 1.0)
	case "nan":
		b.Velocity[1][2] = math.NaN()
	case "duplicate":
		b.units = append(b.units, unit{ID: -4}, unit{ID: 1}, unit{ID: -4})
	case "garbage":
		b.Raw([]byte("hello, world\n"))
	case "huge":
		b.Raw(Pack(uint32(1<<30+1), byte('T')))
		b.Flush()
		sleep()
	case "half":
		b.Raw(Pack(uint32(len(b.state())), byte('T'), uint8(0)))
		b.Exit(0)
	case "refuse":
		b.Send('X', []byte("the solver blew up"))
		b.Exit(1)
	case "check":
		b.Send('F', "upright", "it fell over")
	}
}

func (b *balls) failAtEnd(fault string) {
	if fault == "check_at_end" {
		b.Send('F', "arrived", "it is still on its way")
	}
}

func exitStatus(fault string) int {
	if fault == "status_at_end" {
		return 4
	}
	return 0
}

// leaveChild starts a process that sleeps, and that holds this one's stdout, stderr and pipes.
func leaveChild() {
	child := exec.Command(must(os.Executable()))
	child.Args[0] = os.Args[0] // by which a test binary knows what to be
	child.Env = append(os.Environ(), "BALLS_FAULT=sleep")
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	check(child.Start())
	notePID(child.Process.Pid)
}

// notePID adds a line to the file pids, so that a test can see that the process has ended.
func notePID(pid int) {
	file := must(os.OpenFile("pids", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	must(fmt.Fprintln(file, pid))
	check(file.Close())
}

// sleep outlasts any test, and still ends if a broken lsd leaves the process behind.
func sleep() {
	time.Sleep(5 * time.Minute)
	os.Exit(1)
}
