package workers_test

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lsd/lsd/internal/base/workers"
)

func TestEachJobRunsOnceBeforeRunReturns(t *testing.T) {
	for _, size := range []int{1, 2, 7} {
		p := workers.New(size)
		for round := range 500 {
			runs := make([]int, round%40)
			p.Run(len(runs), func(i int) { runs[i]++ })
			if slices.ContainsFunc(runs, func(n int) bool { return n != 1 }) {
				t.Fatalf("size %d: the jobs ran %v times", size, runs)
			}
		}
	}
}

func TestAsManyJobsRunAtOnceAsThePoolHasWorkers(t *testing.T) {
	const size = 4
	var met sync.WaitGroup
	var running, excess atomic.Int32
	met.Add(size)
	workers.New(size).Run(100, func(i int) {
		if running.Add(1) > size {
			excess.Add(1)
		}
		if i < size {
			met.Done()
			met.Wait()
		}
		runtime.Gosched()
		running.Add(-1)
	})
	if excess.Load() > 0 {
		t.Errorf("more than %d jobs ran at once", size)
	}
}

func TestTheDefaultSizeIsOneWorkerPerProcessor(t *testing.T) {
	if got, want := workers.New(0).Size(), runtime.GOMAXPROCS(0); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func explode(job int) { panic(job) }

func TestTheLowestPanicWinsWheneverItComes(t *testing.T) {
	for _, lowestFirst := range []bool{true, false} {
		p := workers.New(2)
		// With one worker blocked in a job, the other takes the rest in order.
		held, passed := map[bool]int{true: 2, false: 1}[lowestFirst], make(chan struct{})
		var got any
		func() {
			defer func() { got = recover() }()
			p.Run(4, func(job int) {
				if job == held {
					<-passed
				}
				switch job {
				case 1, 2:
					explode(job)
				case 3:
					close(passed)
				}
			})
		}()
		if caught, ok := got.(*workers.Panic); !ok || caught.Value != 1 || !strings.Contains(string(caught.Stack), "explode") {
			t.Fatalf("got %v, want the panic of job 1 with its stack", got)
		}
		p.Run(4, func(int) {}) // the panic is not raised again
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	p, job := workers.New(3), func(int) {}
	if n := testing.AllocsPerRun(100, func() { p.Run(16, job) }); n != 0 {
		t.Errorf("%v allocations a run", n)
	}
}
