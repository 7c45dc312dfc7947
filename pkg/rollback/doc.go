// Package rollback plays one world on several peers of a network. Each peer steps at once with its
// own input, and predicts that the others changed nothing. When a late input shows otherwise, it goes
// back and plays those ticks again. docs/rollback.md is the guide.
//
// A [Session] knows no socket and no clock. It makes and takes packets of bytes, which may be lost,
// repeated or reordered, and it counts time in calls of [Session.Advance].
//
// A tick passes through three stages:
//
//   - It is predicted while the input of some peer is missing.
//   - It is confirmed once it has been played with every peer's input. It is then never played again.
//   - It is checked once every peer's hash of it has arrived. Only then is it written to the trace,
//     so at a desync every peer still has the whole state of the first tick that differs.
package rollback
