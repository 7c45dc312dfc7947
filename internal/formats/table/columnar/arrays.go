package columnar

import (
	"errors"
	"math/big"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/extensions"

	"github.com/lsd/lsd/internal/formats/table/column"
)

const secondsPerDay = 86400

// converter converts the record batches of one column to chunks.
type converter struct {
	values       int64                              // converted so far, at every depth
	dictionaries map[arrow.ArrayData]*column.Column // a cache, since batches share dictionaries
}

// convert copies an Arrow array to a column; only strings share its memory.
func (v *converter) convert(values arrow.Array) (*column.Column, error) {
	v.values += int64(values.Len())
	if err := column.CheckValues(max(v.values, int64(values.Len()))); err != nil {
		return nil, err
	}
	c := &column.Column{Len: values.Len()}
	if c.Len == 0 || values.DataType().ID() == arrow.NULL {
		return c, nil
	}
	if len(values.NullBitmapBytes()) > 0 {
		c.Valid = generate(c.Len, values.IsValid)
	}
	switch a := values.(type) {
	case *extensions.UUIDArray:
		c.Kind, c.Texts = column.Text, texts(c, a.ValueStr)
	case array.ExtensionArray:
		return v.convert(a.Storage())
	case *array.Dictionary:
		return v.expand(c, a.Dictionary(), a.GetValueIndex)
	case *array.RunEndEncoded:
		return v.expand(c, a.Values(), a.GetPhysicalIndex)
	case *array.Struct:
		return c, v.convertStruct(c, a)
	case array.ListLike:
		return c, v.convertList(c, a)
	case array.Union:
		return nil, unsupported(a.DataType().String())
	default:
		// Validate only leaves. The library's validation rejects its own null arrays, even nested ones.
		if err := array.ValidateFull(a); err != nil {
			return nil, err
		}
		if !convertNumbers(c, a) && !convertTexts(c, a) && !convertTimes(c, a) {
			return nil, unsupported(a.DataType().String())
		}
	}
	return c, nil
}

// expand decodes a dictionary or run-end array: cell i of c becomes values[index(i)].
func (v *converter) expand(c *column.Column, values arrow.Array, index func(int) int) (_ *column.Column, err error) {
	distinct := v.dictionaries[values.Data()]
	if distinct == nil {
		distinct, err = v.convert(values)
		if err != nil {
			return nil, err
		}
		v.dictionaries[values.Data()] = distinct
	}
	indexes := make([]int, c.Len)
	for i := range indexes {
		if c.Valid != nil && !c.Valid[i] {
			indexes[i] = -1
			continue
		}
		indexes[i] = index(i)
		if indexes[i] < 0 || indexes[i] >= distinct.Len {
			return nil, errors.New("an index is outside its dictionary")
		}
	}
	return distinct.Take(indexes)
}

func (v *converter) convertStruct(c *column.Column, a *array.Struct) error {
	c.Kind = column.Struct
	for f, field := range a.DataType().(*arrow.StructType).Fields() {
		cells, err := v.convert(a.Field(f))
		if err != nil {
			return err
		}
		if cells.Len < c.Len {
			return errors.New("a struct's field is too short")
		}
		c.Names = append(c.Names, field.Name)
		c.Fields = append(c.Fields, cells)
	}
	return nil
}

func (v *converter) convertList(c *column.Column, a array.ListLike) error {
	c.Kind = column.List
	if a.DataType().ID() == arrow.MAP {
		c.Kind = column.Map
	}
	items, err := v.convert(a.ListValues())
	if err != nil {
		return err
	}
	c.Items = items
	c.Offsets = make([]int32, c.Len+1)
	consecutive := true
	for i := range c.Len {
		from, to := a.ValueOffsets(i)
		if !c.IsNull(i) && (from < 0 || from > to || to > int64(items.Len)) {
			return errors.New("a list is outside its values")
		}
		consecutive = consecutive && from == int64(c.Offsets[i]) && from <= to && to <= int64(items.Len)
		c.Offsets[i+1] = int32(to)
	}
	if consecutive {
		return nil
	}
	return c.TakeItems(items, func(i int) (int, int) {
		from, to := a.ValueOffsets(i)
		return int(from), int(to)
	})
}

