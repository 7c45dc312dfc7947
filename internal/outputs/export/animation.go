package export

import (
	"cmp"
	"context"
	"io"

	"github.com/lsd/lsd/internal/base/fieldview"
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
	_, noMatch := j.selectedRows()
	if noMatch != nil && fieldview.Tables(j.header.Schema) == nil {
		return glb.Summary{}, noMatch
	}
	summary, err := glb.Write(ctx, out, r, cmp.Or(req.Object, "*"), j.ticks, opts)
	if err == nil && summary.Objects == 0 {
		return summary, noMatch
	}
	return summary, err
}
