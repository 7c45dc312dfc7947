//go:build !unix

package child

import "io"

// pollable returns nil, because no stream can be polled here.
func pollable(io.Reader, io.Writer) Pipes { return nil }
