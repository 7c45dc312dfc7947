package cli

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

const modulePath = "github.com/lsd/lsd"

type versionResult struct {
	resultHeader
	Version     string `json:"version"`
	TraceFormat int    `json:"trace_format"`
	// TraceFormats are all that are read and written. TraceFormat is that of a run recorded from tick 0.
	TraceFormats []int           `json:"trace_formats"`
	SceneSchema  int             `json:"scene_schema"`
	Runtime      int             `json:"runtime"`
	Systems      []systemVersion `json:"systems"`
}

type systemVersion struct {
	Name        string `json:"name"`
	Versions    []int  `json:"versions"`
	Description string `json:"description"`
}

// toolVersion returns the version of this module in the running program.
func toolVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path != modulePath {
				continue
			}
			if module.Replace != nil { // a local replacement has no version, whatever go.mod requires
				module = module.Replace
			}
			if module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the versions of the tool, the trace format and each system",
		Example: "  lsd version --json",
		Args:    argCount(0, 0, "no argument"),
		RunE: func(*cobra.Command, []string) error {
			formats := []int{trace.Format, trace.Header{FirstTick: 1}.Format()}
			r := versionResult{a.resultHeader(true, nil), toolVersion(), trace.Format, formats, scene.SchemaVersion, runtime.Version, []systemVersion{}}
			for _, s := range a.registry.Systems() {
				if versions := a.registry.Versions(s.Name); s.Version == slices.Max(versions) {
					r.Systems = append(r.Systems, systemVersion{s.Name, versions, s.Description})
				}
			}
			return a.printResult(r, func(p *printer) {
				p.line(strong.s(when(a.program != defaultProgram, a.program+", built on ")+"lsd "+r.Version), plain.f(": trace formats %d and %d, scene schema %d, runtime %d", formats[0], formats[1], r.SceneSchema, r.Runtime))
				var rows [][]styled
				for _, s := range r.Systems {
					rows = append(rows, []styled{accent.s(s.Name), plain.s(strings.Trim(fmt.Sprint(s.Versions), "[]")), faint.s(s.Description)})
				}
				p.section("Systems and their behaviour versions", rows)
			})
		},
	}
}
