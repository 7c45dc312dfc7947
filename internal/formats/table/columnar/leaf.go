package columnar

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// leaf reads a primitive column, and converts its values according to its logical type.
func (p *parquetColumn) leaf(node schema.Node, at position) (*column.Column, *levels, error) {
	index, l := p.leafIndex[node], new(levels)
	description := p.schema.Column(index)
	var stored column.Column
	var err error
	switch description.PhysicalType() {
	case parquet.Types.Boolean:
		stored.Kind = column.Bool
		stored.Bools, err = readLeaf(p, index, l, appendSame[bool])
	case parquet.Types.Int32:
		stored.Kind = column.Int
		stored.Ints, err = readLeaf(p, index, l, appendWidened[int64, int32])
	case parquet.Types.Int64:
		stored.Kind = column.Int
		stored.Ints, err = readLeaf(p, index, l, appendSame[int64])
	case parquet.Types.Int96:
		stored.Kind, stored.Digits = column.Timestamp, 9
		stored.Ints, err = readLeaf(p, index, l, appendJulian)
	case parquet.Types.Float:
		stored.Kind = column.Float
		stored.Floats, err = readLeaf(p, index, l, appendWidened[float64, float32])
	case parquet.Types.Double:
		stored.Kind = column.Float
		stored.Floats, err = readLeaf(p, index, l, appendSame[float64])
	case parquet.Types.ByteArray:
		stored.Kind = column.Text
		stored.Texts, err = readLeaf(p, index, l, appendTexts[parquet.ByteArray]())
	default:
		stored.Kind = column.Text
		stored.Texts, err = readLeaf(p, index, l, appendTexts[parquet.FixedLenByteArray]())
	}
	if err != nil {
		return nil, nil, err
	}
	switch stored.Kind {
	case column.Int:
		interpretInts(&stored, description)
	case column.Text:
		interpretBytes(&stored, description)
	}
	c := l.cells(stored.Kind, at)
	c.Digits = stored.Digits
	switch c.Kind {
	case column.Bool:
		c.Bools, err = scatter(c, stored.Bools)
	case column.Float:
		c.Floats, err = scatter(c, stored.Floats)
	case column.Text:
		c.Texts, err = scatter(c, stored.Texts)
	default:
		c.Ints, err = scatter(c, stored.Ints)
	}
	return c, l, err
}

// appendJulian converts Spark's timestamps, a time of day and a Julian day, to nanoseconds.
func appendJulian(out []int64, values []parquet.Int96) ([]int64, error) {
	const epoch = 2440588      // the Julian day of 1970-01-01
	const farthest = 290 * 365 // the days either side of it that 64 bits reach
	for _, v := range values {
		days := int64(binary.LittleEndian.Uint32(v[8:])) - epoch
		if days < -farthest || days > farthest {
			return nil, unsupported("INT96 with a date more than 290 years from 1970")
		}
		out = append(out, days*secondsPerDay*1e9+int64(binary.LittleEndian.Uint64(v[:8])))
	}
	return out, nil
}

func interpretInts(c *column.Column, description *schema.Column) {
	switch typ := description.LogicalType().(type) {
	case schema.IntLogicalType:
		if typ.IsSigned() {
			return
		}
		c.Kind = column.Uint
		if description.PhysicalType() == parquet.Types.Int32 {
			for i, v := range c.Ints {
				c.Ints[i] = int64(uint32(v))
			}
		}
	case schema.DecimalLogicalType:
		c.Kind = column.Text
		c.Texts = generate(len(c.Ints), func(i int) string { return decimalText(big.NewInt(c.Ints[i]), typ.Scale()) })
	case schema.TimestampLogicalType:
		c.Kind, c.Digits = column.Timestamp, parquetDigits(typ.TimeUnit())
	case schema.TimeLogicalType:
		c.Kind, c.Digits = column.Duration, parquetDigits(typ.TimeUnit())
	case schema.DateLogicalType:
		c.Kind = column.Timestamp
		for i := range c.Ints {
			c.Ints[i] *= secondsPerDay
		}
	}
}

func interpretBytes(c *column.Column, description *schema.Column) {
	var text func(string) string
	switch typ := description.LogicalType().(type) {
	case schema.Float16LogicalType:
		c.Kind = column.Float
		c.Floats = generate(len(c.Texts), func(i int) float64 { return halfToFloat(binary.LittleEndian.Uint16([]byte(c.Texts[i]))) })
		return
	case schema.DecimalLogicalType:
		text = func(b string) string { return decimalText(twosComplement(b), typ.Scale()) }
	case schema.UUIDLogicalType:
		text = func(b string) string { return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]) }
	case schema.IntervalLogicalType:
		text = func(b string) string {
			word := func(at int) int64 { return int64(binary.LittleEndian.Uint32([]byte(b[at:]))) }
			return intervalText(word(0), word(4), word(8)*1e6)
		}
	default:
		if description.PhysicalType() == parquet.Types.ByteArray {
			return
		}
		text = func(b string) string { return strings.TrimRight(b, "\x00") }
	}
	for i, b := range c.Texts {
		c.Texts[i] = text(b)
	}
}

func parquetDigits(unit schema.TimeUnitType) int {
	switch unit {
	case schema.TimeUnitMillis:
		return 3
	case schema.TimeUnitMicros:
		return 6
	}
	return 9
}
