package column

import (
	"math"
	"strconv"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// AppendJSON appends cell i as compact JSON. Times become seconds. A struct's
// null fields are left out, since writers give every row the fields of all.
func (c *Column) AppendJSON(out []byte, i int) ([]byte, error) {
	if c.IsNull(i) {
		return append(out, "null"...), nil
	}
	switch c.Kind {
	case Bool:
		return strconv.AppendBool(out, c.Bools[i]), nil
	case Int:
		return strconv.AppendInt(out, c.Ints[i], 10), nil
	case Uint:
		return strconv.AppendUint(out, uint64(c.Ints[i]), 10), nil
	case Float:
		if math.IsNaN(c.Floats[i]) || math.IsInf(c.Floats[i], 0) {
			return nil, literal.NotFinite(strconv.FormatFloat(c.Floats[i], 'g', -1, 64))
		}
		return literal.AppendFloat(out, c.Floats[i]), nil
	case Duration, Timestamp:
		return literal.AppendFloat(out, literal.Scaled(c.Ints[i], c.Digits).Float()), nil
	case Text:
		if err := literal.CheckUTF8(c.Texts[i]); err != nil {
			return nil, err
		}
		return literal.AppendQuoted(out, c.Texts[i]), nil
	case Struct:
		return c.appendStruct(out, i)
	}
	return c.appendItems(out, i)
}

func (c *Column) appendStruct(out []byte, i int) (_ []byte, err error) {
	out = append(out, '{')
	start := len(out)
	for f, field := range c.Fields {
		if field.IsNull(i) {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = append(literal.AppendQuoted(out, c.Names[f]), ':')
		out, err = field.AppendJSON(out, i)
		if err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func (c *Column) appendItems(out []byte, i int) (_ []byte, err error) {
	brackets, values := "[]", c.Items
	if c.Kind == Map {
		if len(c.Items.Fields) != 2 || c.Items.Fields[0].Kind != Text {
			return nil, fault.New(fault.Scene, "expected a map with text keys, found other keys").
				Hintf("write the column as a struct or as JSON text")
		}
		brackets, values = "{}", c.Items.Fields[1]
	}
	out = append(out, brackets[0])
	for at := int(c.Offsets[i]); at < int(c.Offsets[i+1]); at++ {
		if at > int(c.Offsets[i]) {
			out = append(out, ',')
		}
		if c.Kind == Map {
			out = append(literal.AppendQuoted(out, c.Items.Fields[0].Texts[at]), ':')
		}
		out, err = values.AppendJSON(out, at)
		if err != nil {
			return nil, err
		}
	}
	return append(out, brackets[1]), nil
}
