package state

// Parity is what a trace keeps, beside a mark, so that a replay can work out the
// recorded value of a single row that differs. docs/trace-format.md defines it.
type Parity struct {
	// XOR is that of the mark's rows, but for rows that a claim's own mark covers.
	// It is empty where no parity is kept for the mark.
	XOR []byte
	// Check is 32 bits of hash over the mark's rows, independent of the mark.
	Check uint32
}
