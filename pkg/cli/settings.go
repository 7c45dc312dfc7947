package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/viper"

	"github.com/lsd/lsd/pkg/fault"
)

const (
	settingsFile = ".lsd.yaml"
	maxWorkers   = 1024 // more than any machine has cores; extra workers would only contend
)

// settings are the flags that every verb takes. None of them changes a simulation.
type settings struct {
	json, quiet, strict bool
	workers             int
	color               string
}

// settingNames returns the flags that can also be set in the environment and the settings file.
func settingNames() []string { return []string{"json", "quiet", "strict", "workers", "color"} }

func addSettings(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Bool("json", false, "print one JSON object, for programs")
	flags.BoolP("quiet", "q", false, "print only errors and JSON")
	flags.Bool("strict", false, "take warnings as errors")
	flags.Int("workers", 0, "use `N` threads; 0 for one a processor")
	flags.String("color", "auto", "`WHEN` to use colour: auto, always or never")
	completeFrom(root, "color", "auto", "always", "never")
}

// configure resolves each setting and stores it in its flag. The command line wins over the
// variable LSD_NAME, which wins over the nearest settings file.
func (a *app) configure(cmd *cobra.Command) error {
	file := findSettings()
	v := viper.New()
	v.SetEnvPrefix("LSD")
	v.AutomaticEnv()
	if file != "" {
		v.SetConfigFile(file)
		if err := v.ReadInConfig(); err != nil {
			return fault.New(fault.Usage, "%w", err).At(file).Hintf("it holds settings such as workers: 2")
		}
	}
	for _, key := range slices.Sorted(slices.Values(v.AllKeys())) {
		if known := append(settingNames(), gateSettings()...); !slices.Contains(known, key) {
			return fault.New(fault.Usage, "unknown setting %q", key).At(file).Suggest(key, known)
		}
	}
	flags, names := cmd.Flags(), settingNames()
	if cmd.Name() == "gate" {
		names = append(names, gateSettings()...)
	}
	for _, name := range names {
		flag := flags.Lookup(name)
		if flag == nil || flag.Changed || !v.IsSet(name) {
			continue
		}
		place := "LSD_" + strings.ToUpper(name)
		if os.Getenv(place) == "" {
			place = file
		}
		if name == "update" && place == file {
			a.updateFrom = file
		}
		if err := flag.Value.Set(v.GetString(name)); err != nil {
			return fault.New(fault.Usage, "%s: expected a value of type %s, found %q", name, flag.Value.Type(), v.GetString(name)).At(place).Hintf("%s", strings.ReplaceAll(flag.Usage, "`", ""))
		}
	}
	text := func(name string) string { return flags.Lookup(name).Value.String() }
	a.settings = settings{json: text("json") == "true", quiet: text("quiet") == "true", strict: text("strict") == "true", color: text("color")}
	a.workers, _ = strconv.Atoi(text("workers")) // the flag has parsed it
	a.initPrinters()
	if a.workers < 0 || a.workers > maxWorkers {
		return fault.New(fault.Usage, "workers: expected a number from 0 to %d, found %d", maxWorkers, a.workers).Hintf("0 uses every processor")
	}
	return oneOf("--color", a.color, "auto", "always", "never")
}

// findSettings returns the nearest settings file in the working folder or above it, or "".
func findSettings() string {
	dir, err := os.Getwd()
	for last := ""; err == nil && dir != last; last, dir = dir, filepath.Dir(dir) {
		path := filepath.Join(dir, settingsFile)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
