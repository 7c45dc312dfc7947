// Package wildcard matches names against the globs that users write, as in --set and in a layout.
package wildcard

import "unicode/utf8"

// Match reports whether name matches a glob of * (any text) and ? (one character).
// Unlike path.Match, it treats slashes and brackets as ordinary characters, since oids may
// contain them.
func Match(glob, name string) bool {
	g, n := 0, 0
	starG, starN := -1, 0 // where to backtrack to, so that the last star matches more
	for n < len(name) {
		switch {
		case g < len(glob) && glob[g] == '*':
			g++
			starG, starN = g, n
		case g < len(glob) && glob[g] == '?':
			_, size := utf8.DecodeRuneInString(name[n:])
			g, n = g+1, n+size
		case g < len(glob) && glob[g] == name[n]:
			g, n = g+1, n+1
		case starG >= 0:
			_, size := utf8.DecodeRuneInString(name[starN:])
			starN += size
			g, n = starG, starN
		default:
			return false
		}
	}
	for g < len(glob) && glob[g] == '*' {
		g++
	}
	return g == len(glob)
}
