// Package bench holds the benchmarks behind docs/performance.md. Each measures
// lsd beside a baseline or a peer in one run, and reports its figures as metrics.
// `go run ./bench/report` runs them and prints the page's tables.
package bench
