package lsdtest_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/pkg/lsdtest"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// The self-test names a system that counts its steps in an undeclared variable. In a real test, t
// is the *testing.T. Here it is a fake that collects the messages.
func ExampleSelfTest() {
	counter := runtime.System{Name: "counter", Version: 1, Load: func(l *runtime.Loader) error {
		count, steps := runtime.PerWorld(l, "count", int64(0)), int64(0)
		l.On(runtime.Step, func(t *runtime.Tick) error {
			steps++
			*count.Write(t) = steps
			return nil
		})
		return nil
	}}
	fmt.Print(runWithFakeTB(func(t testing.TB) { //nolint:thelper // it is the test
		lsdtest.SelfTest(t, systems.Builtin().With(counter), "testdata/scene.yaml")
	}).errors)
	// Output:
	// testdata/scene.yaml fails the trial restore at tick 2 in counter (count)
	//   Values at tick 2
	//     counter count  first run   2
	//       off by 1     second run  1
	//   hint: look in counter for a variable that changes and is no declared field
}
