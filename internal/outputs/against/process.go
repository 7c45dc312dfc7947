package against

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	// quotedLines is how many lines from the end of a program's errors a message quotes.
	quotedLines = 5
	// pipeDelay is how long to wait for the output of a program that has ended. A child that it left
	// behind, such as a build server, may hold the pipe open for ever.
	pipeDelay = 2 * time.Second
)

// command returns a command that runs in a folder, and is killed with its children if ctx ends.
func command(ctx context.Context, folder, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = folder
	cmd.WaitDelay = pipeDelay
	killChildrenToo(cmd)
	// Git sets these for its hooks. They would point a command in the temporary checkout at the
	// user's own repository and index.
	repository := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(repository, name)
	})
	return cmd
}

// output runs a command, and returns its standard output without the last line end. If the command
// fails, the error quotes its first line that is marked as an error, as lsd's are, or else its last
// few lines.
func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return strings.TrimSuffix(stdout.String(), "\n"), nil
	}
	said := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(stdout.String()))
	if said == "" {
		return "", err
	}
	lines := strings.Split(said, "\n")
	if first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "error: ") }); first >= 0 {
		return "", errors.New(strings.TrimPrefix(lines[first], "error: "))
	}
	lines = lines[max(len(lines)-quotedLines, 0):]
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return "", fmt.Errorf("%s (%w)", strings.Join(lines, "; "), err)
}
