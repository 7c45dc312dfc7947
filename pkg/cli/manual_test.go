package cli

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

var manFolder = flag.String("man", "", "keep the man pages in this folder, for a release")

// verbs returns the root command and all that are under it.
func verbs() []*cobra.Command {
	root := (&app{program: stockName}).rootCommand()
	addHelpVerbs(root)
	all := []*cobra.Command{root}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Commands()...)
	}
	return all
}

func TestEveryHelpHasAnExampleOfItsVerb(t *testing.T) {
	for _, cmd := range verbs() {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("`%s --help` has no example of it", cmd.CommandPath())
		}
	}
}

// The pages are made here, and not by a verb, so that no binary carries a Markdown parser.
func TestManPages(t *testing.T) {
	all, folder := verbs(), cmp.Or(*manFolder, t.TempDir())
	asText := strings.NewReplacer("*", `\*`, "_", `\_`, "<", `\<`)
	for _, cmd := range all {
		cmd.DisableAutoGenTag, cmd.Long = true, asText.Replace(cmd.Long)
	}
	if err := doc.GenManTree(all[0], &doc.GenManHeader{Section: "1", Source: stockName, Manual: "lsd manual"}, folder); err != nil {
		t.Fatal(err)
	}
	for _, cmd := range all {
		page, err := os.ReadFile(filepath.Join(folder, strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1"))
		if cmd.Name() != "help" && !strings.Contains(string(page), ".SH EXAMPLE") {
			t.Errorf("%s has no page with an example: %v", cmd.CommandPath(), err)
		}
	}
}
