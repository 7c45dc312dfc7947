package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/scene"
)

// schemaFile is where init writes the schema, beside the manifest.
const schemaFile = "scene.schema.json"

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a manifest",
		Long: "Print the JSON Schema of a manifest, for this program's systems. With it, an editor\n" +
			"completes and checks keys. `lsd init` writes it too; write it again after you\nupgrade lsd or change a system's ports.",
		Example: "  lsd schema > " + schemaFile,
		Args:    argCount(0, 0, "no argument"),
		RunE: func(*cobra.Command, []string) error {
			schema, err := scene.ManifestSchema(a.registry.Roles())
			if err != nil {
				return err
			}
			// With --json the result is still a schema. A validator ignores the keys that every result has.
			result := map[string]json.RawMessage{"ok": []byte("true"), "warnings": []byte("[]")}
			if err := json.Unmarshal(schema, &result); err != nil {
				return err
			}
			a.quiet = false // the schema is the output, not a remark on it
			return a.printResult(result, func(p *printer) { p.write(string(schema) + "\n") })
		},
	}
}
