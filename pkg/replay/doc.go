// Package replay is all that needs both a world and a trace: recording a run,
// playing it again, seeking in it, and explaining where two runs part.
//
// A replay passes only if it compared at least one tick and reached the tick
// that it was asked to. It reads nothing but the trace, unless it is given a
// scene to compare against.
package replay
