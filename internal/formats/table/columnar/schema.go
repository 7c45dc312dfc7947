package columnar

import (
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// subtree is the part of a Parquet schema that describes one top-level column.
type subtree struct {
	from, to  int  // its elements, which the footer lists depth first
	firstLeaf int  // the index of its first chunk in each row group
	depth     int  // in levels of the schema
	hollow    bool // it has a struct with no fields
}

// splitSchema sets p.columns and p.leaves.
func (p *parquetFile) splitSchema() error {
	elements := p.footer.FileMetaData.Schema
	miscounted := errors.New("its schema counts more fields than it holds")
	if len(elements) == 0 {
		return miscounted
	}
	next := 1
	for range elements[0].GetNumChildren() {
		tree := subtree{from: next, firstLeaf: p.leaves}
		// remaining holds how many more children each open group has.
		for remaining := []int32{1}; len(remaining) > 0; next++ {
			if next == len(elements) || elements[next].GetNumChildren() < 0 {
				return miscounted
			}
			children := elements[next].GetNumChildren()
			if children == 0 && elements[next].IsSetType() {
				p.leaves++
			} else if children == 0 {
				tree.hollow = true
			}
			tree.depth = max(tree.depth, len(remaining))
			remaining[len(remaining)-1]--
			remaining = append(remaining, children)
			for len(remaining) > 0 && remaining[len(remaining)-1] == 0 {
				remaining = remaining[:len(remaining)-1]
			}
		}
		tree.to = next
		p.columns = append(p.columns, tree)
	}
	return nil
}

// parquetColumn reads one top-level column.
type parquetColumn struct {
	*parquetFile
	schema    *schema.Schema // of this column alone
	firstLeaf int
	leafIndex map[schema.Node]int // in that schema
}

// openColumn builds the schema of one column.
func (p *parquetFile) openColumn(tree subtree) (_ *parquetColumn, err error) {
	switch {
	case tree.depth > 2*column.MaxDepth+1: // a list takes two levels, and the library recurses
		return nil, column.Exceeded("levels of nesting", column.MaxDepth)
	case tree.hollow:
		return nil, unsupported("struct with no fields")
	}
	elements := p.footer.FileMetaData.Schema
	root, one := *elements[0], int32(1)
	root.NumChildren, root.LogicalType, root.ConvertedType = &one, nil, nil
	own := slices.Insert(slices.Clone(elements[tree.from:tree.to]), 0, &root)
	defer func() {
		if recover() != nil { // the library panics at a logical type that is newer than it is
			err = cannotRead("its Parquet logical type is one that lsd does not know")
		}
	}()
	node, err := schema.FromParquet(own)
	if err != nil {
		return nil, cannotRead(fmt.Sprintf("its Parquet type is one that lsd does not know (%v)", err))
	}
	c := &parquetColumn{p, schema.NewSchema(node.(*schema.GroupNode)), tree.firstLeaf, map[schema.Node]int{}}
	for i, leaf := range c.schema.Columns() {
		c.leafIndex[leaf.SchemaNode()] = i
	}
	return c, nil
}
