package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

func ExampleRun() {
	var out bytes.Buffer
	args := []string{"run", "--example", "yard", "--duration", "2s", "--json"}
	status := cli.Run(context.Background(), systems.Builtin(), args, &out, os.Stderr)

	var result struct{ Ticks int }
	if err := json.Unmarshal(out.Bytes(), &result); err != nil {
		log.Fatal(err)
	}
	fmt.Println(status, result.Ticks)
	// Output: 0 120
}
