package table

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/internal/formats/table/text"
)

// IsMissing reports whether a text is how a common tool writes an empty cell, such as NA.
func IsMissing(text string) bool { return literal.Missing(text) }

// trimmedText returns a text cell without surrounding space, and whether it holds a value.
func trimmedText(c *column.Column, i int) (string, bool) {
	s := strings.TrimSpace(c.Texts[i])
	return s, !literal.Missing(s)
}

// typeMismatch returns the fault for a cell of the wrong type.
func typeMismatch(want string, c *column.Column, i int) error {
	var found string
	switch {
	case c.Kind == column.Duration:
		found = "a duration"
	case c.Kind == column.Timestamp:
		found = "a date and time"
	case c.Kind == column.Text:
		found = literal.Quote(c.Texts[i])
	case c.Kind == column.List:
		found = "a list"
	case c.IsNested(i):
		found = "a struct"
	default:
		found, _, _ = textAt(c, i)
	}
	return literal.Expected(want, found).Hintf("write the column as %s in each row", want)
}

// finite refuses NaN and the infinities, and turns −0 into +0.
func finite(v float64) (float64, error) {
	switch {
	case v == 0:
		return 0, nil
	case math.Abs(v) <= math.MaxFloat64:
		return v, nil
	}
	return 0, literal.NotFinite(strconv.FormatFloat(v, 'g', -1, 64))
}

func parseNumber(s string, separators literal.Separators) (float64, error) {
	v, err := literal.Number(s, separators)
	if err != nil {
		return 0, err
	}
	return finite(v)
}

// numberAt is the [cellReader] for numbers. The other functions named …At are those for
// the other types.
func numberAt(c *column.Column, i int) (float64, bool, error) {
	switch c.Kind {
	case column.Float:
		v, err := finite(c.Floats[i])
		return v, true, err
	case column.Int:
		return float64(c.Ints[i]), true, nil
	case column.Uint:
		return float64(uint64(c.Ints[i])), true, nil
	case column.Text:
		s, set := trimmedText(c, i)
		if !set {
			return 0, false, nil
		}
		v, err := parseNumber(s, c.Separators)
		return v, true, err
	}
	return 0, false, typeMismatch("a number", c, i)
}

func integerAt(c *column.Column, i int) (int64, bool, error) {
	switch c.Kind {
	case column.Int, column.Uint:
		if c.Kind == column.Uint && c.Ints[i] < 0 {
			return 0, false, literal.TooLarge(strconv.FormatUint(uint64(c.Ints[i]), 10))
		}
		return c.Ints[i], true, nil
	case column.Float:
		v, err := finite(c.Floats[i])
		switch {
		case err != nil:
			return 0, false, err
		case v != math.Trunc(v):
			return 0, false, literal.NotWhole(string(literal.AppendFloat(nil, v)))
		case v < -(1<<63) || v >= 1<<63:
			return 0, false, literal.TooLarge(string(literal.AppendFloat(nil, v)))
		}
		return int64(v), true, nil
	case column.Text:
		s, set := trimmedText(c, i)
		if !set {
			return 0, false, nil
		}
		v, err := literal.Integer(s, c.Separators)
		return v, true, err
	}
	return 0, false, typeMismatch("a whole number", c, i)
}

func boolAt(c *column.Column, i int) (bool, bool, error) {
	switch c.Kind {
	case column.Bool:
		return c.Bools[i], true, nil
	case column.Int, column.Uint, column.Float:
		if v, _, err := numberAt(c, i); err != nil || v == 0 || v == 1 {
			return v == 1, true, err
		}
	case column.Text:
		s, set := trimmedText(c, i)
		if !set {
			return false, false, nil
		}
		v, err := literal.Bool(s)
		return v, true, err
	}
	return false, false, typeMismatch("true or false", c, i)
}

func textAt(c *column.Column, i int) (string, bool, error) {
	switch c.Kind {
	case column.Text:
		if !c.IsNested(i) {
			return c.Texts[i], c.Texts[i] != "", literal.CheckUTF8(c.Texts[i])
		}
	case column.Bool:
		return strconv.FormatBool(c.Bools[i]), true, nil
	case column.Int:
		return strconv.FormatInt(c.Ints[i], 10), true, nil
	case column.Uint:
		return strconv.FormatUint(uint64(c.Ints[i]), 10), true, nil
	case column.Float:
		v, err := finite(c.Floats[i])
		if err != nil {
			return strconv.FormatFloat(c.Floats[i], 'g', -1, 64), false, err
		}
		return string(literal.AppendFloat(nil, v)), true, nil
	}
	return "", false, typeMismatch("text", c, i)
}

func jsonAt(c *column.Column, i int) (string, bool, error) {
	if c.Kind != column.Text {
		encoded, err := c.AppendJSON(nil, i)
		return string(encoded), true, err
	}
	s, set := trimmedText(c, i)
	if !set {
		return "", false, nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(s)); err != nil {
		if converted, ok := text.ReprToJSON(s); ok {
			return converted, true, literal.CheckUTF8(s)
		}
		return "", false, literal.Expected("JSON", literal.Quote(s)+": "+err.Error()).
			Hintf(`write it as in {"object": "crate"}, with double quotes`)
	}
	return compact.String(), true, literal.CheckUTF8(s)
}

func secondsAt(c *column.Column, i int) (float64, bool, error) {
	switch c.Kind {
	case column.Int, column.Uint, column.Float:
		return numberAt(c, i)
	case column.Duration:
		return literal.Scaled(c.Ints[i], c.Digits).Float(), true, nil
	case column.Text:
		s, set := trimmedText(c, i)
		if !set {
			return 0, false, nil
		}
		v, err := literal.Seconds(s, c.Separators)
		if err == nil {
			v, err = finite(v)
		}
		return v, true, err
	}
	return 0, false, typeMismatch("seconds or a duration", c, i)
}

// instantAt returns a cell as exact seconds, and the clock that they are counted on. The
// clock is "" for an empty cell.
func instantAt(c *column.Column, i int) (literal.Decimal, literal.Clock, error) {
	switch c.Kind {
	case column.Timestamp:
		return literal.Scaled(c.Ints[i], c.Digits), literal.Zoned, nil
	case column.Duration:
		return literal.Scaled(c.Ints[i], c.Digits), literal.Elapsed, nil
	case column.Int, column.Uint, column.Float:
		s, _, err := textAt(c, i)
		if err != nil {
			return literal.Decimal{}, "", err
		}
		return literal.Instant(s, literal.Separators{})
	case column.Text:
		if s, set := trimmedText(c, i); set {
			return literal.Instant(s, c.Separators)
		}
		return literal.Decimal{}, "", nil
	}
	return literal.Decimal{}, "", typeMismatch("seconds or a date and time", c, i)
}
