// Package report describes divergences, gate verdicts and self-test results, for the terminal
// and as HTML, JUnit XML and GitHub Actions output.
//
// Sections, headlines and advice are plain text that may contain a user's names, so whoever
// shows them must escape them. The functions that lay out a whole report do that themselves.
package report
