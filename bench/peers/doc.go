// Package peers benchmarks lsd beside other physics engines, which run under
// Node. `npm ci` in this folder installs them.
package peers
