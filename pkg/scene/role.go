package scene

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Role is a kind of member: the ports and parameters that such a member may be given.
type Role struct {
	Name   string
	Ports  []Port
	Params ParamSet // may be nil
	// Trajectories lets the role play a lone table of timestamped poses, such as a TUM file,
	// as the track of one object. The table goes to the role's first port, and the object's
	// oid to its parameter named object.
	Trajectories bool

	// Version is the behaviour version that has these ports and parameters, and
	// Older are the role's earlier versions, oldest first. A member's tables are
	// read by the version that it plays.
	Version int
	Older   []Role
	// Edition, unless 0, is the first edition in which this version plays by
	// default. Otherwise the oldest version does.
	Edition int
}

// CheckRoles reports the first mistake in the declarations of some roles. Two roles may
// not share a port name, since a member's ports determine its role.
func CheckRoles(roles []Role) error {
	names, owners := map[string]bool{sceneRole: true}, map[string]string{objectsPort: sceneRole}
	for _, r := range roles {
		switch {
		case !validMemberID(r.Name):
			return fmt.Errorf("the name %q is not made of letters, digits, _ and -", r.Name)
		case names[r.Name]:
			return fmt.Errorf("there is already a role named %s", r.Name)
		}
		names[r.Name] = true
		for _, version := range r.versions() {
			if err := version.check(); err != nil {
				return fmt.Errorf("role %s: %w", r.Name, err)
			}
			for _, p := range version.Ports {
				if owner := owners[p.Name()]; owner != "" && (owner != r.Name || countPorts(version, p.Name()) > 1) {
					return fmt.Errorf("port %s of %s is already a port of %s", p.Name(), r.Name, owner)
				}
				owners[p.Name()] = r.Name
			}
		}
	}
	return nil
}

func countPorts(r *Role, name string) int {
	return len(slices.DeleteFunc(slices.Clone(r.Ports), func(p Port) bool { return p.Name() != name }))
}

func (r *Role) check() error {
	var params schema
	if r.Params != nil {
		declared := r.Params.parameters()
		if declared == nil {
			return errors.New("its parameters were not made by scene.Params")
		}
		params = declared.schema
		if declared.err != nil {
			return fmt.Errorf("its parameters: %w", declared.err)
		}
	}
	for _, p := range r.Ports {
		if p == nil || reflect.ValueOf(p).IsZero() {
			return errors.New("a port was not made by scene.Table, scene.Path or scene.Trips")
		}
		if err := p.declared().check(params); err != nil {
			return fmt.Errorf("port %s: %w", p.Name(), err)
		}
	}
	if r.Trajectories && (len(r.Ports) == 0 || params.find("object") == nil ||
		!slices.ContainsFunc(r.Ports[0].declared().schema, func(c *columnSpec) bool { return c.param == "object" && c.Type == TypeObject })) {
		return errors.New(`to play trajectories it needs a parameter named object, and in its first port a scene.Row tagged param:"object"`)
	}
	return nil
}

func (p *port) check(params schema) error {
	switch {
	case p.err != nil:
		return p.err
	case !validPortName(p.name):
		return fmt.Errorf("a port cannot be named %q", p.name)
	case p.kind != KindPath && p.kind != KindProgram && !slices.ContainsFunc(p.schema, func(c *columnSpec) bool { return !c.hasOption("skip") && !c.Runtime }):
		return errors.New("its rows have no column to store")
	}
	for _, c := range p.schema {
		if param := params.find(c.param); param != nil && param.Type != c.Type {
			return fmt.Errorf("the parameter %s is a %s, and the column %s that it stands for is a %s", param.Name, param.Type, c.Name, c.Type)
		}
	}
	return nil
}

func validPortName(name string) bool {
	return validMemberID(name) && !slices.Contains(memberKeys(), name)
}
