package outfile

import (
	"path/filepath"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/pkg/fault"
)

// CheckTraceOutput is [CheckNotInput] for a trace. It also refuses the extension of a manifest or a table.
func CheckTraceOutput(output string, inputs ...string) error {
	if err := CheckNotInput(output, inputs...); err != nil {
		return err
	}
	target, _ := filepath.EvalSymlinks(output) // "" for a new file
	for _, name := range []string{output, target} {
		if kind := filename.Kind(name); kind != "" {
			return fault.New(fault.Usage, "the output is a trace, and %s is the name of a %s", filepath.Base(name), kind).At(output).
				Hintf("end it in .lsdt; `lsd export TRACE -o poses.csv` then makes a table of it, and -o DIR/ a project")
		}
	}
	return nil
}
