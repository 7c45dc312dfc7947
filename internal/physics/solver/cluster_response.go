package solver

// reactionSpan is where one mechanism's reactions are among those of a row, and what they mean.
type reactionSpan struct {
	from, to int
	whole    bool // see [Mechanism.BeginReactions]
}

// assemble fills the problem's matrix. Each diagonal entry gets the compliance, also where the
// equation has none. That only shortens the step, and keeps the matrix positive definite.
func (c *cluster) assemble() {
	size := c.findReactions()
	for i := range c.rows {
		own := c.reactions[i*size:]
		for j := range i + 1 {
			other, response := c.reactions[j*size:], c.freeCoupling(&c.rows[i], &c.rows[j])
			for _, span := range c.spans {
				if product := dot(own[span.from:span.to], other[span.from:]); span.whole {
					response += product
				} else {
					response -= product
				}
			}
			if i == j {
				response = max(response, 0) + float64(c.owner.compliance*c.rows[i].freeResponse)
			}
			c.problem.row(i)[j], c.problem.row(j)[i] = response, response
		}
	}
}

// findReactions finds the mechanisms' reactions to a unit impulse along each row, and returns their length for one row.
func (c *cluster) findReactions() (size int) {
	c.spans = c.spans[:0]
	for _, m := range c.mechanisms {
		length, whole := m.BeginReactions()
		c.spans = append(c.spans, reactionSpan{size, size + length, whole})
		size += length
	}
	c.reactions = sized(c.reactions, size*len(c.rows))
	clear(c.reactions)
	for k, m := range c.mechanisms {
		for i := range c.rows {
			r := &c.rows[i]
			for side, body := range r.bodies {
				if c.mechanismOf(body) == m {
					sign := sideSign[side]
					m.Reaction(body, r.linear.Scale(sign), r.angular[side].Scale(sign), c.reactions[i*size+c.spans[k].from:])
					r.inReaction[side] = c.spans[k].whole
				}
			}
		}
	}
	return size
}

// freeCoupling returns the change of speed along one row for a unit impulse along another, if the
// bodies had no joints. It leaves out the bodies whose whole response is in a reaction.
func (c *cluster) freeCoupling(m, n *contactRow) (sum float64) {
	for side, body := range m.bodies {
		for other := range n.bodies {
			if body == n.bodies[other] && !m.inReaction[side] {
				invMass := float64(c.owner.solver.Masses[body].Diagonal.W)
				sum += float64(sideSign[side] * sideSign[other] * (float64(invMass*m.linear.Dot(n.linear)) + m.angular[side].Dot(n.response[other])))
			}
		}
	}
	return sum
}
