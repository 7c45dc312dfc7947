package export

import (
	"context"
	"io"

	"github.com/lsd/lsd/internal/outputs/glb"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/trace"
)

// Animation writes the request's objects and ticks as a binary glTF file.
func Animation(ctx context.Context, out io.Writer, r *trace.Reader, req Request, opts replay.Options) (glb.Summary, error) {
	j := &job{Request: req, reader: r, header: r.Header()}
	if err := j.check(kind{objects: true, ticks: true, every: true}); err != nil {
		return glb.Summary{}, err
	}
	rows, err := j.selectedRows()
	if err != nil {
		return glb.Summary{}, err
	}
	return glb.Write(ctx, out, r, rows, j.ticks, opts)
}
