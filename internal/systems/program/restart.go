package program

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
)

// restart replaces the process by a new one at its tick 0.
func (p *player) restart(ctx context.Context) error {
	old := p.session
	old.kill()
	c, err := p.host.connect(ctx, p.member, old.settings)
	if err != nil {
		return err
	}
	p.session = c
	if !sameDeclarations(c.declared, old.declared) {
		c.kill()
		c.declared = old.declared // so that a later restart is compared with the world's fields too
		return errors.New("the program declared something else when it was started again")
	}
	return nil
}

// sameDeclarations reports whether two valid D messages declare the same. A mesh file counts by its
// name alone, because a program may write its meshes to a new temporary folder each time it starts.
func sameDeclarations(a, b string) bool {
	return a == b || reflect.DeepEqual(withoutMeshFolders(a), withoutMeshFolders(b))
}

func withoutMeshFolders(body string) declarations {
	var d declarations
	_ = json.Unmarshal([]byte(body), &d) // parseDeclarations has accepted it
	for i := range d.Objects {
		o := &d.Objects[i]
		o.dropMeshFolder()
		for k := range o.Shapes {
			o.Shapes[k].dropMeshFolder()
		}
	}
	for i := range d.Tables {
		d.Tables[i].dropMeshFolder()
	}
	return d
}

func (l *look) dropMeshFolder() { l.Mesh = filepath.Base(l.Mesh) }
