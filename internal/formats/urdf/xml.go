package urdf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/pkg/fault"
)

// element is an XML element without its text, of which URDF has none.
type element struct {
	name     string // without any prefix
	line     int
	attrs    []xml.Attr
	children []*element
}

// attr returns an attribute's value without the space round it. A nil element has no attributes.
func (e *element) attr(name string) (string, bool) {
	if e == nil {
		return "", false
	}
	i := slices.IndexFunc(e.attrs, func(a xml.Attr) bool { return a.Name == xml.Name{Local: name} })
	if i < 0 {
		return "", false
	}
	return strings.TrimSpace(e.attrs[i].Value), true
}

// all returns the children that have a name.
func (e *element) all(name string) (found []*element) {
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

var (
	declaration      = regexp.MustCompile(`<\?xml\s[^>]*\?>`)
	declaredEncoding = regexp.MustCompile(`encoding\s*=\s*["']([^"']+)`)
)

// toUTF8 decodes a file, and blanks its XML declaration. Many real files declare version 0.0,
// which the XML decoder would refuse.
func toUTF8(data []byte) []byte {
	text, _ := charset.Decode(data)
	if name := declaredEncoding.FindSubmatch(declaration.Find(text)); name != nil && !utf8.Valid(text) {
		if encoding, _ := ianaindex.IANA.Encoding(string(name[1])); encoding != nil {
			text, _ = encoding.NewDecoder().Bytes(text) // the XML decoder reports what is damaged
		}
	}
	return declaration.ReplaceAllFunc(text, func(found []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(found, []byte("\n")))
	})
}

// parseXML returns the file's robot element.
func (r *reader) parseXML(data []byte) (*element, error) {
	if len(data) > MaxBytes {
		return nil, r.exceeded(1, "bytes", MaxBytes)
	}
	text := bytes.TrimRight(toUTF8(data), "\x00") // some exporters write the end of a C string
	decoder := xml.NewDecoder(bytes.NewReader(text))
	document := &element{}
	open, count := []*element{document}, 0
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return r.robotOf(document)
		}
		if err != nil {
			return nil, r.syntaxError(err, line)
		}
		switch token := token.(type) {
		case xml.StartElement:
			count++
			switch {
			case count > maxElements:
				return nil, r.exceeded(line, "elements", maxElements)
			case len(open) > maxNesting:
				return nil, r.exceeded(line, "levels of nesting", maxNesting)
			}
			e := &element{name: token.Name.Local, line: line, attrs: token.Attr}
			if problem := r.checkTag(token, e); problem != nil {
				return nil, problem
			}
			parent := open[len(open)-1]
			parent.children = append(parent.children, e)
			open = append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
}

func (r *reader) syntaxError(err error, line int) *fault.Error {
	message := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message, line = syntax.Msg, syntax.Line
	}
	return r.Errorf(line, "the file is not well-formed XML: %.200s", message).Hintf("check that each element is closed and each value quoted, and that the file is whole")
}

// checkTag refuses a macro of xacro, and a repeated attribute, which the XML decoder lets pass.
func (r *reader) checkTag(tag xml.StartElement, e *element) *fault.Error {
	if strings.Contains(tag.Name.Space, "xacro") && tag.Name.Local != "robot" {
		return r.unexpanded(e, "<xacro:"+tag.Name.Local+">")
	}
	seen := map[xml.Name]bool{}
	for _, a := range tag.Attr {
		if seen[a.Name] {
			return r.problem(e, "<%s> has the attribute %s twice", e.name, a.Name.Local).Hintf("keep one")
		}
		seen[a.Name] = true
	}
	return nil
}

// isSubstitution reports whether a value holds an expression or an argument of xacro.
func isSubstitution(value string) bool {
	return strings.Contains(value, "${") || strings.Contains(value, "$(")
}

func (r *reader) unexpanded(e *element, found string) *fault.Error {
	return r.problem(e, "found %.80s, so this is a xacro file that has not been expanded", found).
		Hintf("run `xacro %s > robot.urdf`, and name that file", r.File)
}

func (r *reader) robotOf(document *element) (*element, error) {
	if len(document.children) == 0 {
		return nil, r.Errorf(1, "expected a <robot> element, found none").Hintf("a URDF file is XML that starts with <robot name=\"…\">")
	}
	root := document.children[0]
	if root.name != "robot" {
		return nil, r.problem(root, "expected <robot>, found <%s>", root.name).Hintf("lsd reads URDF; convert an SDF or MJCF model to it first")
	}
	if len(document.children) > 1 {
		second := document.children[1]
		return nil, r.problem(second, "found <%s> after the end of the robot", second.name).Hintf("move it before </robot>; a file holds one robot")
	}
	return root, nil
}
