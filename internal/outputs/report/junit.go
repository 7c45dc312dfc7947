package report

import (
	"encoding/xml"
	"fmt"
	"io"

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

// JUnit writes one test case for each golden: a failure where it diverges or its
// run fails, and an error where it could not be compared.
func JUnit(w io.Writer, verdicts []*replay.Verdict) error {
	var doc junitSuites
	counts, seconds := junitCounts{Name: "lsd gate", Tests: len(verdicts)}, 0.0
	for _, v := range verdicts {
		c := junitCase{Name: Harmless(v.Path), Class: "lsd.gate", File: Harmless(v.Path), Time: fmt.Sprintf("%.3f", v.Elapsed.Seconds())}
		problem := &junitProblem{Message: Harmless(Headline(v)), Text: Text(Details(v, UpdateAdvice))}
		switch seconds += v.Elapsed.Seconds(); {
		case v.OK:
			c.Output = problem.Text
		case v.Err != nil:
			c.Error, problem.Type, counts.Errors = problem, string(fault.From(v.Err, fault.Run).Code), counts.Errors+1
		case v.Divergence != nil:
			c.Failure, problem.Type, counts.Failures = problem, string(v.Divergence.Cause), counts.Failures+1
		default:
			c.Failure, problem.Type, counts.Failures = problem, string(v.Failure.Kind), counts.Failures+1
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
