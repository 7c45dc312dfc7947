package table

import "github.com/lsd/lsd/pkg/fault"

// RowErrors returns the faults of the rows that [OpenLenient] left out or read in part.
func (t *Table) RowErrors() error { return withRowErrors(t.parts, nil) }

// withRowErrors returns err together with the row errors of some part files.
func withRowErrors(parts []partFile, err error) error {
	var faults fault.List
	faults.Add(err)
	for _, p := range parts {
		faults.Add(p.RowErrors)
	}
	return faults.Err()
}

// refuseRowErrors turns a lenient open into a strict one.
func refuseRowErrors(t *Table, err error) (*Table, error) {
	if err != nil {
		return nil, err
	}
	if err := t.RowErrors(); err != nil {
		_ = t.Close() // only read
		return nil, err
	}
	return t, nil
}
