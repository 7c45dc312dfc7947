package simd

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"
)

// A comparer runs a kernel's assembly and its plain Go on the same random memory, and fails the test
// if they leave different bits. The generator lists one for each kernel, in kernels_test.go.
type comparer func(t *testing.T, seed uint64)

func TestEachKernelGivesTheBitsOfPlainGo(t *testing.T) {
	if !HasVectors() {
		t.Skip("this build or processor has no SIMD kernels")
	}
	for name, compare := range comparers {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(60) {
				compare(t, seed)
			}
		})
	}
}

func comparerOf[T any](vector, plain func(*Stage, []T)) comparer {
	return comparerOfTwo(
		func(s *Stage, run []T, _ []Vector) { vector(s, run) },
		func(s *Stage, run []T, _ []Vector) { plain(s, run) })
}

func comparerOfTwo[T, U any](vector, plain func(*Stage, []T, []U)) comparer {
	return func(t *testing.T, seed uint64) {
		const elements = 4 // the kernel is given up to three, and must leave the others alone
		r := numbers{rand.New(rand.NewPCG(seed, 0)), seed % 4}
		s, run, second := r.stage(), randomSlice[T](r, elements), randomSlice[U](r, elements)
		var lanes [elements]int
		for i := range run {
			lanes[i] = r.setIndices(reflect.ValueOf(&run[i]).Elem())
		}
		want, wantRun, wantSecond := *s, slices.Clone(run), slices.Clone(second)
		want.Bodies, want.Masses, want.Manifolds = slices.Clone(s.Bodies), slices.Clone(s.Masses), slices.Clone(s.Manifolds)

		n := elements - 1
		if r.IntN(4) == 0 {
			n = r.IntN(n)
		}
		vector(s, run[:n], second[:n])
		plain(&want, wantRun[:n], wantSecond[:n])
		expectBits(t, seed, second, wantSecond, Width)

		// An unused lane holds rubbish here, so neither it nor the idle records that it writes are compared.
		expectBits(t, seed, s.Bodies[FirstBody:], want.Bodies[FirstBody:], Width)
		expectBits(t, seed, s.Masses[FirstBody:], want.Masses[FirstBody:], Width)
		expectBits(t, seed, s.Manifolds[FirstBody:], want.Manifolds[FirstBody:], Width)
		for i := range run {
			expectBits(t, seed, run[i:i+1], wantRun[i:i+1], lanes[i])
		}
	}
}

func floatsOf[T any](s []T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&s[0])), len(bytesOf(s))/4)
}

// expectBits compares the first lanes of every Vector. Any NaN equals any other, because its sign
// and payload depend on the order of an instruction's operands.
func expectBits[T any](t *testing.T, seed uint64, got, want []T, lanes int) {
	t.Helper()
	wanted := floatsOf(want)
	for i, x := range floatsOf(got) {
		y := wanted[i]
		if i%Width < lanes && math.Float32bits(x) != math.Float32bits(y) && (!math.IsNaN(float64(x)) || !math.IsNaN(float64(y))) {
			t.Fatalf("seed %d: number %d of a %T is %v, and %v in plain Go", seed, i, got, x, y)
		}
	}
}

// numbers draws a kernel's input. Each level adds a kind of awkward number to those of the level below.
type numbers struct {
	*rand.Rand
	level uint64
}

func (r numbers) next() float32 {
	x, dice := 4*r.Float32()-2, r.IntN(200)
	switch {
	case r.level >= 1 && dice < 70: // ±0, and ties
		return float32(math.Copysign([]float64{0, 0, 0, 1}[dice%4], float64(x)))
	case r.level >= 2 && dice < 110: // subnormal numbers, and those whose products are
		return x * []float32{1e-39, 1e-20}[dice%2]
	case r.level >= 3 && dice < 113:
		return x * []float32{1e30, float32(math.Inf(1)), float32(math.NaN())}[dice%3]
	}
	return x
}

func randomSlice[T any](r numbers, n int) []T {
	s := make([]T, n)
	floats := floatsOf(s)
	for i := range floats {
		floats[i] = r.next()
	}
	return s
}

// realRecords is enough for each lane to have two bodies of its own.
const realRecords = 2 * Width

func (r numbers) stage() *Stage {
	const n = FirstBody + realRecords
	s := &Stage{Bodies: randomSlice[Body](r, n), Masses: randomSlice[Mass](r, n), Manifolds: randomSlice[Manifold](r, n), oneWay: r.IntN(3) == 0}
	for field := range reflect.TypeFor[Stage]().Fields() {
		if field.Type == reflect.TypeFor[Vector]() {
			*(*Vector)(unsafe.Add(unsafe.Pointer(s), field.Offset)) = broadcast(float64(r.next()))
		}
	}
	return s
}

// setIndices points some lanes of a wide contact or joint at records of their own, and makes the
// others unused. It returns the number in use.
func (r numbers) setIndices(element reflect.Value) int {
	if !element.FieldByName("A").IsValid() {
		return Width
	}
	used, records := min(Width, r.IntN(Width+4)), r.Perm(realRecords)
	a, b, manifold := [Width]int32{}, [Width]int32{}, [Width]int32{}
	for lane := range Width {
		a[lane], b[lane], manifold[lane] = IdleBody, IdleBody, IdleManifold
		if lane < used {
			a[lane], b[lane] = int32(FirstBody+records[lane]), int32(FirstBody+records[Width+lane])
			manifold[lane] = int32(FirstBody + records[Width/2+lane])
		}
	}
	for name, indices := range map[string][Width]int32{"A": a, "B": b, "Manifold": manifold} {
		if field := element.FieldByName(name); field.IsValid() {
			field.Set(reflect.ValueOf(indices))
		}
	}
	return used
}
