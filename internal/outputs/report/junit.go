package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes one test case for each golden. It is a failure if the golden diverges or its run
// fails, and an error if it could not be compared.
func JUnit(w io.Writer, verdicts []*replay.Verdict) error {
	var doc junitSuites
	counts := junitCounts{Name: "lsd gate", Tests: len(verdicts)}
	seconds := 0.0
	for _, v := range verdicts {
		c := junitCase{Name: EscapeControls(v.Path), Class: "lsd.gate", File: EscapeControls(v.Path), Time: fmt.Sprintf("%.3f", v.Elapsed.Seconds())}
		headline, details := EscapeControls(Headline(v)), Text(Details(v, UpdateAdvice))
		problem := &junitProblem{Message: headline, Text: headline + "\n" + details} // GitLab shows only the text
		seconds += v.Elapsed.Seconds()
		switch {
		case v.OK:
			c.Output = details
		case v.Err != nil:
			problem.Type = string(fault.From(v.Err, fault.Run).Code)
			c.Error = problem
			counts.Errors++
		case v.Divergence != nil:
			problem.Type = string(v.Divergence.Cause)
			c.Failure = problem
			counts.Failures++
		default:
			problem.Type = string(v.Failure.Kind)
			c.Failure = problem
			counts.Failures++
		}
		doc.Suite.Cases = append(doc.Suite.Cases, c)
	}
	counts.Time = fmt.Sprintf("%.3f", seconds)
	doc.junitCounts, doc.Suite.junitCounts = counts, counts
	text, err := xml.MarshalIndent(doc, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// IsJUnit reports whether a file starts like one that [JUnit] wrote.
func IsJUnit(file io.Reader) bool {
	return strings.HasPrefix(readHead(file), xml.Header+`<testsuites name="lsd gate" `)
}

// readHead returns enough of the start of a file to tell whether it is a report.
func readHead(file io.Reader) string {
	const size = 1024
	head, _ := io.ReadAll(io.LimitReader(file, size)) // a file that cannot be read is not recognised
	return string(head)
}
