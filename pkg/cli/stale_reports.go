package cli

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/viper"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

// invalidateReports replaces the reports of an earlier gate with ones that say that this gate has
// not finished, so that no way of ending leaves a stale pass behind. It leaves every other file alone.
//
// It runs before the flags and settings are parsed, because a mistake in them is one of those ways.
func invalidateReports(root *cobra.Command, args []string) {
	if !startsGate(root, args) {
		return
	}
	unfinished := []*replay.Verdict{{
		Path: "gate",
		Err:  fault.New(fault.Run, "the gate has not finished").Hintf("if it is not running, it was stopped or met an error; see its output"),
	}}
	for _, setting := range []string{"junit", "report"} {
		path, given := flagText(args, setting)
		if !given {
			path = cmp.Or(os.Getenv("LSD_"+strings.ToUpper(setting)), settingText(setting))
		}
		write := report.JUnit
		switch {
		case outfile.IsStream(path): // what its file holds is a log, even if that starts with a report
			continue
		case filename.Sniff(path, report.IsJUnit):
		case filename.Sniff(path, report.IsHTML):
			write = report.HTML
		default:
			continue
		}
		if err := outfile.Write(path, func(w io.Writer) error { return write(w, unfinished) }); err != nil {
			// This works on a full disk and in a read-only folder. The gate reports the error when it
			// comes to write the real report.
			_ = os.Truncate(path, 0)
		}
	}
}

// startsGate reports whether a command line asks for the gate to be run, even if it has mistakes.
func startsGate(root *cobra.Command, args []string) bool {
	harmless := []string{"-h", "--help", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}
	if slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(harmless, arg) }) {
		return false
	}
	// A bad flag before the verb may swallow it, and cobra then finds only the root.
	cmd, _, _ := root.Find(args)
	return cmd.Name() == "gate" || cmd == root && slices.Contains(args, "gate")
}

// flagText returns the last value that a command line gives a flag, if any. Unlike the parser, it
// does not stop at a mistake, and also finds a flag that follows one whose value is missing.
func flagText(args []string, name string) (text string, given bool) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if value, ok := strings.CutPrefix(arg, "--"+name+"="); ok {
			text, given = value, true
		} else if arg == "--"+name && i+1 < len(args) {
			text, given = args[i+1], true
		}
	}
	return text, given
}

// settingText returns what the settings file gives for a setting, or "". If the file is not valid
// YAML as a whole, it tries each line by itself.
func settingText(name string) string {
	content, _ := os.ReadFile(findSettings()) // configure reports a file that cannot be read
	for _, part := range slices.Concat([][]byte{content}, bytes.Split(content, []byte("\n"))) {
		v := viper.New()
		v.SetConfigType("yaml")
		if err := v.ReadConfig(bytes.NewReader(part)); err == nil && v.IsSet(name) {
			return v.GetString(name)
		}
	}
	return ""
}
