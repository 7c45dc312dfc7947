package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/internal/outputs/export"
	"github.com/lsd/lsd/internal/outputs/glb"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/trace"
)

type exportResult struct {
	resultHeader
	Table   string   `json:"table,omitempty"`
	Rows    *int64   `json:"rows,omitempty"`
	Objects int      `json:"objects,omitempty"`
	Frames  int64    `json:"frames,omitempty"`
	Files   []string `json:"files"`
}

func (a *app) exportCommand() *cobra.Command {
	var req export.Request
	var output string
	cmd := &cobra.Command{
		Use:   "export TRACE -o FILE",
		Short: "Write a trace's poses, inputs, hashes or events as a table, or its run as glTF",
		Long: `Write one table of a trace as .parquet, .arrow, .csv or .jsonl.
With -o FILE.glb, write the run as an animated glTF, for Blender and the like.
With -o DIR/, give back the whole project with its inputs.

TABLE is one of ` + strings.Join(export.Tables(), ", ") + ",\nor SYSTEM.NAME for a table that a system keeps, or for a field of the world.",
		Example: `  lsd export yard.lsdt -o poses.parquet
  lsd export yard.lsdt -o crates.csv --object 'crate*' --fields velocity
  lsd export yard.lsdt -o yard.glb --from 1s --to 4s
  lsd export yard.lsdt -o again/`,
		Args: argCount(1, 1, "one trace"), ValidArgsFunction: cobra.FixedCompletions([]string{"lsdt", "partial"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			reader, err := trace.OpenFile(args[0])
			if err != nil {
				return err
			}
			defer reader.Close()
			if info, err := os.Stat(output); err == nil && info.IsDir() || outfile.NamesFolder(output) {
				return a.exportProject(cmd, reader, args[0], output)
			}
			if err := outfile.CheckNotInput(output, args[0]); err != nil {
				return err
			}
			if strings.EqualFold(filepath.Ext(output), ".glb") {
				return a.exportAnimation(cmd, reader, req, output)
			}
			return a.exportTable(cmd, reader, req, output)
		},
	}
	addOutput(cmd, &output, "write to `FILE`, in the format of its extension", true)
	flags := cmd.Flags()
	flags.StringVar(&req.Table, "table", "", "which `TABLE` to write (default poses, or world if there are no objects)")
	flags.StringSliceVar(&req.Fields, "fields", nil, "add the fields `A,B` as columns")
	flags.StringVar(&req.Object, "object", "", "only the objects whose oid matches `GLOB`")
	onlyOnce(cmd, "object", oneGlob)
	flags.Var(momentFlag{&req.From}, "from", "start at this tick (120) or time (2.5s)")
	flags.Var(momentFlag{&req.To}, "to", "end with this tick or time")
	flags.Int64Var(&req.Every, "every", 1, "write one tick in every `N`")
	completeFrom(cmd, "table", export.Tables()...)
	return cmd
}

func (a *app) exportTable(cmd *cobra.Command, reader *trace.Reader, req export.Request, output string) error {
	format, ok := table.FormatOf(outfile.FormatName(output, ".csv"))
	if !ok {
		return fault.New(fault.Usage, "the extension names no format").At(output).Hintf("end it in .parquet, .arrow, .csv or .jsonl for a table, in .glb for an animation, or in / for the whole project")
	}
	var summary export.Summary
	err := outfile.Write(output, func(w io.Writer) (err error) {
		summary, err = export.Table(cmd.Context(), w, format, reader, req, a.replayOptions("exporting"))
		if err != nil {
			return err
		}
		return a.warn(summary.Warnings...)
	})
	if err != nil {
		return err
	}
	return a.printResult(exportResult{resultHeader: a.resultHeader(true, nil), Table: summary.Table, Rows: &summary.Rows, Files: []string{output}}, func(p *printer) {
		p.line(good.s("✓ "), plain.f("wrote %s of %s to ", count(summary.Rows, "row"), summary.Table), strong.s(output))
	})
}

func (a *app) exportAnimation(cmd *cobra.Command, reader *trace.Reader, req export.Request, output string) error {
	if err := onlyForTables(cmd, "a glTF file", output, "table", "fields"); err != nil {
		return err
	}
	var summary glb.Summary
	err := outfile.Write(output, func(w io.Writer) (err error) {
		summary, err = export.Animation(cmd.Context(), w, reader, req, a.replayOptions("exporting"))
		if err != nil {
			return err
		}
		return a.warn(summary.Warnings...)
	})
	if err != nil {
		return err
	}
	return a.printResult(exportResult{resultHeader: a.resultHeader(true, nil), Objects: summary.Objects, Frames: summary.Frames, Files: []string{output}}, func(p *printer) {
		p.line(good.s("✓ "), plain.f("wrote %s of %s to ", count(summary.Frames, "frame"), count(summary.Objects, "object")), strong.s(output))
	})
}

// onlyForTables returns an error if any of the flags was given, because they do not apply to this
// kind of output.
func onlyForTables(cmd *cobra.Command, kind, output string, flags ...string) error {
	for _, flag := range flags {
		if cmd.Flags().Changed(flag) {
			return fault.New(fault.Usage, "--%s does not apply to %s", flag, kind).At(output).Hintf("leave it out, or name a file such as poses.parquet")
		}
	}
	return nil
}

func (a *app) exportProject(cmd *cobra.Command, reader *trace.Reader, input, dir string) error {
	if err := onlyForTables(cmd, "a whole project", dir, "table", "fields", "object", "from", "to", "every"); err != nil {
		return err
	}
	files, err := export.Project(cmd.Context(), reader, a.replayOptions("exporting"))
	if err != nil {
		return err
	}
	if err := outfile.Build(dir, reader.Header().Bundle.Name, files, input); err != nil {
		return err
	}
	paths := pathsOf(dir, files)
	return a.printResult(exportResult{resultHeader: a.resultHeader(true, nil), Files: paths}, func(p *printer) {
		p.line(good.s("✓ "), plain.s("gave back the project "), strong.s(reader.Header().Bundle.Name))
		p.table(fileRows(paths))
	})
}
