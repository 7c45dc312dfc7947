package fault_test

import (
	"fmt"

	"github.com/lsd/lsd/pkg/fault"
)

func ExampleNew() {
	err := fault.New(fault.Scene, "there is no fuel named %q", "diesle").At("ships.csv:7").Suggest("diesle", []string{"diesel", "petrol"})
	fmt.Println(err.Code)
	fmt.Println(err)
	fmt.Println(err.Hint)
	// Output:
	// scene_error
	// ships.csv:7: there is no fuel named "diesle"
	// did you mean "diesel"?
}
