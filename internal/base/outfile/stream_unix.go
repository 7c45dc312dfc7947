//go:build unix

package outfile

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// linkHops is how many symbolic links in a row the kernel follows.
const linkHops = 40

// descriptorPath matches the path of a descriptor, once its folder is free of links. The groups are
// the process's folder, which only Linux has, and the descriptor's number.
var descriptorPath = regexp.MustCompile(`^(?:/dev|(/proc/\d+)(?:/task/\d+)?)/fd/(\d+)$`)

// findDescriptor returns the descriptor that a path names. It follows one link at a time, because a
// descriptor is itself a link to its file.
func findDescriptor(path string) (descriptor, bool) {
	for range linkHops {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			break
		}
		path, _ = filepath.Abs(filepath.Join(folder, name)) // on an error it is "", which is no link
		if match := descriptorPath.FindStringSubmatch(path); match != nil {
			number, err := strconv.ParseInt(match[2], 10, 32)
			self, _ := filepath.EvalSymlinks("/proc/self") // "" on a system that has none
			return descriptor{number: int(number), own: match[1] == "" || match[1] == self}, err == nil
		}
		path, err = os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(path) {
			path = folder + "/" + path
		}
	}
	return descriptor{}, false
}

// duplicate returns a file that shares a descriptor's offset and append mode.
func duplicate(number int, name string) (*os.File, error) {
	var stat unix.Stat_t
	flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFL, 0)
	// A descriptor with no file type is one that Go's runtime waits on.
	if err != nil || flags&unix.O_ACCMODE == unix.O_RDONLY || unix.Fstat(number, &stat) != nil || stat.Mode&unix.S_IFMT == 0 {
		return nil, errors.New("the descriptor is not open for writing")
	}
	syscall.ForkLock.RLock() // so that no program inherits the copy
	defer syscall.ForkLock.RUnlock()
	copied, err := unix.Dup(number)
	if err != nil {
		return nil, err
	}
	unix.CloseOnExec(copied)
	return os.NewFile(uintptr(copied), name), nil
}
