package cli

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// recordFlags are the flags of the verbs that record: which scene to play, and how to write its
// trace.
type recordFlags struct {
	sceneFlags
	output, detail string
	every          int64
	labels         []string
	given          func(flag string) bool
}

func (f *recordFlags) addFlags(cmd *cobra.Command) {
	f.sceneFlags.addFlags(cmd)
	f.addTraceFlags(cmd)
}

// addTraceFlags adds the flags that say where and how the trace is written.
func (f *recordFlags) addTraceFlags(cmd *cobra.Command) {
	addOutput(cmd, &f.output, "record to the file `TRACE`", false)
	flags := cmd.Flags()
	f.given = flags.Changed
	flags.StringArrayVar(&f.labels, "label", nil, "store `KEY=VALUE` in the trace, unhashed; repeatable")
	flags.StringVar(&f.detail, "detail", string(trace.Checkpoints), "how much state to store; `LEVEL` is hashes,\ncheckpoints or frames")
	flags.Int64Var(&f.every, "checkpoint-every", trace.DefaultCheckpointEvery, "store the whole state every `N` ticks")
	completeFrom(cmd, "detail", details()...)
}

func details() []string {
	return []string{string(trace.Hashes), string(trace.Checkpoints), string(trace.Frames)}
}

// header validates the flags and returns the trace header that they describe.
func (f *recordFlags) header() (trace.Header, error) {
	h := trace.Header{Settings: trace.Settings{Example: f.example, Sets: f.sets, Rate: scene.Rate(f.rate)}}
	// What is not given is left to the recorder, since its defaults depend on the scene.
	if f.given("detail") {
		h.Detail = trace.Detail(f.detail)
	}
	if f.given("checkpoint-every") {
		h.CheckpointEvery = f.every
	}
	if f.every < 1 || f.every > scene.MaxTicks {
		return h, fault.New(fault.Usage, "--checkpoint-every: expected a number of ticks from 1, found %d", f.every).Hintf("for no checkpoints, use --detail hashes")
	}
	for _, text := range f.labels {
		key, value, ok := strings.Cut(text, "=")
		if !ok || key == "" {
			return h, fault.New(fault.Usage, "--label: expected KEY=VALUE, found %q", text).Hintf("write it as in --label commit=1a2b3c")
		}
		if slices.ContainsFunc(h.Labels, func(l trace.Label) bool { return l.Key == key }) {
			return h, fault.New(fault.Usage, "--label: the key %q is given twice", key).Hintf("a label has one value: keep one, or give each a key of its own")
		}
		if !utf8.ValidString(text) {
			return h, fault.New(fault.Usage, "--label: expected UTF-8 text, found %q", text).Hintf("labels become columns of text")
		}
		h.Labels = append(h.Labels, trace.Label{Key: key, Value: value})
	}
	return h, oneOf("--detail", f.detail, details()...)
}
