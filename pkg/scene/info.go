package scene

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/ecs"
)

// Info describes a column, a parameter or a field to the people and tools that
// inspect it. It is read from struct tags.
type Info struct {
	Label    string   `json:"label,omitempty"`     // label:"Top speed"
	Unit     string   `json:"unit,omitempty"`      // unit:"m/s"
	Min      *float64 `json:"min,omitempty"`       // min:"0"
	Max      *float64 `json:"max,omitempty"`       // max:"1"
	Choices  []string `json:"choices,omitempty"`   // choices:"linear step cubic"
	Widget   string   `json:"widget,omitempty"`    // widget:"slider"
	Source   string   `json:"source,omitempty"`    // source:"path": the sibling that a widget takes its content from
	Group    string   `json:"group,omitempty"`     // group:"Engine/Fuel"; slashes nest groups
	ReadOnly bool     `json:"read_only,omitempty"` // lsd:",readonly": the scene's files may give it, --set may not
	Runtime  bool     `json:"runtime,omitempty"`   // lsd:",runtime": it is computed during a run, so no file may give it
	Hidden   bool     `json:"hidden,omitempty"`    // lsd:",hidden": describe leaves it out

	// Step is what 1 stands for in a fixed-point number, or 0 for any other number. Such a number is
	// stored and hashed as an integer, and shown scaled. Only programs declare it, so it has no tag.
	Step float64 `json:"step,omitempty"`
}

// ParseInfo reads the tags listed at [Info].
func ParseInfo(tag reflect.StructTag) (Info, error) {
	options := tagOptions(tag)
	info := Info{
		Label: tag.Get("label"), Unit: tag.Get("unit"), Widget: tag.Get("widget"), Source: tag.Get("source"), Group: tag.Get("group"),
		ReadOnly: slices.Contains(options, "readonly"),
		Runtime:  slices.Contains(options, "runtime"),
		Hidden:   slices.Contains(options, "hidden"),
	}
	if choices := tag.Get("choices"); choices != "" {
		info.Choices = strings.Fields(choices)
	}
	var err error
	info.Min, err = parseBound(tag, "min")
	if err != nil {
		return Info{}, err
	}
	info.Max, err = parseBound(tag, "max")
	if err != nil {
		return Info{}, err
	}
	if info.Min != nil && info.Max != nil && *info.Min > *info.Max {
		return Info{}, fmt.Errorf("tag min:%q is above max:%q", tag.Get("min"), tag.Get("max"))
	}
	return info, nil
}

func tagOptions(tag reflect.StructTag) []string { return strings.Split(tag.Get("lsd"), ",")[1:] }

func parseBound(tag reflect.StructTag, key string) (*float64, error) {
	text, ok := tag.Lookup(key)
	if !ok {
		return nil, nil
	}
	bound, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(bound) || math.IsInf(bound, 0) {
		return nil, fmt.Errorf("tag %s:%q is not a finite number", key, text)
	}
	return &bound, nil
}

// NamedInfo is the description of one field of a struct.
type NamedInfo struct {
	Name string `json:"name"`
	Info
}

// StructInfo returns the description of each field of T that has tags. It
// returns nothing where T is not a struct.
func StructInfo[T any]() ([]NamedInfo, error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return nil, nil
	}
	var infos []NamedInfo
	for f := range t.Fields() {
		info, err := ParseInfo(f.Tag)
		if err != nil {
			return nil, fmt.Errorf("%v.%s: %w", t, f.Name, err)
		}
		if !reflect.ValueOf(info).IsZero() {
			infos = append(infos, NamedInfo{ecs.PartName(f), info})
		}
	}
	return infos, nil
}
