// Command peers times lsd and other physics engines on the standard scenes, and
// prints a Markdown table. The engines take turns, so that a change in the
// machine's speed meets all alike. From the repository's root:
//
//	(cd bench/peers && npm ci)
//	go run ./bench/peers
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
)

func main() {
	rounds := flag.Int("rounds", 5, "runs of each engine on each scene, of which the best counts")
	ticks := flag.Int("ticks", 300, "ticks in a run")
	only := flag.String("scene", "", "pile, spheres or pyramid; by default all")
	folder := flag.String("dir", "bench/peers", "the folder that holds peer.js")
	flag.Parse()
	scenes := slices.DeleteFunc(layouts(), func(l layout) bool { return *only != "" && l.name != *only })

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	c := contest{engines: engines(*folder), scenes: scenes, best: map[heat]result{}}
	err := c.run(ctx, *rounds, *ticks, os.Stderr)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(2)
	}
	fmt.Printf("Milliseconds a tick: the mean over %d ticks, in the best of %d rounds.\n\n%s", *ticks, *rounds, c.table())
}

// heat is one engine on one scene.
type heat struct {
	scene, engine string
	threads       int
}

type contest struct {
	engines []engine // lsd first
	scenes  []layout
	best    map[heat]result
}

func (c *contest) run(ctx context.Context, rounds, ticks int, progress io.Writer) error {
	if rounds < 1 || ticks < 1 || len(c.scenes) == 0 {
		return errors.New("there is nothing to run; see -help")
	}
	for round := range rounds {
		for _, l := range c.scenes {
			_, _ = fmt.Fprintf(progress, "round %d of %d: %s\n", round+1, rounds, l.name)
			for _, e := range c.engines {
				for threads := 1; threads <= e.threads; threads++ {
					r, err := e.play(ctx, l, threads, ticks)
					if err != nil {
						return fmt.Errorf("%s on %s: %w", e.name, l.name, err)
					}
					if h := (heat{l.name, e.name, threads}); round == 0 || r.Millis < c.best[h].Millis {
						c.best[h] = r
					}
				}
			}
		}
	}
	return nil
}

func (c *contest) table() string {
	var b strings.Builder
	b.WriteString("| scene | engine | 1 thread | 2 threads | lsd ÷ engine, 1 | lsd ÷ engine, 2 | mean height (m) |\n")
	b.WriteString("| --- | --- | --: | --: | --: | --: | --: |\n")
	for _, l := range c.scenes {
		for i, e := range c.engines {
			var times, ratios [2]string
			for n := range e.threads {
				millis := c.best[heat{l.name, e.name, n + 1}].Millis
				if times[n] = fmt.Sprintf("%.2f", millis); i > 0 {
					ratios[n] = fmt.Sprintf("%.2f", c.best[heat{l.name, c.engines[0].name, n + 1}].Millis/millis)
				}
			}
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %s | %s | %.3f |\n", l.name, e.name, times[0], times[1], ratios[0], ratios[1], c.best[heat{l.name, e.name, 1}].Height)
		}
	}
	return b.String()
}
