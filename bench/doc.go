// Package bench holds the benchmarks behind docs/performance.md. Each measures
// lsd beside a baseline or a peer in one run, and reports the ratio.
package bench
