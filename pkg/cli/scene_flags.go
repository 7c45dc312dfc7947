package cli

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// sceneFlags are the flags of every verb that builds a scene: which scene, and with what overrides.
type sceneFlags struct {
	example string
	rate    int
	sets    []string
	files   fs.FS // no flag; nil for the operating system's
}

func (s *sceneFlags) addFlags(cmd *cobra.Command) {
	addExample(cmd, &s.example, "", "use the embedded example `NAME` as the scene")
	s.addOverrides(cmd)
}

// addOverrides adds the flags that change a scene, without the one that chooses it.
func (s *sceneFlags) addOverrides(cmd *cobra.Command) {
	cmd.Flags().IntVar(&s.rate, "rate", 0, "play at `HZ` ticks a second, not the manifest's rate")
	cmd.Flags().StringArrayVar(&s.sets, "set", nil, "override `KEY=VALUE`, where KEY is member.param,\nmember/glob.column or edition; repeatable")
}

// withSets returns the flags with other values of --set.
func (s sceneFlags) withSets(sets []string) sceneFlags {
	s.sets = sets
	return s
}

func addExample(cmd *cobra.Command, to *string, fallback, usage string) {
	cmd.Flags().StringVar(to, "example", fallback, usage)
	var names []string
	for _, e := range examples.List() {
		names = append(names, e.Name)
	}
	completeFrom(cmd, "example", names...)
}

// build builds the scene that the arguments name. The default is the working folder.
func (a *app) build(cmd *cobra.Command, s sceneFlags, args []string) (*scene.Project, error) {
	path, opts := ".", scene.Options{Roles: a.registry.Roles(), Rate: scene.Rate(s.rate), Sets: s.sets, FS: s.files}
	switch {
	case s.rate <= 0 && cmd.Flags().Changed("rate"):
		return nil, errBadRate(s.rate)
	case s.example != "" && len(args) > 0:
		return nil, fault.New(fault.Usage, "both a scene and --example are given").Hintf("keep one of them")
	case s.example != "":
		if _, err := examples.Files(s.example); err != nil {
			return nil, err
		}
		path, opts.FS = s.example, examples.FS()
	case len(args) > 0:
		path = args[0]
	}
	project, err := scene.Build(path, opts)
	if err == nil && s.example != "" {
		project.Reads = nil // an example's files are embedded, not on disk
	}
	return project, err
}

// load loads a plan of the scene that [app.build] built. After a scene error, it tries again
// without each --set in turn. If leaving one out fixes the error, the message names that --set.
func (a *app) load(cmd *cobra.Command, s sceneFlags, args []string, plan replay.Plan, opts replay.Options) (*replay.Run, error) {
	run, loadErr := plan.Load(cmd.Context(), opts)
	if loadErr == nil || fault.From(loadErr, fault.Run).Code != fault.Scene {
		return run, loadErr
	}
	for i, set := range s.sets {
		without := s.withSets(slices.Delete(slices.Clone(s.sets), i, i+1))
		var err error
		plan.Project, err = a.build(cmd, without, args)
		if err != nil {
			continue
		}
		run, err = plan.Load(cmd.Context(), opts)
		if err == nil {
			_ = run.World.Close() // it was loaded only to see whether it loads
			fault.From(loadErr, fault.Scene).Message += ", because of --set " + set
			break
		}
	}
	return nil, loadErr
}

// isTrace reports whether a path is a trace rather than a scene or a table, by its extension or its
// first bytes.
func isTrace(path string) bool {
	ext := filepath.Ext(path)
	return ext == replay.Extension || ext == ".partial" || filename.Sniff(path, trace.Sniff)
}

// openTrace opens a trace that was given in place of a scene. It is an error to combine one with
// the scene flags.
func (s sceneFlags) openTrace(path string) (*trace.Reader, error) {
	if s.example != "" || s.rate != 0 || s.sets != nil {
		return nil, fault.New(fault.Usage, "--example, --rate and --set are for a scene, not a trace").Hintf("leave them out")
	}
	return trace.OpenFile(path)
}

// addTodaysScene adds --scene, for a verb that plays a trace.
func addTodaysScene(cmd *cobra.Command, path *string) {
	cmd.Flags().Var(pathFlag{path}, "scene", "play today's files of `SCENE`, not the ones in the\ntrace; a trace with a program needs this")
}

// buildToday builds today's files of a scene with the overrides that a trace was recorded with.
func (a *app) buildToday(path string, r *trace.Reader) (*scene.Project, error) {
	return scene.Build(path, replay.BuildOptions(r, replay.Options{Registry: a.registry}))
}

// errBadRate refuses a --rate that is out of range. A build would take 0 for no rate, and less for a step.
func errBadRate(rate int) error {
	return fault.New(fault.Usage, "expected a rate from 1 to %d, found %d", scene.MaxRate, rate).Hintf("the rate is whole ticks a second")
}
