// Package cli is the lsd command line. It parses flags, calls the library, and prints the
// result as text or JSON.
//
// A program with systems of its own gets the whole command line from one call:
//
//	func main() { cli.Main(systems.Builtin().With(mine)) }
//
// Results go to stdout. Warnings, errors and progress go to stderr. The exit status is 0 for
// success, 1 for a negative result such as a divergence or a failed check, 2 for an error, and
// 130 after an interrupt. Control characters in a user's text are always escaped on output.
//
// # Adding a verb
//
// Each verb is one file, cmd_VERB.go, with a method VERBCommand that returns its cobra command.
// cmd_recover.go is a short one to copy. Add the method to the list in app.verbs, in cli.go.
// The verb's result is a struct that embeds resultHeader, and app.printResult prints it as JSON
// or as text. The work itself belongs in a library package, not here.
//
// # Adding a flag
//
// Where a flag goes depends on which verbs take it:
//
//   - One verb: its VERBCommand method, in cmd_VERB.go.
//   - Every verb that builds a scene, like --set: scene_flags.go.
//   - The verbs that record a trace, like --label: record_flags.go.
//   - The verbs that take a length, like --ticks: length_flags.go.
//   - All verbs, like --json: settings.go. These can also be set in the environment and in .lsd.yaml.
//
// flags.go has the shared value types, such as times and paths. Describe a new verb or flag in
// docs/cli.md, and test it with a script in cmd/lsd/testdata/script.
package cli
