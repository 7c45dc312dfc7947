package against

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// play has the older build record the golden's scene and inputs up to a tick, and returns that
// tick's state. Its errors continue a sentence that starts with the build's name.
func (b *Build) play(ctx context.Context, golden *trace.Reader, tick int64) (*state.Frame, error) {
	goldenPath, err := filepath.Abs(golden.Name())
	if err != nil || golden.Name() == "" {
		return nil, errors.New("cannot play a trace that is not in a file")
	}
	folder, err := os.MkdirTemp(b.folder, "run-")
	if err == nil {
		defer func() { _ = os.RemoveAll(folder) }() // Close tries again
		// A program reads the nearest settings file, so an empty one hides any in the folders above.
		err = os.WriteFile(filepath.Join(folder, ".lsd.yaml"), []byte("{}\n"), 0o666)
	}
	if err != nil {
		return nil, fmt.Errorf("has no folder to work in: %w", err)
	}
	executable, sceneArgs, err := b.invocation(ctx, golden)
	if err != nil {
		return nil, err
	}
	verb := func(args ...string) error {
		cmd := command(ctx, folder, executable, append(args, "--quiet")...)
		cmd.Env = slices.DeleteFunc(cmd.Env, func(v string) bool { return strings.HasPrefix(v, "LSD_") || strings.HasPrefix(v, "GITHUB_") })
		_, err := output(cmd)
		return err
	}
	if sceneArgs == nil {
		if err := verb("export", goldenPath, "-o", "scene/"); err != nil {
			return nil, fmt.Errorf("cannot read the golden: %w", err)
		}
		sceneArgs = []string{"scene"}
	}
	// The inputs come from the golden itself, because a table of inputs drops samples that change no
	// value. A run that fails still leaves its trace, so the exit status matters only if there is none.
	runErr := verb(slices.Concat([]string{"run"}, sceneArgs, []string{
		"--inputs", goldenPath, "--ticks", strconv.FormatInt(tick, 10),
		"--detail", "checkpoints", "--checkpoint-every", strconv.FormatInt(max(tick, 1), 10), "-o", "old.lsdt",
	})...)
	played, err := trace.OpenFile(filepath.Join(folder, "old.lsdt"))
	if err != nil {
		return nil, fmt.Errorf("cannot play the golden: %w", cmp.Or(runErr, errors.New("it recorded no trace that this program can read")))
	}
	defer played.Close()
	frame, err := reproduce(ctx, golden, played, tick)
	if err != nil {
		return nil, fmt.Errorf("does not reproduce the golden: %w", err)
	}
	return frame, nil
}

// invocation returns the executable that plays a golden. If the golden has a program, which only a
// manifest can start, it also returns that manifest and the golden's overrides as arguments.
func (b *Build) invocation(ctx context.Context, golden *trace.Reader) (executable string, sceneArgs []string, err error) {
	h := golden.Header()
	if !h.Bundle.HasProgram() {
		executable, err = b.executable(ctx)
		return executable, nil, err
	}
	// The manifest's path may come from the trace, which must not choose what is started. So it is used
	// only if the caller has built that manifest already, which is when the trace's programs can play.
	if !slices.ContainsFunc(h.Bundle.Members, func(m *scene.Member) bool { return m.Program != nil && m.Program.CanPlay() }) {
		return "", nil, errors.New("cannot play the golden: it has a program, and only a manifest on disk starts one")
	}
	manifest := filename.Canonical(cmp.Or(b.Scene, filepath.Join(filepath.Dir(golden.Name()), filepath.FromSlash(h.Settings.Scene))))
	executable = b.program
	if b.revision != nil {
		manifest, err = b.revision.locate(manifest)
		if err == nil {
			executable, err = os.Executable()
		}
	}
	sceneArgs = []string{manifest}
	if step := h.Settings.Rate.Step(); step != 0 {
		sceneArgs = append(sceneArgs, "--set=step="+step.String())
	} else if h.Settings.Rate != 0 {
		sceneArgs = append(sceneArgs, fmt.Sprintf("--rate=%d", h.Settings.Rate))
	}
	for _, set := range h.Settings.Sets {
		sceneArgs = append(sceneArgs, "--set="+set)
	}
	return executable, sceneArgs, err
}
