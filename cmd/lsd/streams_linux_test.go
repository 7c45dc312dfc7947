package main

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func (w workspace) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.dir, name))
	must(w.t, err)
	return string(data)
}

// streamCase is a shell line around a command that writes to a link to target. It leaves the output in
// the file got, between the texts before and after.
type streamCase struct {
	target, shell, before, after string
	onStdout                     bool
}

func streamCases() []streamCase {
	return []streamCase{
		{"/dev/stdout", "printf earlier > got; %s >> got", "earlier", "", true},
		{"/dev/stdout", "%s 2>&1 | cat > got", "", "", true},
		{"/dev/stderr", "{ printf earlier >&2; %s; printf later >&2; } 2> got", "earlier", "later", false},
		{"/proc/self/fd/7", "{ printf earlier >&7; %s; printf later >&7; } 7> got", "earlier", "later", false},
		{"/dev/fd/7", "%s 7>&1 > /dev/null | cat > got", "", "", false}, // as process substitution does
		{"fifo", "cat fifo > got & %s && wait", "", "", false},
	}
}

func TestEveryOutputIsWrittenThroughAStream(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.expect(0, "", `printf 'tick,x\n0,1\n1,2\n' > log.csv && lsd import log.csv -o log.lsdt && mkfifo fifo`, nil)
	timings := regexp.MustCompile(`time="[^"]*"|[\d.]+ ?[µnm]?s\b`)
	for _, line := range append(writingLines(), "import log.csv -o log.lsdt") {
		command, file := line[:strings.LastIndexByte(line, ' ')], line[strings.LastIndexByte(line, ' ')+1:]
		if filepath.Ext(file) == "" { // a folder
			continue
		}
		link := "link" + filepath.Ext(file)
		w.expect(0, "", "lsd "+line, nil)
		want := w.read(file)
		for _, c := range streamCases() {
			flags := ""
			if c.onStdout && strings.HasPrefix(line, "serve") {
				continue
			}
			if c.onStdout && strings.HasPrefix(line, "gate") {
				flags = " --quiet"
			}
			shell := fmt.Sprintf("ln -sf %s %s; ", c.target, link) + fmt.Sprintf(c.shell, "lsd "+command+" "+link+flags)
			w.expect(0, "", shell, nil)
			got := w.read("got")
			if strings.HasPrefix(line, "gate") {
				got, want = timings.ReplaceAllString(got, ""), timings.ReplaceAllString(want, "")
			}
			if got != c.before+want+c.after {
				t.Errorf("%s: wrote %d bytes that start with %.20q, expected %d", shell, len(got), got, len(c.before+want+c.after))
			}
		}
		w.expect(0, "", "lsd "+command+" /dev/null && test -c /dev/null", nil)
	}
}

func TestWhatAStreamChangesForAVerb(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for _, c := range []struct {
		status        int
		mention, line string
	}{
		// A log that starts with a report is still a log.
		{0, "", "for i in 1 2; do lsd gate p/golden -q --junit /dev/stdout >> log; done; test $(grep -c '<?xml' log) = 2"},
		{0, `"files"`, "lsd export old.lsdt -o /dev/stdout --json | cmp - old.csv"},
		{0, "", "lsd render old.lsdt --size 16x16 --to 1 --every 1 -o two/ && lsd render old.lsdt --size 16x16 --to 1 --every 1 -o /dev/stdout > got && cat two/* | cmp - got"},
		{0, "", "mkdir g && lsd run p -o /dev/stdout > g/a.lsdt && lsd gate g"},
		{0, "", "lsd serve p --envs 2 -o /dev/null && test ! -e /dev/null-0"},
		{2, "answers on stdout", "lsd serve p -o /dev/stdout > got"},
		{2, "answers on stdout", "lsd record -o /dev/stdout > got"},
		{2, "takes one trace", "lsd serve p --envs 2 -o /dev/fd/7 7> got"},
		{2, "is not open", "lsd run p -o /dev/fd/99"},
		{2, "not open for writing", "lsd run p -o /dev/stdin < old.lsdt"},
		{2, "error: missing.yaml", "lsd run missing.yaml -o /dev/stderr"},
	} {
		w.expect(c.status, c.mention, c.line, nil)
	}
}

func TestEachFolderIsSyncedOnceAfterItsNewNames(t *testing.T) {
	t.Parallel()
	needStrace(t)
	w := workspace{t, t.TempDir()}
	w.expect(0, "", "mkdir root", nil)
	calls := regexp.MustCompile(`rename|fsync\(\d+<.*/(root[a-z/]*)>`) // no file's name is only letters
	for line, want := range map[string]string{
		"run --example yard --ticks 1 -o root/a.lsdt":                  "rename root",
		"run --example yard --ticks 1 -o root/b/c/a.lsdt":              "root root/b rename root/b/c",
		"render --example yard --size 8x8 --to 2 --every 1 -o root/d/": "root rename rename rename root/d",
		"build --example yard -o root/e":                               `root( rename)+ root/e`,
	} {
		w.expect(0, "", "strace -f -y -o calls -e trace=fsync,/^rename -e signal=none lsd "+line, nil)
		var got []string
		for text := range strings.Lines(w.read("calls")) {
			if call := calls.FindStringSubmatch(text); call != nil && !strings.Contains(text, "resumed") {
				got = append(got, cmp.Or(call[1], "rename"))
			}
		}
		if !regexp.MustCompile("^" + want + "$").MatchString(strings.Join(got, " ")) {
			t.Errorf("%s: the renames and the synced folders are %q, expected %q", line, got, want)
		}
	}
}

func needStrace(t *testing.T) {
	t.Helper()
	if err := exec.CommandContext(t.Context(), "strace", "true").Run(); err != nil {
		t.Skipf("needs strace: %v", err)
	}
}

func TestAFailedSyncOfTheFolderNamesNoPartialFile(t *testing.T) {
	t.Parallel()
	needStrace(t)
	w := workspace{t, t.TempDir()}
	const badDisk = "strace -f -o calls -e trace=fsync -e inject=fsync:error=EIO -P $PWD/root "
	w.expect(2, "power cut", "mkdir root; "+badDisk+"lsd run --example yard --ticks 1 -o root/a.lsdt --json > got", nil)
	w.expect(0, "", "lsd replay root/a.lsdt && ! grep partial got >&2", nil)
}

func TestAGateAppendsItsReportAndItsAnswerToALog(t *testing.T) {
	t.Parallel()
	w := workspace{t, t.TempDir()}
	w.expect(0, "", "lsd init p", nil)
	for flag, isAnswer := range map[string]func(string) bool{
		"":       func(text string) bool { return strings.Contains(text, "1 passed") },
		"--json": func(text string) bool { return json.Valid([]byte(text)) && strings.Contains(text, `"ok":true`) },
	} {
		w.expect(0, "", "cd p; echo earlier > log; lsd gate --junit /dev/stdout >> log "+flag, nil)
		log := w.read("p/log")
		parts := regexp.MustCompile(`(?s)\Aearlier\n(.*)(<\?xml.*</testsuites>)(.*)`).FindStringSubmatch(log)
		if parts == nil || xml.Unmarshal([]byte(parts[2]), new(struct{})) != nil || !isAnswer(parts[1]+parts[3]) {
			t.Errorf("with %q the log is:\n%s", flag, log)
		}
	}
}
