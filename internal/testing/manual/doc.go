// Package manual has only tests. They run every command of the README and the
// pages under docs, and follow every link.
package manual
