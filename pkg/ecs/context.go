package ecs

// Context is what a system's callback works with. It is valid until the
// callback returns.
type Context struct {
	world *World
	group *Query
	data  any
	dt    float64

	counted  bool
	entities int64
}

// World returns the scheduler's world.
func (c *Context) World() *World { return c.world }

// Dt returns the time step of this update, in seconds. It is 0 in Initialize
// and Finalize.
func (c *Context) Dt() float64 { return c.dt }

// Group returns the entities that the system is bound to. It is never nil.
func (c *Context) Group() *Query { return c.group }

// Count adds n to the entities that the profile shows for this update. An
// update that never calls it is taken to have handled its whole group.
func (c *Context) Count(n int) {
	c.counted = true
	c.entities += int64(n)
}

// Data returns the data bound to the running system, or nil if that is not a T.
func Data[T any](c *Context) *T {
	data, _ := c.data.(*T)
	return data
}
