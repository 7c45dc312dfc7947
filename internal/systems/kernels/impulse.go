package kernels

import (
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// The values of the column set that push dynamic bodies. Only physics may write their velocity.
const (
	impulse        = "impulse"
	angularImpulse = "angular_impulse"
)

// impulseKernel passes a kernel's results to physics as impulses.
type impulseKernel struct {
	*kernel
	apply  func(*runtime.Tick, scene.Row, geom.Vec3)
	bodies *runtime.Set[scene.Row]
	// pending buffers the impulses until all have been computed. Applying one wakes other bodies, which
	// would change what the expression reads for the rest.
	pending       []geom.Vec3
	bufferResults func(*span, []expr.Column, expr.Column)
}

// impulseTarget returns the target for `set: impulse` or `set: angular_impulse`. All objects must be
// dynamic bodies.
func impulseTarget(k *kernel, kind string) (target, *fault.Error) {
	drive, _ := runtime.Capability[physics.Drive](k.l, physics.DriveName)
	impulses, found := runtime.Capability[physics.Impulse](k.l, physics.ImpulseName)
	for _, object := range k.objects {
		if !found || drive == nil || !drive.Dynamic(object) {
			return target{}, k.errorf("set: %q is no dynamic body, so an %s cannot move it", k.l.Bundle().Ref(object), kind).
				Hintf("give it `body: dynamic`, or narrow the glob")
		}
	}
	p := &impulseKernel{kernel: k, apply: impulses.Apply, pending: make([]geom.Vec3, len(k.objects))}
	if kind == angularImpulse {
		p.apply = impulses.ApplyAngular
	}
	p.bufferResults = func(s *span, to []expr.Column, when expr.Column) {
		first, _ := k.objectSet.Index(s.First)
		storeVectors(p.pending[first:][:len(s.Rows)], k.part, to, when)
	}
	return target{typ: expr.Vector, bind: func(k *kernel, phase runtime.Phase) {
		p.bodies = k.visitedSet()
		k.l.On(phase, p.step)
	}}, nil
}

func (p *impulseKernel) step(t *runtime.Tick) error {
	clear(p.pending)
	err := p.begin(t)
	for s := range p.bodies.Spans(t) {
		p.run(s, p.bufferResults)
	}
	for i, push := range p.pending {
		p.apply(t, p.objects[i], push) // a zero impulse does not wake the body
	}
	return err
}
