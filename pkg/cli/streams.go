package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
)

// reserveStreams keeps the verb's own text, and that of its programs, out of an -o that names stdout
// or stderr. Text for stdout goes to stderr instead, and text for stderr is dropped.
func (a *app) reserveStreams(cmd *cobra.Command) error {
	flag := cmd.Flags().Lookup("output")
	if flag == nil || !outfile.IsStream(flag.Value.String()) {
		return nil
	}
	output := flag.Value.String()
	if _, err := os.Stat(output); err != nil { // later, that number could be one of lsd's own files
		return fault.New(fault.IO, "cannot write: the descriptor is not open").At(output).Hintf("open it in the shell, as in -o /dev/fd/3 3>FILE")
	}
	if outfile.IsDevice(output) {
		return nil
	}
	isStdout := isSameFile(output, a.stdout)
	if isStdout && (cmd.Name() == "serve" || cmd.Name() == "record") {
		return fault.New(fault.Usage, "%s answers on stdout, so the trace cannot go there", cmd.Name()).At(output).
			Hintf("name a file, or another descriptor, as in -o /dev/fd/3 3>FILE")
	}
	if isSameFile(output, a.stderr) {
		a.reservedStderr, a.stderr = a.stderr, io.Discard
		a.silencePrograms()
	}
	if isStdout {
		a.stdout = a.stderr
	}
	a.initPrinters()
	return nil
}

// releaseStderr undoes what reserveStreams did to stderr. It is for an error, which matters more
// than the output that it has cut short.
func (a *app) releaseStderr() {
	if a.reservedStderr != nil {
		a.stderr = a.reservedStderr
		a.initPrinters()
	}
}

// isSameFile reports whether a path names the file that w writes to, as /dev/stdout does.
func isSameFile(path string, w io.Writer) bool {
	file, _ := w.(*os.File)
	open, openErr := file.Stat() // an error for nil
	named, namedErr := os.Stat(path)
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}
