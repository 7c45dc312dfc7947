//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// Someone sends a trace of a program, and a manifest that leaves a file when its program starts. The
// trace is forged in every way that could name that manifest or its command.
func TestNoVerbLetsATraceStartAProcess(t *testing.T) {
	root := t.TempDir()
	theirs, ours, started := filepath.Join(root, "theirs"), filepath.Join(root, "ours"), filepath.Join(root, "started")
	command := "[sh, -c, 'touch " + started + "; exec balls']"
	manifest := "{edition: 2, ticks: 4, members: [{id: sim, program: " + command + ", params: {fault: check}}]}"
	must(t, os.Mkdir(theirs, 0o777))
	must(t, os.MkdirAll(filepath.Join(ours, "inside"), 0o777))
	must(t, os.WriteFile(filepath.Join(theirs, "scene.yaml"), []byte(manifest), 0o666))
	must(t, os.Symlink(theirs, filepath.Join(ours, "link")))
	must(t, os.Symlink(filepath.Join(theirs, "scene.yaml"), filepath.Join(ours, "inside", "scene.yaml")))
	must(t, os.WriteFile(filepath.Join(ours, "plain.yaml"), []byte("{members: [{id: sim, objects: [{oid: a}]}]}"), 0o666))

	forgeries := map[string]trace.Settings{
		"beside":   {Scene: "../theirs"},
		"linked":   {Scene: "link/scene.yaml"},
		"inside":   {Scene: "inside"},
		"example":  {Example: "../theirs"},
		"override": {Scene: "plain.yaml", Sets: []string{"sim.program=" + command}},
	}
	opts := replay.Options{Registry: systems.Builtin()}
	project, err := scene.Build(theirs, scene.Options{Roles: opts.Registry.Roles()})
	must(t, err)
	for name, settings := range forgeries {
		run, err := replay.Plan{Project: project, Header: trace.Header{Settings: settings}}.Load(t.Context(), opts)
		must(t, err)
		if _, err := run.RecordFile(filepath.Join(ours, name+".lsdt")); run.World.Failure() == nil {
			t.Fatalf("the run must fail its check, so that shrink takes it: %v", err)
		}
		must(t, run.World.Close())
	}
	writeUnplayedProgram(t, filepath.Join(ours, "beside.lsdt"), filepath.Join(ours, "unplayed.lsdt"))
	must(t, os.Remove(started)) // which shows that a start would be seen

	lsd := func(line string) []byte {
		cmd := exec.CommandContext(t.Context(), "lsd", strings.Split(line, " ")...)
		cmd.Dir = ours
		output, _ := cmd.CombinedOutput()
		if os.Remove(started) == nil || bytes.Contains(output, []byte("goroutine ")) {
			t.Errorf("lsd %s started the program, or panicked:\n%s", line, output)
		}
		return output
	}
	for name := range forgeries {
		lsd("gate " + name + ".lsdt --update")
	}
	if output := lsd("replay unplayed.lsdt --against lsd"); !bytes.Contains(output, []byte("diverges")) {
		t.Errorf("the older build was not needed:\n%s", output)
	}
	lines := []string{
		"build T -o built", "calibrate T --fit sim.gain=0..1", "describe T --at 2", "diff T linked.lsdt", "export T -o poses.csv", "export T -o exported/", "run exported",
		"gate T --against lsd", "gate --add T --scene plain.yaml", "import T -o imported.lsdt", "record -o new.lsdt --scene T",
		"recover T -o saved.lsdt", "render T --size 8x8 -o picture.png", "replay T --against lsd", "replay T --seek 2", "run T",
		"play T --no-open", "run plain.yaml --inputs T", "selftest T", "serve T", "shrink T -o small.lsdt", "view T",
	}
	for _, line := range lines {
		lsd(strings.ReplaceAll(line, " T", " beside.lsdt"))
	}
	takesNoFile := []string{"completion", "help", "init", "schema", "version"}
	verbs := regexp.MustCompile(`(?m)^([a-z]+)\t`).FindAllStringSubmatch(string(lsd("__complete ")), -1)
	if len(verbs) < 10 {
		t.Fatalf("found only the verbs %v", verbs)
	}
	for _, verb := range verbs {
		tried := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, verb[1]+" ") })
		if !tried && !slices.Contains(takesNoFile, verb[1]) {
			t.Errorf("the verb %s is not tried", verb[1])
		}
	}
}

// writeUnplayedProgram copies tick 0 of a trace, and leaves its program out of the list of systems. The
// copy then loads with no manifest, and diverges.
func writeUnplayedProgram(t *testing.T, from, to string) {
	r, err := trace.OpenFile(from)
	must(t, err)
	defer r.Close()
	cursor, err := r.From(0)
	must(t, err)
	cursor.Next()
	frame, err := cursor.Frame()
	must(t, err)
	h := r.Header()
	h.Schema.Systems, h.Schema.RunOrder = nil, nil
	var data bytes.Buffer
	w, err := trace.NewWriter(&data, h)
	must(t, err)
	must(t, w.Tick(frame, cursor.Record().Marks))
	must(t, w.End(trace.Complete, nil, frame))
	must(t, os.WriteFile(to, data.Bytes(), 0o666))
}
