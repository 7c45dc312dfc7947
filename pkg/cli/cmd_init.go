package cli

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

const goldenFolder = "golden"

// schemaComment, at the top of a manifest, tells editors where its schema is.
const schemaComment = "# yaml-language-server: $schema=./" + schemaFile + "\n"

type initResult struct {
	resultHeader
	Example  string             `json:"example,omitempty"`
	Files    []string           `json:"files,omitempty"`
	Examples []examples.Example `json:"examples,omitempty"`
}

func (a *app) initCommand() *cobra.Command {
	var example string
	var onlyList bool
	cmd := &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Write a small working project with a golden trace",
		Long:    "Write an example's manifest and tables to DIR (by default this folder), with a\ngolden trace that passes, and a schema for your editor. It overwrites nothing.",
		Example: "  lsd init demo\n  lsd init --list",
		Args:    argCount(0, 1, "one folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if onlyList {
				return a.listExamples()
			}
			dir := append(args, ".")[0]
			files, err := a.exampleProject(cmd.Context(), example)
			if err == nil {
				err = outfile.Folder(dir, files, false)
			}
			if err != nil {
				return err
			}
			r := initResult{resultHeader: a.resultHeader(true, nil), Example: example, Files: pathsOf(dir, files)}
			return a.printResult(r, func(p *printer) {
				p.line(good.s("✓ "), plain.s("started a project from "), strong.s(example))
				p.table(fileRows(r.Files))
				p.section("Next", [][]styled{
					{accent.f("%s play %s", a.program, shellQuote(dir)), faint.s("play it in a browser, and edit it while it runs")},
					{accent.f("%s run %s", a.program, shellQuote(dir)), faint.s("run its inputs, and print the hashes")},
					{accent.f("%s gate %s", a.program, shellQuote(filepath.Join(dir, goldenFolder))), faint.s("see whether an edit changed the run")},
				})
			})
		},
	}
	addExample(cmd, &example, examples.Default, "start from the example `NAME`")
	cmd.Flags().BoolVar(&onlyList, "list", false, "list the examples, and write nothing")
	return cmd
}

func (a *app) listExamples() error {
	r := initResult{resultHeader: a.resultHeader(true, nil), Examples: examples.List()}
	return a.printResult(r, func(p *printer) {
		var rows [][]styled
		for _, e := range r.Examples {
			rows = append(rows, []styled{accent.s(e.Name), plain.s(e.Summary)})
		}
		p.table(rows)
	})
}

// exampleProject returns an example's files, followed by the manifest's schema and a newly recorded golden trace.
func (a *app) exampleProject(ctx context.Context, name string) ([]scene.File, error) {
	files, err := examples.Files(name)
	if err != nil {
		return nil, err
	}
	for i, f := range files {
		if f.Name == scene.ManifestName {
			files[i].Data = append([]byte(schemaComment), withNewestEdition(f.Data)...)
		}
	}
	schema, err := scene.ManifestSchema(a.registry.Roles())
	if err != nil {
		return nil, err
	}
	files = append(files, scene.File{Name: schemaFile, Data: append(schema, '\n')})
	sets := []string{fmt.Sprint("edition=", scene.MaxEdition)} // matches the edition in the written manifest
	project, err := scene.Build(name, scene.Options{Roles: a.registry.Roles(), FS: examples.FS(), Sets: sets})
	if err != nil {
		return nil, err
	}
	plan := replay.Plan{Project: project, Header: trace.Header{Settings: trace.Settings{Scene: path.Join("..", scene.ManifestName)}}}
	run, err := plan.Load(ctx, a.replayOptions("recording"))
	if err != nil {
		return nil, err
	}
	defer run.World.Close()
	var golden bytes.Buffer
	err = run.Record(&golden)
	return append(files, scene.File{Name: path.Join(goldenFolder, name+".lsdt"), Data: golden.Bytes()}), err
}

// withNewestEdition returns an example's manifest with the newest edition, placed below its opening
// comment. The embedded examples keep their own editions, so their hashes do not change.
func withNewestEdition(manifest []byte) []byte {
	head := regexp.MustCompile(`\A((?:#.*\n)*)(?:edition:.*\n)?`).FindSubmatch(manifest)
	return slices.Concat(head[1], fmt.Appendf(nil, "edition: %d\n", scene.MaxEdition), manifest[len(head[0]):])
}
