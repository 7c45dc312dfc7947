// Package library is the example, in its test file, of using lsd from Go. See docs/runtime.md.
package library
