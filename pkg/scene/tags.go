package scene

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// checkTagKeys refuses a malformed tag, and a misspelling of one of this
// package's. Any other may be another library's.
func checkTagKeys(tag reflect.StructTag) error {
	known := []string{"lsd", "default", "alias", "parts", "since", "param", "label", "unit", "min", "max", "choices", "widget", "source", "group"}
	for rest := strings.TrimSpace(string(tag)); rest != ""; {
		key, value, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(value)
		if err != nil || strings.ContainsAny(key, ` ,"`) {
			return fmt.Errorf(`its tags are malformed at %q; write key:"value", with spaces between`, rest)
		}
		if !slices.Contains(known, key) {
			if near, ok := fault.Nearest(key, known); ok {
				return fmt.Errorf("unknown tag %s; did you mean %s?", key, near)
			}
		}
		rest = strings.TrimSpace(value[len(quoted):])
	}
	return nil
}

func (c *columnSpec) checkTags() error {
	known := []string{"key", "order", "required", "uniform", "tensor", "formula", "wav", "any", "skip", "lone", "readonly", "runtime", "hidden"}
	for _, option := range c.options {
		if !slices.Contains(known, option) {
			return fmt.Errorf("unknown option %q in its lsd tag; there are %s", option, strings.Join(known, ", "))
		}
	}
	switch {
	case c.Type == "":
		return fmt.Errorf("a column cannot be a %v; use a number, bool, string, geom.Vec3, geom.Quat, "+
			"scene.Color, scene.Seconds or scene.Row, or scene.Opt of one", c.goType)
	case c.Name != strings.ToLower(strings.TrimSpace(c.Name)):
		return fmt.Errorf("the name %q is not in lower case", c.Name)
	case c.isSortKey() && (c.Type.Width() != 1 || c.Type == TypeBool):
		return fmt.Errorf("rows cannot be sorted by a %s", c.Type)
	case c.Default != "" && (c.optional || c.Required || c.Type == TypeObject):
		return errors.New("a column that is optional, required or an object has no default")
	case (c.hasOption("skip") || c.Runtime) && (c.Required || c.isSortKey() || c.hasOption("any")):
		return errors.New("a skip or runtime column is never stored, so it cannot be required, key, order or any")
	case c.since != "" && c.Type != TypeSeconds:
		return errors.New("the tag since is for scene.Seconds")
	case c.hasOption("uniform") && c.Type != TypeVector:
		return errors.New("the option uniform is for geom.Vec3")
	case c.hasOption("wav") && c.Type != TypeText:
		return errors.New("the option wav is for a string")
	case c.hasOption("formula") && c.Type != TypeText:
		return errors.New("the option formula is for a string")
	case (c.Min != nil || c.Max != nil) && !c.isNumeric():
		return fmt.Errorf("a %s has no min or max", c.Type)
	case c.Choices != nil && !c.isNumeric() && c.Type != TypeText:
		return fmt.Errorf("a %s has no choices", c.Type)
	case c.partNames != nil && c.Type.Width() == 1:
		return fmt.Errorf("a %s has no parts", c.Type)
	case slices.ContainsFunc(c.partNames, func(parts []string) bool { return len(parts) != c.Type.Width() }):
		return fmt.Errorf("the tag parts needs %d names", c.Type.Width())
	}
	return nil
}

func (c *columnSpec) isNumeric() bool {
	return c.Type == TypeNumber || c.Type == TypeInteger || c.Type == TypeSeconds || c.Type == TypeVector
}

func (c *columnSpec) parseChoices() error {
	if !c.isNumeric() {
		return nil
	}
	for _, choice := range c.Choices {
		x, err := strconv.ParseFloat(choice, 64)
		if err != nil {
			return fmt.Errorf("the choice %q is not a number", choice)
		}
		c.numericChoices = append(c.numericChoices, x)
	}
	return nil
}

// checkZero refuses a column whose empty cells would take a value that could not be authored.
func (c *columnSpec) checkZero() error {
	if c.Default != "" || c.optional || c.Required || c.Runtime || c.hasOption("skip") || !c.isNumeric() || c.outOfRange(0) == nil {
		return nil
	}
	return errors.New("an empty cell would be 0, which its tags rule out; give it a default, or make it required or a scene.Opt")
}

// reserveNames notes every name that the column answers to, and refuses one that is taken.
func (c *columnSpec) reserveNames(taken map[string]bool) error {
	names := slices.Concat([]string{c.Name}, c.Aliases, slices.Concat(c.partNames...), strings.Fields(c.since))
	for _, part := range c.want().Parts {
		names = append(names, c.Name+"_"+part)
	}
	if c.Type == TypeRotation {
		names = append(names, c.degrees().Name)
	}
	for _, name := range names {
		if taken[strings.ToLower(name)] {
			return fmt.Errorf("the name %q is taken", name)
		}
	}
	for _, name := range names {
		taken[strings.ToLower(name)] = true
	}
	return nil
}
