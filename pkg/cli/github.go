package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

func inGitHubActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// inertWriter takes whole lines, and lets none be a command to GitHub's runner.
type githubLogWriter struct{ io.Writer }

func (w githubLogWriter) Write(lines []byte) (int, error) {
	if _, err := io.WriteString(w.Writer, report.EscapeWorkflowCommands(string(lines))); err != nil {
		return 0, err
	}
	return len(lines), nil
}

// guardLog keeps the names that a command prints from steering a job under GitHub Actions.
func (a *app) escapeGitHubLog() {
	if inGitHubActions() {
		a.out.w, a.err.w = githubLogWriter{a.stdout}, githubLogWriter{a.stderr}
	}
}

// tellActions writes the gate's annotations and step summary, under GitHub Actions.
func (a *app) reportToGitHub(verdicts []*replay.Verdict) error {
	if !inGitHubActions() {
		return nil
	}
	stream := a.stdout
	if a.json { // the runner reads both streams
		stream = a.stderr
	}
	if _, err := io.WriteString(stream, report.Annotations(verdicts, workspacePath)); err != nil {
		return fault.File("write", "the annotations", err)
	}
	return appendTo(os.Getenv("GITHUB_STEP_SUMMARY"), report.StepSummary(verdicts))
}

// inWorkspace returns a path as the repository under GitHub Actions has it.
func workspacePath(path string) string {
	if root := os.Getenv("GITHUB_WORKSPACE"); root != "" {
		if relative := replay.ScenePath(filepath.Join(root, "file"), path); filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func appendTo(path, text string) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fault.File("write", path, err)
	}
	return nil
}
