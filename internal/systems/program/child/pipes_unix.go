//go:build unix

package child

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// polledPipes reads and writes non-blocking descriptors directly. Go's poller would add a thread
// switch to every message.
type polledPipes struct {
	in, out     *os.File
	inFD, outFD int
	spinner     spinner
	enlarged    bool // the incoming pipe has been enlarged
	poll        [1]unix.PollFd
}

// pollable returns polled pipes if both streams are pipes or sockets, and otherwise nil. A terminal
// must not be made non-blocking, because the shell shares it.
func pollable(in io.Reader, out io.Writer) Pipes {
	inFile, _ := in.(*os.File)
	outFile, _ := out.(*os.File)
	if !isPipe(inFile) || !isPipe(outFile) {
		return nil
	}
	p := &polledPipes{in: inFile, out: outFile, inFD: int(inFile.Fd()), outFD: int(outFile.Fd())}
	if err := errors.Join(unix.SetNonblock(p.inFD, true), unix.SetNonblock(p.outFD, true)); err != nil {
		return nil
	}
	return p
}

func isPipe(file *os.File) bool {
	info, err := file.Stat() // an error for nil
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
}

func (p *polledPipes) Read(data []byte) (int, error) {
	if len(data) > smallPipeBytes && !p.enlarged {
		enlarge(p.inFD)
		p.enlarged = true
	}
	n, err := p.transfer(read, p.inFD, unix.POLLIN, data)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return max(n, 0), err
}

func (p *polledPipes) Write(data []byte) (int, error) {
	n, err := p.transfer(write, p.outFD, unix.POLLOUT, data)
	return max(n, 0), err
}

// smallPipeBytes is what a pipe holds at first. It is enlarged only for messages that need more,
// because the system limits how much all of a user's pipes may hold.
const smallPipeBytes = 1 << 16

// transfer repeats a read or a write until the descriptor is ready for it. It returns −1 and no
// error if that takes too long.
func (p *polledPipes) transfer(call func(int, []byte) (int, syscall.Errno), fd int, event int16, data []byte) (int, error) {
	var began time.Time
	for tries := 1; ; tries++ {
		n, errno := call(fd, data)
		switch errno {
		case 0:
			return n, nil
		case syscall.EAGAIN, syscall.EINTR:
		default:
			return -1, errno
		}
		now := time.Now()
		if began.IsZero() {
			began = now
		}
		if now.Sub(began) >= patience {
			return -1, nil
		}
		if p.spinner.shouldSpin(began, now) {
			if tries%triesPerYield == 0 {
				yield()
				p.spinner.yielded(now, time.Now())
			}
			continue
		}
		p.poll[0] = unix.PollFd{Fd: int32(fd), Events: event}
		_, _ = unix.Poll(p.poll[:], int(patience.Milliseconds())) // the next call finds out what happened
		p.spinner.woke(began, time.Now())
	}
}

func (p *polledPipes) Close() error {
	p.inFD, p.outFD = -1, -1
	closeAll(p.in, p.out)
	return nil
}

// newPipe is like [os.Pipe], but its files stay out of Go's poller.
func newPipe() (readEnd, writeEnd *os.File, err error) {
	var fds [2]int
	syscall.ForkLock.RLock() // so that no other child inherits them meanwhile
	defer syscall.ForkLock.RUnlock()
	if err := syscall.Pipe(fds[:]); err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "pipe"), os.NewFile(uintptr(fds[1]), "pipe"), nil
}
