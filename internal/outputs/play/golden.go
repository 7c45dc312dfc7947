package play

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

// goldenName matches the names that a page may give a golden. None of them leaves the folder.
var goldenName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]{0,63}$`)

// errExists is the cause of a refusal that the page can overrule, by asking to replace the golden.
var errExists = errors.New("a golden has this name already")

// saveGolden plays the inputs so far on the scene's files, records that as a golden, and has the
// gate check it before it takes its name. It returns the golden's path.
func (g *game) saveGolden(name string, replace bool) (string, error) {
	if filepath.Ext(name) == replay.Extension {
		name = name[:len(name)-len(replay.Extension)]
	}
	path := filepath.Join(g.Goldens, name+replay.Extension)
	_, statErr := os.Lstat(path)
	switch {
	case !goldenName.MatchString(name) || !filepath.IsLocal(name):
		return "", fault.New(fault.Usage, "%q is no name for a golden", name).Hintf("use up to 64 letters, digits, dots, dashes and underscores")
	case statErr == nil && !replace:
		return "", fault.New(fault.Usage, "%w", errExists).At(path).Hintf("choose another name, or replace it")
	case g.editErr != nil:
		return "", fault.New(fault.Scene, "the scene's files have an error, so the gate would fail").Hintf("mend it, and save the golden then")
	case g.take.steps == 0:
		return "", fault.New(fault.Usage, "nothing has been played yet").Hintf("play at least one tick")
	case g.take.world.Failure() != nil:
		return "", fault.New(fault.Run, "the run fails, so the gate would too").Hintf("go back, and play on from before the failure")
	}
	t, err := loadTake(g.worlds, g.take.project, g.Options)
	if err != nil {
		return "", err
	}
	defer t.close()
	if err := g.record(t, path, scene.Tick(g.take.steps)); err != nil {
		return "", err
	}
	if err := t.playTo(g.take.steps, &g.log, t.step); err != nil {
		return "", err
	}
	if err := t.recording.Close(); err != nil {
		return "", err
	}
	if failure := t.world.Failure(); failure != nil {
		return "", fault.New(fault.Run, "the gate would fail: %s", failure.Error()).Hintf("play on until the check holds")
	}
	if t.world.Hashes() != g.take.world.Hashes() {
		return "", errNotRepeatable()
	}
	if err := g.gate(t.recording.file.Partial()); err != nil {
		return "", err
	}
	return path, t.commit()
}

// gate returns why the gate does not pass a trace, or nil.
func (g *game) gate(path string) error {
	verdicts, err := replay.Gate{Paths: []string{path}, Examples: g.Examples}.Run(g.worlds, g.Options)
	switch {
	case err != nil:
		return err
	case verdicts[0].Err != nil:
		cause := fault.From(verdicts[0].Err, fault.Run)
		return fault.New(cause.Code, "the gate would fail: %s", cause.Message).Hintf("%s", cause.Hint)
	case !verdicts[0].OK:
		return fault.New(fault.Run, "the gate would fail: %s", report.Headline(verdicts[0])).Hintf("`lsd selftest` finds a system that does not repeat")
	}
	return nil
}
