// Package manual has only tests. They run every command of the README and the
// pages under docs, and follow every link. They also check that each page opens
// with an example that runs, and that each manifest names the newest edition.
package manual
