//go:build !linux

package outfile

import "os"

func startWriting(*os.File) {}
