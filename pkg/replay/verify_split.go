package replay

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/pkg/trace"
)

// maxParts limits the parts of a split replay, because each part has to load a world. The limit
// does not depend on the number of workers, so neither does the result.
const maxParts = 64

// splitAtCheckpoints cuts a range into parts. Each part starts by restoring a checkpoint, and is
// compared up to and including the checkpoint that the next part restores.
func (s tickRange) splitAtCheckpoints(r *trace.Reader) []tickRange {
	var parts []tickRange
	rest := s
	for i := int64(1); i < maxParts; i++ {
		if cut, ok := r.Checkpoint(s.first + (s.last-s.first)*i/maxParts); ok && cut > rest.first && cut < s.last {
			parts = append(parts, tickRange{first: rest.first, last: cut})
			rest.first = cut + 1
		}
	}
	return append(parts, rest)
}

// verifySplit replays the parts of a range in parallel. It returns the result of the first part
// that does not pass, or the result for the whole range if all pass.
func verifySplit(ctx context.Context, r *trace.Reader, config runConfig, s tickRange, opts Options) (*Result, error) {
	parts := s.splitAtCheckpoints(r)
	probe, err := newChecker(ctx, r, config, opts)
	if err != nil {
		return nil, err
	}
	probe.close()
	if !probe.canRestore || len(parts) == 1 {
		return verify(ctx, r, config, s, opts)
	}
	perPart := opts
	perPart.Workers = max(opts.workers()/len(parts), 1)
	perPart.Progress = nil
	results, errs := make([]*Result, len(parts)), make([]error, len(parts))
	var done atomic.Int64
	var stopped atomic.Bool // parts start in order, so every part before a failing one has started
	var group errgroup.Group
	group.SetLimit(opts.workers())
	for i := 0; i < len(parts) && !stopped.Load(); i++ {
		group.Go(func() error {
			c, err := newChecker(ctx, r, config, perPart)
			if err == nil {
				defer c.close()
				results[i], err = c.verify(parts[i], perPart)
			}
			errs[i] = err
			if err != nil || !results[i].OK() {
				stopped.Store(true)
			}
			opts.progress(done.Add(parts[i].last-parts[i].first+1), s.last-s.first+1)
			return nil
		})
	}
	_ = group.Wait() // each part keeps its own error
	i := 0
	for i < len(parts)-1 && errs[i] == nil && results[i].OK() {
		i++
	}
	result, err := results[i], errs[i]
	if err == nil && result.Divergence != nil { // replay that part again to explain the divergence
		result.Divergence.Cause = NotRepeatable // stands if the second replay does not diverge
		var again *Result
		again, err = verify(ctx, r, config, parts[i], perPart)
		if err == nil && again.Divergence != nil {
			result = again
		}
	}
	if err != nil {
		return nil, err
	}
	result.Checked += parts[i].first - s.first
	return result, nil
}
