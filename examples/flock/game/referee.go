package game

import "github.com/lsd/lsd/pkg/runtime"

// refereeSystem has no ports, so it is offered every scene. It loads after the flock.
func refereeSystem() runtime.System {
	return runtime.System{
		Name: "referee", Version: 1,
		Description: "starts a new round when the last bird is gone",
		Load: func(l *runtime.Loader) error {
			birds, ok := runtime.Capability[func() int](l, "flock.size")
			if !ok {
				l.Decline()
				return nil
			}
			l.On(runtime.After, func(t *runtime.Tick) error {
				if birds() == 0 {
					t.RequestReset()
				}
				return nil
			})
			return nil
		},
	}
}
