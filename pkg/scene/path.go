package scene

import (
	"bytes"
	"io/fs"
	"path"
	"time"
)

// PathPort is a port that is given a file of any format.
type PathPort struct{ *port }

// Path declares a port that is given a file, which the bundle embeds. read, if it is not
// nil, is called during the build. It can check the file and add objects to the scene. It
// can also open files beside it, which are then embedded too.
func Path(name string, read func(*Source) error) PathPort {
	return PathPort{&port{name: name, kind: KindPath, read: read}}
}

// Source is what the function of a path port or a program port is given during the build.
type Source struct {
	FS   fs.FS  // the file's folder; the bundle embeds whatever is opened through it
	Name string // of the file, in FS
	Up   Axis

	// Only a program port is given these, and it has no file. The member has its id, its parameters
	// and its Program.
	Member *Member
	Rate   Rate

	objects, shapes, entities []Object
}

// Add gives the member an object. Start from [DefaultObject]. A mesh that is a
// file is named as in FS.
func (s *Source) Add(o Object) { s.objects = append(s.objects, o) }

// AddShape has one of a program's objects drawn as shapes, in place of its own mesh. The shape's OID
// names the object, and its pose is in that object's frame.
func (s *Source) AddShape(shape Object) { s.shapes = append(s.shapes, shape) }

// AddEntities says how the rows of a program's keyed table are drawn. look has the table's name as
// its OID, and a mesh, a scale and a colour.
func (s *Source) AddEntities(look Object) { s.entities = append(s.entities, look) }

// Open returns the files that the bundle embedded for a member, and the name
// among them of the one that the port was given. It reports false where the
// member does not have the port.
func (p PathPort) Open(m *Member) (files fs.FS, name string, ok bool) {
	for _, ref := range m.Paths {
		if ref.Port == p.name {
			return funcFS(func(name string) ([]byte, error) {
				if data, ok := m.bundle.File(path.Join(path.Dir(ref.File), name)); ok {
					return data, nil
				}
				return nil, fs.ErrNotExist
			}), path.Base(ref.File), true
		}
	}
	return nil, "", false
}

// funcFS is a file system backed by a function that returns a file's whole content.
type funcFS func(name string) ([]byte, error)

func (serve funcFS) Open(name string) (fs.File, error) {
	if !validFileName(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	data, err := serve(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return memoryFile{bytes.NewReader(data), path.Base(name)}, nil
}

// memoryFile is an open file of a funcFS. It is also its own [fs.FileInfo].
type memoryFile struct {
	*bytes.Reader
	name string
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f memoryFile) Close() error               { return nil }
func (f memoryFile) Name() string               { return f.name }
func (f memoryFile) Mode() fs.FileMode          { return 0o444 }
func (f memoryFile) ModTime() time.Time         { return time.Time{} }
func (f memoryFile) IsDir() bool                { return false }
func (f memoryFile) Sys() any                   { return nil }
