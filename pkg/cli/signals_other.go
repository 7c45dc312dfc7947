//go:build !unix

package cli

import "context"

// ignoreSIGPIPE does nothing on systems that have no SIGPIPE.
func ignoreSIGPIPE() {}

// cancelOnHangUp does nothing on systems that have no SIGHUP. A console that closes on Windows arrives as SIGTERM.
func cancelOnHangUp(ctx context.Context) context.Context { return ctx }

// exitWhenStuck does nothing here. Windows itself ends a process whose console has closed.
func exitWhenStuck() {}
