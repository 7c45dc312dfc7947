package main

import (
	"fmt"
	"strconv"
	"strings"
)

func (at address) plain() string {
	return map[base]string{inElement: "c", inSecond: "f", inStage: "s"}[at.base] + "." + at.selector
}

// printPlain writes the kernel as Go that processes one lane at a time. Every product and quotient
// is wrapped in float32(), which stops the compiler from fusing it with a sum.
func (k *kernel) printPlain(w *strings.Builder) {
	fmt.Fprintf(w, "func %sPlain(%s) {\nfor at := range run {\nc := &run[at]\n", k.name, k.parameters())
	if k.second != "" {
		w.WriteString("f := &second[at]\n")
	}
	w.WriteString("for i := range Width {\n")
	if k.indexesRecords() {
		w.WriteString("if c.A[i] == IdleBody {\nbreak\n}\n")
	}
	records := map[string]bool{}
	quad := func(r quadRef) string {
		record := strings.ToLower(r.record) + r.index
		if !records[record] {
			records[record] = true
			fmt.Fprintf(w, "%s := &s.%s[c.%s[i]]\n", record, r.table, r.index)
		}
		if r.element >= 0 {
			return fmt.Sprintf("%s.%s[%d]", record, r.field, r.element)
		}
		return record + "." + r.field
	}
	names := map[*op]string{}
	for _, o := range k.ops {
		var args []any
		for _, arg := range o.args {
			args = append(args, names[arg])
		}
		var value string
		switch o.opcode {
		case opConstant:
			names[o] = "float32(" + strconv.FormatFloat(float64(o.constant), 'g', -1, 32) + ")"
			continue
		case opStore:
			fmt.Fprintf(w, "%s[i] = %s\n", o.at.plain(), args[0])
			continue
		case opScatter:
			line := quad(o.quadRef) + fmt.Sprintf(" = Quad{%s, %s, %s, %s}\n", args...)
			if o.quadRef.unlessOneWay {
				line = "if !s.oneWay {\n" + line + "}\n"
			}
			w.WriteString(line)
			continue
		case opLoad:
			value = o.at.plain() + "[i]"
		case opGather:
			value = quad(o.quadRef) + "." + "XYZW"[o.component:o.component+1]
		default:
			value = fmt.Sprintf(map[opcode]string{
				opAdd: "%s + %s", opSub: "%s - %s", opMul: "float32(%s * %s)", opDiv: "float32(%s / %s)",
				opMin: "minOrSecond(%s, %s)", opMax: "maxOrSecond(%s, %s)", opSqrt: "sqrt32(%s)", opSelect: "blend(%s > %s, %s, %s)",
			}[o.opcode], args...)
		}
		names[o] = "x" + strconv.Itoa(len(names))
		fmt.Fprintf(w, "%s := %s\n", names[o], value)
	}
	w.WriteString("}\n}\n}\n\n")
}
