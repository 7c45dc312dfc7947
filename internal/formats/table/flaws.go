package table

import "github.com/lsd/lsd/pkg/fault"

// Flaws returns the faults of the rows that [OpenFlawed] left out or read in part.
func (t *Table) Flaws() error { return flawsOf(t.parts, nil) }

// flawsOf returns err with the flaws of some parts.
func flawsOf(parts []part, err error) error {
	var faults fault.List
	faults.Add(err)
	for _, p := range parts {
		faults.Add(p.Flaws)
	}
	return faults.Err()
}

func flawless(t *Table, err error) (*Table, error) {
	if err != nil {
		return nil, err
	}
	if err := t.Flaws(); err != nil {
		_ = t.Close() // only read
		return nil, err
	}
	return t, nil
}
