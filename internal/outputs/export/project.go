package export

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Project returns a trace's scene and inputs as the files of a built scene.
// Running that scene reproduces the trace's hashes.
func Project(ctx context.Context, r *trace.Reader, opts replay.Options) ([]scene.File, error) {
	h, ending := r.Header(), r.Ending()
	if h.Settings.Imported {
		return nil, fault.New(fault.Trace, "the trace was imported from a log, so it has no scene to write").At(r.Name()).Hintf("export a table, as with -o log.parquet")
	}
	if h.FirstTick > 0 {
		return nil, fault.New(fault.Trace, "the trace starts at tick %d, so no scene with its inputs would reproduce it", h.FirstTick).At(r.Name()).
			Hintf("export a table, as with -o poses.parquet")
	}
	if err := checkEmbedded(h.Bundle.Files); err != nil {
		return nil, err
	}
	bundle := *h.Bundle
	bundle.Members = nil
	for _, m := range h.Bundle.Members {
		pinned := *m
		if i := slices.IndexFunc(h.Schema.Systems, func(s state.System) bool { return s.Name == m.Role }); i >= 0 {
			pinned.Version = h.Schema.Systems[i].Version
		}
		bundle.Members = append(bundle.Members, &pinned)
	}
	project := scene.Project{Bundle: &bundle, Length: scene.Tick(ending.Tick)}
	if ending.Failure != nil {
		project.Length = scene.Tick(ending.Failure.Tick)
	}
	var inputs bytes.Buffer
	summary, err := Table(ctx, &inputs, table.Parquet, r, Request{Table: "inputs", Every: 1}, opts)
	if err == nil && summary.Rows > 0 {
		project.Inputs, err = scene.ParseInputs("inputs.parquet", inputs.Bytes())
	}
	if err != nil {
		return nil, err
	}
	return project.Files()
}

// checkEmbedded rejects embedded files at paths that a build never produces. A trace may come from
// anyone, and some files, such as .git/config, make other programs run commands.
func checkEmbedded(files []scene.File) error {
	for _, f := range files {
		if top, _, nested := strings.Cut(f.Name, "/"); !nested || !slices.Contains([]string{"meshes", "sounds", "files"}, top) || strings.Contains(f.Name, "/.") {
			return fault.New(fault.Trace, "the trace holds the file %q, which is hidden or lies outside meshes/, sounds/ and files/", f.Name).
				Hintf("nothing was written; its tables can still be exported one by one, with --table")
		}
	}
	return nil
}
