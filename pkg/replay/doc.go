// Package replay holds everything that needs both a world and a trace: recording a run, playing it
// again, seeking in it, and explaining where two runs diverge.
//
// The entry points are:
//
//   - [Plan] and [Run] play a scene, and [Recorder] and [Live] record one.
//   - [Verify] replays a trace and compares every tick. [Diff] compares two traces.
//   - [Gate] replays golden traces against today's scene files.
//   - [Player] returns the state of a trace at any tick.
//   - [SelfTest] checks that a scene's systems are deterministic.
//   - [Hunt] searches for random inputs that make a run fail, and [Shrink] minimises them.
//   - [Recover] saves the intact part of a damaged trace.
//
// In every comparison, "expected" is the recorded run and "actual" is the run that is checked
// against it. "Today" means the current program and scene files, as opposed to the recorded ones.
//
// A replay passes only if it compared at least one tick and reached the tick that it was asked to
// reach. It reads nothing but the trace, unless it is given a scene to compare against.
package replay
