package columnar

import (
	"errors"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// levels are Parquet's record of a leaf's nesting, one entry for each value,
// null or empty list. A definition level counts the optional and repeated
// ancestors that are present; a repetition level says which list an entry
// continues. A slice is nil where its level can only be 0.
type levels struct {
	count                  int
	definition, repetition []int16
}

// position describes a schema node in terms of definition and repetition levels.
type position struct {
	nonNullLevel int16 // the lowest definition level at which the node is not null
	itemLevel    int16 // the lowest definition level at which its innermost list has an item
	listDepth    int16 // how many lists enclose it
	depth        int
}

// starts reports whether entry i begins a cell of the node at p.
func (l *levels) starts(i int, p position) bool {
	return (l.repetition == nil || l.repetition[i] <= p.listDepth) && (l.definition == nil || l.definition[i] >= p.itemLevel)
}

// cells returns a column with the length and the nulls of the node at p.
func (l *levels) cells(kind column.Kind, p position) *column.Column {
	c, nulls := &column.Column{Kind: kind}, false
	if l.definition == nil {
		c.Len = l.count
		return c
	}
	for i, level := range l.definition {
		if l.starts(i, p) {
			c.Len++
			nulls = nulls || level < p.nonNullLevel
		}
	}
	if nulls {
		c.Valid = make([]bool, 0, c.Len)
		for i, level := range l.definition {
			if l.starts(i, p) {
				c.Valid = append(c.Valid, level >= p.nonNullLevel)
			}
		}
	}
	return c
}

// field reads a node whose parent is at the given position. It also returns
// the levels of a leaf under it, from which the parent finds its own cells.
func (p *parquetColumn) field(node schema.Node, at position) (*column.Column, *levels, error) {
	at.depth++
	if at.depth > column.MaxDepth {
		return nil, nil, column.Exceeded("levels of nesting", column.MaxDepth)
	}
	switch node.RepetitionType() {
	case parquet.Repetitions.Repeated:
		return p.list(column.List, at, func(item position) (*column.Column, *levels, error) { return p.value(node, item) })
	case parquet.Repetitions.Optional:
		at.nonNullLevel++
	}
	return p.value(node, at)
}

// value reads a node whose own repetition is already counted in at.
func (p *parquetColumn) value(node schema.Node, at position) (*column.Column, *levels, error) {
	group, ok := node.(*schema.GroupNode)
	if !ok {
		return p.leaf(node, at)
	}
	if _, ok := group.LogicalType().(schema.VariantLogicalType); ok {
		return nil, nil, unsupported("variant")
	}
	if repeated := group.Field(0); group.NumFields() == 1 && repeated.RepetitionType() == parquet.Repetitions.Repeated {
		wrapper, isGroup := repeated.(*schema.GroupNode)
		kind := column.List
		switch group.LogicalType().(type) {
		case schema.ListLogicalType:
		case schema.MapLogicalType:
			if isGroup && wrapper.NumFields() == 2 { // a map with no values is a list of its keys
				kind = column.Map
			}
		default:
			return p.structure(group, at)
		}
		return p.list(kind, at, func(item position) (*column.Column, *levels, error) {
			if isGroup && wrapper.NumFields() == 1 {
				return p.field(wrapper.Field(0), item)
			}
			return p.value(repeated, item)
		})
	}
	return p.structure(group, at)
}

func (p *parquetColumn) structure(group *schema.GroupNode, at position) (c *column.Column, first *levels, err error) {
	for i := range group.NumFields() {
		cells, l, err := p.field(group.Field(i), at)
		if err != nil {
			return nil, nil, err
		}
		if i == 0 {
			c = l.cells(column.Struct, at)
			first = l
		}
		if cells.Len != c.Len {
			return nil, nil, errors.New("a struct's fields differ in length")
		}
		c.Names = append(c.Names, group.Field(i).Name())
		c.Fields = append(c.Fields, cells)
	}
	return c, first, nil
}

func (p *parquetColumn) list(kind column.Kind, at position, read func(position) (*column.Column, *levels, error)) (*column.Column, *levels, error) {
	item := position{nonNullLevel: at.nonNullLevel + 1, itemLevel: at.nonNullLevel + 1, listDepth: at.listDepth + 1, depth: at.depth}
	items, l, err := read(item)
	if err != nil {
		return nil, nil, err
	}
	c := l.cells(kind, at)
	c.Items = items
	c.Offsets = make([]int32, 0, c.Len+1)
	count := int32(0)
	for i := range l.count {
		if l.starts(i, at) {
			c.Offsets = append(c.Offsets, count)
		}
		if l.starts(i, item) {
			count++
		}
	}
	c.Offsets = append(c.Offsets, count)
	if c.Offsets[0] != 0 || int(count) != items.Len {
		return nil, nil, errors.New("a list's levels do not match its items")
	}
	return c, l, nil
}
