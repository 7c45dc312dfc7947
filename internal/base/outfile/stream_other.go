//go:build !unix

package outfile

import (
	"errors"
	"os"
)

// Only Unix has paths for descriptors.

func findDescriptor(string) (descriptor, bool) { return descriptor{}, false }
func duplicate(int, string) (*os.File, error)  { return nil, errors.ErrUnsupported }
