// Package xmltree reads an XML file into a tree of elements that know their lines.
//
// Names lose their namespaces. Entities that a file declares are not expanded, so a tree
// is never much larger than its file. An error is a [fault.Error] with a place and a hint.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/pkg/fault"
)

// Limits of a file.
const (
	MaxDepth    = 1 << 10 // of nested elements; readers walk the tree by recursion
	MaxElements = 1 << 22 // each takes some 150 bytes, however short it is in the file
)

// Element is an XML element. A nil element has no attributes and no children, so that
// calls of [Element.Child] can be chained.
type Element struct {
	Name     string
	Space    string // its namespace, or its prefix if that is not declared
	Attrs    []xml.Attr
	Children []*Element
	Text     []byte // the character data directly inside it
	Line     int    // where its start tag begins
	TextLine int    // where its start tag ends
}

// Attr returns the value of an attribute without the space round it, or "".
func (e *Element) Attr(name string) string {
	if e == nil {
		return ""
	}
	for _, a := range e.Attrs {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// Named yields the children with a name.
func (e *Element) Named(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.Children {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Child returns the first child with a name, or nil.
func (e *Element) Child(name string) *Element {
	for child := range e.Named(name) {
		return child
	}
	return nil
}

// Parse returns the root element of a file in UTF-8, in UTF-16 with a byte order mark, or
// in the encoding that it declares.
func Parse(name string, data []byte) (*Element, error) {
	text, damaged := charset.Decode(data)
	if damaged {
		return nil, fault.New(fault.Scene, "the UTF-16 text is damaged or cut short").At(name).Hintf("save the file again, as UTF-8")
	}
	text = bytes.TrimRight(text, "\x00") // some exporters write the end of a C string
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = toUTF8
	document, problem := readElements(decoder)
	if problem != nil {
		line, _ := decoder.InputPos()
		return nil, problem.At(fmt.Sprintf("%s:%d", name, line))
	}
	if len(document.Children) == 0 {
		return nil, fault.New(fault.Scene, "expected XML, found no element").At(name).Hintf("check that the file is in the format that its name says")
	}
	if len(document.Children) > 1 {
		second := document.Children[1]
		return nil, fault.New(fault.Scene, "<%s> follows the end of the root element", second.Name).
			At(fmt.Sprintf("%s:%d", name, second.Line)).Hintf("an XML file has one root; remove what follows it, or move that inside")
	}
	return document.Children[0], nil
}

// toUTF8 converts text from the encoding that its file declares.
func toUTF8(label string, text io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") { // Parse has already converted it
		return text, nil
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, errors.ErrUnsupported
	}
	return encoding.NewDecoder().Reader(text), nil
}

// readElements returns a nameless element that holds all those at the top level.
func readElements(decoder *xml.Decoder) (*Element, *fault.Error) {
	open, count := []*Element{{}}, 0
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		}
		if err != nil {
			return nil, malformed(err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			count++
			if len(open) > MaxDepth {
				return nil, fault.New(fault.Limit, "more than the limit of %d nested XML elements", MaxDepth).Hintf("flatten the hierarchy")
			}
			if count > MaxElements {
				return nil, fault.New(fault.Limit, "more than the limit of %d XML elements", MaxElements).Hintf("simplify the model, or split it")
			}
			element := &Element{Name: token.Name.Local, Space: token.Name.Space, Attrs: token.Attr, Line: line}
			element.TextLine, _ = decoder.InputPos()
			parent.Children = append(parent.Children, element)
			open = append(open, element)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.Text = append(parent.Text, token...)
		}
	}
}

// malformed explains an error of the decoder.
func malformed(err error) *fault.Error {
	message, hint := strings.TrimPrefix(err.Error(), "xml: "), "correct the XML there, or export the file again"
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message = syntax.Msg
	}
	switch {
	case errors.Is(err, errors.ErrUnsupported) || message == "invalid UTF-8":
		hint = "save the file as UTF-8, and declare that encoding in its first line"
	case strings.HasPrefix(message, "unexpected EOF"):
		message, hint = "the file ends inside an element", "copy or export the file again; it may have been cut short"
	}
	return fault.New(fault.Scene, "cannot read the XML: %s", message).Hintf("%s", hint)
}
