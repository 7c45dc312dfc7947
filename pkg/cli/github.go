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

// githubLogWriter escapes text so that GitHub's runner cannot take it for a command. Each write
// must be whole lines.
type githubLogWriter struct{ io.Writer }

func (w githubLogWriter) Write(lines []byte) (int, error) {
	if _, err := io.WriteString(w.Writer, report.EscapeWorkflowCommands(string(lines))); err != nil {
		return 0, err
	}
	return len(lines), nil
}

// escapeGitHubLog wraps both printers under GitHub Actions, so that a printed name cannot act as a
// workflow command.
func (a *app) escapeGitHubLog() {
	if inGitHubActions() {
		a.out.w, a.err.w = githubLogWriter{a.stdout}, githubLogWriter{a.stderr}
	}
}

// reportToGitHub writes the gate's annotations and step summary. It does nothing outside GitHub
// Actions.
func (a *app) reportToGitHub(verdicts []*replay.Verdict) error {
	if !inGitHubActions() {
		return nil
	}
	stream := a.stdout
	if a.json { // stdout is reserved for the JSON, and the runner reads both streams
		stream = a.stderr
	}
	if _, err := io.WriteString(stream, report.Annotations(verdicts, workspacePath)); err != nil {
		return fault.File("write", "the annotations", err)
	}
	return appendTo(os.Getenv("GITHUB_STEP_SUMMARY"), report.StepSummary(verdicts))
}

// workspacePath returns a path relative to the GitHub Actions workspace, or unchanged if it is not
// inside it.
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
