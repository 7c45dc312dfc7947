// Package released has only tests, of backward compatibility. Each folder testdata/release/N holds the
// traces and built scenes that release N wrote, and the answers that it gave to a list of command
// lines. Today's lsd must give the same answers. A release's folder is recorded once and never
// changed.
package released
