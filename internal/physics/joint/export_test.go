package joint

// DropArticulations makes every group use its factorisation, and returns how many would not have.
func (s *Set) DropArticulations() (dropped int) {
	for _, g := range s.Groups() {
		for _, j := range g.constraints {
			j.lazyLockedRows = false
		}
		for _, k := range g.blocks {
			if k.articulation != nil {
				dropped++
			}
			k.articulation = nil
		}
	}
	return dropped
}