func convertNumbers(c *column.Column, values arrow.Array) bool {
	switch a := values.(type) {
	case *array.Boolean:
		c.Kind, c.Bools = column.Bool, generate(c.Len, a.Value)
	case *array.Int8:
		c.Kind, c.Ints = column.Int, widen[int64](a.Values())
	case *array.Int16:
		c.Kind, c.Ints = column.Int, widen[int64](a.Values())
	case *array.Int32:
		c.Kind, c.Ints = column.Int, widen[int64](a.Values())
	case *array.Int64:
		c.Kind, c.Ints = column.Int, widen[int64](a.Values())
	case *array.Uint8:
		c.Kind, c.Ints = column.Int, widen[int64](a.Values())
	case *array.Uint16:
		c.Kind, c.Ints = column.Int, widen[int64](a.Values())
	case *array.Uint32:
		c.Kind, c.Ints = column.Int, widen[int64](a.Values())
	case *array.Uint64:
		c.Kind, c.Ints = column.Uint, widen[int64](a.Values())
	case *array.Float16:
		c.Kind, c.Floats = column.Float, generate(c.Len, func(i int) float64 { return halfToFloat(a.Value(i).Uint16()) })
	case *array.Float32:
		c.Kind, c.Floats = column.Float, widen[float64](a.Values())
	case *array.Float64:
		c.Kind, c.Floats = column.Float, widen[float64](a.Values())
	default:
		return false
	}
	return true
}

func convertTexts(c *column.Column, values arrow.Array) bool {
	var text func(int) string
	decimal := func(n *big.Int) string { return decimalText(n, values.DataType().(arrow.DecimalType).GetScale()) }
	switch a := values.(type) {
	case interface{ Value(int) string }:
		text = a.Value
	case interface{ ValueString(int) string }:
		text = a.ValueString
	case *array.FixedSizeBinary:
		text = func(i int) string { return strings.TrimRight(string(a.Value(i)), "\x00") }
	case *array.Decimal32:
		text = func(i int) string { return decimal(big.NewInt(int64(a.Value(i)))) }
	case *array.Decimal64:
		text = func(i int) string { return decimal(big.NewInt(int64(a.Value(i)))) }
	case *array.Decimal128:
		text = func(i int) string { return decimal(a.Value(i).BigInt()) }
	case *array.Decimal256:
		text = func(i int) string { return decimal(a.Value(i).BigInt()) }
	default:
		return false
	}
	c.Kind, c.Texts = column.Text, texts(c, text)
	return true
}

func convertTimes(c *column.Column, values arrow.Array) bool {
	if typ, ok := values.DataType().(arrow.TemporalWithUnit); ok {
		c.Digits = digitsOf(typ.TimeUnit())
	}
	switch a := values.(type) {
	case *array.Duration:
		c.Kind, c.Ints = column.Duration, widen[int64](a.Values())
	case *array.Time32:
		c.Kind, c.Ints = column.Duration, widen[int64](a.Values())
	case *array.Time64:
		c.Kind, c.Ints = column.Duration, widen[int64](a.Values())
	case *array.Timestamp:
		c.Kind, c.Ints = column.Timestamp, widen[int64](a.Values())
	case *array.Date32:
		c.Kind, c.Ints = column.Timestamp, generate(c.Len, func(i int) int64 { return int64(a.Value(i)) * secondsPerDay })
	case *array.Date64:
		c.Kind, c.Ints, c.Digits = column.Timestamp, widen[int64](a.Values()), 3
	case *array.MonthDayNanoInterval:
		c.Kind, c.Texts = column.Text, texts(c, func(i int) string {
			v := a.Value(i)
			return intervalText(int64(v.Months), int64(v.Days), v.Nanoseconds)
		})
	default:
		return false
	}
	return true
}

// digitsOf returns how many decimal digits of a second a unit resolves.
func digitsOf(unit arrow.TimeUnit) int {
	switch unit {
	case arrow.Millisecond:
		return 3
	case arrow.Microsecond:
		return 6
	case arrow.Nanosecond:
		return 9
	}
	return 0
}

// texts returns the text of c's cells; a null's storage may hold anything.
func texts(c *column.Column, text func(int) string) []string {
	out := make([]string, c.Len)
	for i := range out {
		if c.Valid == nil || c.Valid[i] {
			out[i] = text(i)
		}
	}
	return out
}
