package urdf

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/xmltree"
	"github.com/lsd/lsd/pkg/fault"
)

type element = xmltree.Element

// has reports whether an element has an attribute, even an empty one.
func has(e *element, attr string) bool {
	return e != nil && slices.ContainsFunc(e.Attrs, func(a xml.Attr) bool { return a.Name.Local == attr })
}

// parseXML returns the file's robot element.
func (r *reader) parseXML(data []byte) (*element, error) {
	if len(data) > MaxBytes {
		return nil, r.exceeded(1, "bytes", MaxBytes)
	}
	// Many files for PyBullet declare a version of XML that does not exist, which the decoder would refuse.
	data = bytes.Replace(data, []byte(`<?xml version="0.0"`), []byte(`<?xml version="1.0"`), 1)
	root, err := xmltree.Parse(r.File, withoutDashesInComments(data))
	if err != nil {
		return nil, err
	}
	if root.Name != "robot" {
		return nil, r.problem(root, "expected <robot>, found <%s>", root.Name).Hintf("lsd reads URDF; convert an SDF or MJCF model to it first")
	}
	if problem := r.checkTags(root); problem != nil {
		return nil, problem
	}
	return root, nil
}

// withoutDashesInComments returns a copy of a file with spaces for the dashes inside its comments. XML forbids
// two in a row there, but ROS reads such files, and people rule off their sections with them.
func withoutDashesInComments(data []byte) []byte {
	data = bytes.Clone(data)
	for rest := data; ; {
		_, opened, _ := bytes.Cut(rest, []byte("<!--"))
		comment, after, closed := bytes.Cut(opened, []byte("-->"))
		if !closed {
			return data
		}
		copy(comment, bytes.ReplaceAll(comment, []byte("-"), []byte(" ")))
		rest = after
	}
}

// checkTags refuses a macro of xacro, and a repeated attribute, which the XML decoder lets pass.
func (r *reader) checkTags(e *element) *fault.Error {
	if strings.Contains(e.Space, "xacro") {
		return r.unexpanded(e, "<xacro:"+e.Name+">")
	}
	seen := map[xml.Name]bool{}
	for _, a := range e.Attrs {
		if seen[a.Name] {
			return r.problem(e, "<%s> has the attribute %s twice", e.Name, a.Name.Local).Hintf("keep one")
		}
		seen[a.Name] = true
	}
	for _, child := range e.Children {
		if problem := r.checkTags(child); problem != nil {
			return problem
		}
	}
	return nil
}

// isSubstitution reports whether a value holds an expression or an argument of xacro.
func isSubstitution(value string) bool {
	return strings.Contains(value, "${") || strings.Contains(value, "$(")
}

func (r *reader) unexpanded(e *element, found string) *fault.Error {
	return r.problem(e, "found %.80s, so this is a xacro file that has not been expanded", found).
		Hintf("run `xacro %s > expanded.urdf`, and name that file", r.File)
}
