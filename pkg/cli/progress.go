package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	progressDelay    = 400 * time.Millisecond // work that ends sooner shows no bar
	progressInterval = 100 * time.Millisecond
	barWidth         = 24
	eraseLine        = "\r\x1b[K"
)

// progress draws a progress bar from its own goroutine. The work only stores two counters.
type progress struct {
	done, total atomic.Int64
	note        atomic.Pointer[string] // follows the verb
	quit        chan struct{}
	drawing     sync.WaitGroup
}

// showProgress starts the bar and returns the function that updates it. It returns nil with
// --quiet, or if stderr is not a terminal.
func (a *app) showProgress(verb, unit string) func(done, total int64) {
	p := &a.progress
	p.stop()
	if a.quiet || !isTerminal(a.stderr) {
		return nil
	}
	p.quit = make(chan struct{})
	p.total.Store(0)
	p.note.Store(new(""))
	p.drawing.Go(func() { p.draw(newPrinter(a.stderr, a.color), verb, unit) })
	return func(done, total int64) {
		p.done.Store(done)
		if p.total.Load() != total {
			p.total.Store(total)
		}
	}
}

func (p *progress) draw(out *printer, verb, unit string) {
	ticker := time.NewTicker(progressInterval)
	began := time.Now()
	drawn := false
	defer ticker.Stop()
	for {
		select {
		case <-p.quit:
			out.write(when(drawn, eraseLine))
			return
		case now := <-ticker.C:
			if total := p.total.Load(); total == 0 {
				began = now // the time spent loading does not count towards the rate
			} else if now.Sub(began) >= progressDelay {
				out.write(eraseLine + out.render(progressLine(verb+*p.note.Load(), unit, p.done.Load(), total, now.Sub(began), out.columns())...))
				drawn = true
			}
		}
	}
}

// progressLine returns a line narrower than columns, because a line that wraps cannot be erased. To
// fit, it drops the bar first and then the other parts from the right.
func progressLine(verb, unit string, done, total int64, elapsed time.Duration, columns int) []styled {
	fraction := min(float64(done)/float64(total), 1)
	left := ""
	if done > 0 {
		const longest = float64(1000 * time.Hour)
		left = fmt.Sprintf(", %v left", time.Duration(min(float64(elapsed)*(1-fraction)/fraction, longest)).Round(time.Second))
	}
	line := []styled{plain.s(verb), plain.f(" %3d%%", int(100*fraction)), faint.f("  %s %s/s", withCommas(int64(float64(done)/elapsed.Seconds())), unit), faint.s(left)}
	spare := columns - 1
	for i, s := range line {
		spare -= len(s.text)
		if spare < 0 {
			return line[:i]
		}
	}
	if spare <= barWidth {
		return line
	}
	filled := int(fraction * barWidth)
	return slices.Insert(line, 1, plain.s(" "), accent.s(strings.Repeat("━", filled)), faint.s(strings.Repeat("─", barWidth-filled)))
}

// stop erases the bar, so that something else can be printed.
func (p *progress) stop() {
	if p.quit != nil {
		close(p.quit)
		p.drawing.Wait()
		p.quit = nil
	}
}
