package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var manFolder = flag.String("man", "", "keep the man pages in this folder, for a release")

// verbs returns the root command and all that are under it.
func verbs() []*cobra.Command {
	root := (&app{program: defaultProgram}).rootCommand()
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

// roff makes text safe as lines of a man page.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n", "\n\\&").Replace(text) + "\n"
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// manPage has what --help has, with each flag's placeholder. Those of cobra/doc lack these.
func manPage(cmd *cobra.Command) string {
	page := fmt.Sprintf(".TH %s 1 \"\" lsd\n.SH NAME\n%s \\- %s", strings.ToUpper(pageName(cmd)), pageName(cmd), roff(cmd.Short))
	section := func(title, text string) {
		if text != "" {
			page += ".SH " + title + "\n.nf\n" + roff(strings.TrimRight(text, "\n")) + ".fi\n"
		}
	}
	section("SYNOPSIS", cmd.UseLine())
	section("DESCRIPTION", cmd.Long)
	section("OPTIONS", cmd.LocalFlags().FlagUsages())
	section("COMMON OPTIONS", cmd.InheritedFlags().FlagUsages())
	section("EXAMPLES", cmd.Example)
	others := cmd.Commands()
	if cmd.HasParent() {
		others = append(others, cmd.Parent())
	}
	page += ".SH SEE ALSO\n"
	for _, other := range others {
		page += ".TP\n.BR " + pageName(other) + " (1)\n" + roff(other.Short)
	}
	return page
}

// The pages are made here, since only a release needs them and the commands are not exported.
func TestManPages(t *testing.T) {
	folder := cmp.Or(*manFolder, t.TempDir())
	for _, cmd := range verbs() {
		page := manPage(cmd)
		if cmd.Name() == "run" && !strings.Contains(page, `\-\-rate HZ`) || cmd.Name() == "bash" && !strings.Contains(page, "source <(lsd completion bash)") {
			t.Errorf("the page of %s differs from its help:\n%s", cmd.CommandPath(), page)
		}
		if err := os.WriteFile(filepath.Join(folder, pageName(cmd)+".1"), []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
