package ecs_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/ecs"
)

// advance is the inner loop on both sides of the comparison. Sharing one copy keeps code alignment
// from affecting the result.
//
//go:noinline
func advance(p, v []vec, dt float64) {
	v = v[:len(p)]
	for i := range p {
		p[i].X += float64(v[i].X * dt)
		p[i].Y += float64(v[i].Y * dt)
	}
}

// BenchmarkQuery alternates between a query and a plain loop over the same memory, and reports the
// median ratio of their times as query/slice.
func BenchmarkQuery(b *testing.B) {
	for _, n := range []int{1_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f := newFixture()
			velocity := must(ecs.Register[vec](f.World, "velocity"))
			entities := f.CreateN(n)
			f.position.AddBatch(entities, vec{})
			velocity.AddBatch(entities, vec{1, 2})
			q := must(f.Query(f.position, velocity, ecs.Without(f.frozen)))
			p, v := f.position.Dense().Write(0, n), velocity.Dense().Read()
			passes := 1_000_000 / n
			var ratios []float64
			var total time.Duration
			for b.Loop() {
				start := time.Now()
				for range passes {
					advance(p, v, 0.01)
				}
				plain := time.Since(start)
				for range passes {
					for run := range q.Runs() {
						advance(f.position.WriteRun(run), velocity.ReadRun(run), 0.01)
					}
				}
				query := time.Since(start) - plain
				ratios = append(ratios, float64(query)/float64(plain))
				total += query
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "query/slice")
			b.ReportMetric(float64(total)/float64(b.N*passes*n), "ns/entity")
		})
	}
}

func BenchmarkEntities(b *testing.B) {
	const n = 100_000
	f := newFixture()
	f.position.AddBatch(f.CreateN(n), vec{})
	q := must(f.Query(f.position))
	for b.Loop() {
		for e := range q.Entities() {
			f.position.Write(e).X++
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/entity")
}

func BenchmarkCreateTenMillion(b *testing.B) {
	for b.Loop() {
		ecs.NewWorld().CreateN(10_000_000)
	}
}

func BenchmarkRunBucket(b *testing.B) {
	for _, n := range []int{0, 1, 16} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := ecs.NewScheduler(ecs.NewWorld())
			for i := range n {
				must(s.Register(ecs.System{Name: fmt.Sprint(i), Update: idle}))
			}
			check(s.Start())
			b.ReportAllocs()
			for b.Loop() {
				check(s.RunBucket(ecs.Update, 1))
			}
		})
	}
}
