// Command report runs the benchmarks beside their peers and baselines, and prints
// each figure with its target, and whether that holds. With -write it also puts
// the figures, without their targets, into docs/performance.md. From the
// repository's root:
//
//	go run ./bench/report [-only NAME,…] [-write]
//
// It exits with 1 if a target is missed, and with 2 if a benchmark fails.
// tables.go lists the figures; the benchmarks themselves are plain Go ones.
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
	"time"
)

const pagePath = "docs/performance.md"

func main() {
	only := flag.String("only", "", "run just these tables, by `names` with commas between; \"all\" includes the long ones:\n"+strings.Join(names(tables()), ", "))
	write := flag.Bool("write", false, "put the tables that were measured into "+pagePath)
	rounds := flag.Int("rounds", 0, "take `N` turns in every benchmark, in place of its own number")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	missed, err := report(ctx, *only, *rounds, *write)
	stop()
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "report:", err)
		os.Exit(2)
	case missed > 0:
		os.Exit(1)
	}
}

func report(ctx context.Context, only string, rounds int, write bool) (missed int, err error) {
	chosen, err := choose(tables(), only)
	_, absent := os.Stat(pagePath)
	switch {
	case err != nil:
		return 0, err
	case flag.NArg() > 0:
		return 0, fmt.Errorf("unexpected argument %q; choose tables with -only", flag.Arg(0))
	case absent != nil:
		return 0, fmt.Errorf("%w; run this from the repository's root", absent)
	}
	folder, err := os.MkdirTemp("", "lsd-bench")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()

	r := &runner{folder: folder, rounds: rounds}
	out := printer{out: os.Stdout}
	began := time.Now()
	for i, t := range chosen {
		fmt.Fprintf(os.Stderr, "[%d/%d, %v] %s\n", i+1, len(chosen), time.Since(began).Round(time.Second), t.name)
		measured, failed := r.measure(ctx, t)
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if failed == nil {
			failed = out.table(t, measured, write)
		}
		if failed != nil { // the other tables are still worth having
			err = errors.Join(err, fmt.Errorf("%s: %w", t.name, failed))
		}
	}
	fmt.Printf("%d of %d targets hold, in %v.\n", out.held, out.held+out.missed, time.Since(began).Round(time.Second))
	if out.unmeasured != nil {
		fmt.Printf("Not measured: %s.\n", strings.Join(out.unmeasured, ", "))
	}
	return out.missed, err
}

// printer prints tables, and keeps the score.
type printer struct {
	out          io.Writer
	held, missed int
	unmeasured   []string
}

func (p *printer) table(t table, m measurements, write bool) error {
	if m.skipped != "" {
		p.unmeasured = append(p.unmeasured, t.name)
		fmt.Fprintf(p.out, "## %s\n\nNot measured: %s.\n\n", t.name, m.skipped)
		return nil
	}
	rows, err := t.rows(m)
	if err != nil {
		return err
	}
	text, held, missed := judgedTable(rows)
	p.held += held
	p.missed += missed
	fmt.Fprintf(p.out, "## %s\n\n%s\n", t.name, text)
	if !write {
		return nil
	}
	return rewrite(pagePath, map[string]string{t.name: pageTable(rows), machineBlock: m.machine + "\n"})
}

func names(tables []table) []string {
	var names []string
	for _, t := range tables {
		names = append(names, t.name)
	}
	return names
}

// choose returns the tables that -only asks for.
func choose(tables []table, only string) ([]table, error) {
	switch only {
	case "all":
		return tables, nil
	case "":
		return slices.DeleteFunc(tables, func(t table) bool { return t.long }), nil
	}
	wanted, known := strings.Split(only, ","), names(tables)
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no table %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(tables, func(t table) bool { return !slices.Contains(wanted, t.name) }), nil
}
