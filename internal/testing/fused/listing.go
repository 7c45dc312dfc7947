package fused

import (
	"regexp"
	"strconv"
	"strings"
)

// A listing is what the go command prints under -S. For each package it has a
// heading, then a line for each symbol followed by indented contents:
//
//	# example.com/mix
//	example.com/mix.Blend STEXT size=16 args=0x18 locals=0x0
//		0x0000 00000 (/src/mix/blend.go:4)	FMADDD	F0, F2, F1, F0

// fusedMnemonic matches the scalar and vector multiply-adds of both targets,
// such as FNMSUBD and VFMLA on arm64, and VFMADD231SD on amd64.
const fusedMnemonic = `V?FN?M(?:ADD|SUB|LA|LS)\w*`

// fusedEncoding names the family of multiply-adds that an arm64 instruction belongs to, or returns "".
// The instruction is a decimal number: assembly files write a WORD where Go has no mnemonic.
func fusedEncoding(decimal string) string {
	word, _ := strconv.ParseInt(decimal, 10, 64)
	switch {
	case word&0xff000000 == 0x1f000000: // with FMSUB, FNMADD and FNMSUB
		return "FMADD"
	case word&0xbf20fc00 == 0x0e20cc00, // with FMLS: a vector times a vector
		word&0xbf80b400 == 0x0f801000, // a vector times one lane
		word&0xff80b400 == 0x5f801000: // a scalar times one lane
		return "FMLA"
	}
	return ""
}

// scanListing returns the fused instructions in a listing, and the import paths
// of the packages for which it shows any instruction at all.
func scanListing(target, listing string) (findings []Finding, listed map[string]bool) {
	instruction := regexp.MustCompile(`^\t0x\w+ \d+ \(.*\)\t[A-Z]`)
	fused := regexp.MustCompile(`^\t0x\w+ \d+ \((.*?)(?::(\d+))?\)\t(` + fusedMnemonic + `)\s`)
	word := regexp.MustCompile(`^\t0x\w+ \d+ \((.*\.s):(\d+)\)\tWORD\t\$(-?\d+)`) // in compiled Go, a WORD is data
	listed = map[string]bool{}
	var pkg, function string
	for line := range strings.Lines(listing) {
		if path, ok := strings.CutPrefix(line, "# "); ok {
			pkg = strings.TrimSpace(path)
			continue
		}
		if !strings.HasPrefix(line, "\t") {
			function, _, _ = strings.Cut(line, " STEXT")
			continue
		}
		if !listed[pkg] && instruction.MatchString(line) {
			listed[pkg] = true
		}
		// A listing can have millions of lines, so filter them cheaply before the regexps.
		var m []string
		switch {
		case strings.Contains(line, ")\tF") || strings.Contains(line, ")\tVF"):
			m = fused.FindStringSubmatch(line)
		case target == "arm64" && strings.Contains(line, ")\tWORD\t"):
			m = word.FindStringSubmatch(line)
			if m != nil {
				m[3] = fusedEncoding(m[3])
			}
		}
		if m != nil && m[3] != "" {
			n, _ := strconv.Atoi(m[2]) // Zero for generated code, which has no line.
			findings = append(findings, Finding{Target: target, File: m[1], Line: n, Instruction: m[3], Function: function})
		}
	}
	return findings, listed
}

// diagnostics returns the go command's output without the assembly. Each line is preceded by a newline.
func diagnostics(output string) string {
	assembly := regexp.MustCompile(`^(# |\t0x|\trel )| S[A-Z]+ .*size=\d`)
	var text strings.Builder
	for line := range strings.Lines(output) {
		if !assembly.MatchString(line) {
			text.WriteString("\n" + strings.TrimRight(line, "\n"))
		}
	}
	return text.String()
}
