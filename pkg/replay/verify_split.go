package replay

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/pkg/trace"
)

// maxParts is how many parts a split replay has at most. It does not depend on
// the workers, so neither does the verdict; each part costs the load of a world.
const maxParts = 64

// parts cuts a stretch at checkpoints, so that each part starts with a restore
// and is compared up to and with the tick that the next one restores.
func (s tickRange) splitAtCheckpoints(r *trace.Reader) []tickRange {
	var parts []tickRange
	rest := s
	for i := int64(1); i < maxParts; i++ {
		if cut, ok := r.Checkpoint(s.first + (s.last-s.first)*i/maxParts); ok && cut > rest.first && cut < s.last {
			parts, rest.first = append(parts, tickRange{first: rest.first, last: cut}), cut+1
		}
	}
	return append(parts, rest)
}

// verifySplit gives the verdict of the first part that does not pass, or else of all.
func verifySplit(ctx context.Context, r *trace.Reader, s tickRange, opts Options) (*Result, error) {
	config, parts := recordedConfig(r), s.splitAtCheckpoints(r)
	probe, err := newChecker(ctx, r, config, opts)
	if err != nil {
		return nil, err
	}
	if probe.close(); !probe.canRestore || len(parts) == 1 {
		return verify(ctx, r, config, s, opts)
	}
	perPart := opts
	perPart.Workers, perPart.Progress = max(opts.workers()/len(parts), 1), nil
	results, errs := make([]*Result, len(parts)), make([]error, len(parts))
	var done atomic.Int64
	var stopped atomic.Bool // parts start in order, so all before one that fails are under way
	var group errgroup.Group
	group.SetLimit(opts.workers())
	for i := 0; i < len(parts) && !stopped.Load(); i++ {
		group.Go(func() error {
			c, err := newChecker(ctx, r, config, perPart)
			if err == nil {
				defer c.close()
				results[i], err = c.verify(parts[i], perPart)
			}
			if errs[i] = err; err != nil || !results[i].OK() {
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
	if err == nil && result.Divergence != nil { // again, to explain it
		result.Divergence.Cause = NotRepeatable // if it does not come again
		var again *Result
		if again, err = verify(ctx, r, config, parts[i], perPart); err == nil && again.Divergence != nil {
			result = again
		}
	}
	if err != nil {
		return nil, err
	}
	result.Checked += parts[i].first - s.first
	return result, nil
}
