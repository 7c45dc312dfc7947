package bench

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/cprogram"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

// dimension is one way in which a scene grows.
type dimension struct {
	name  string
	usual int
	// members returns those of a scene of size n. Any files that they name go into the working folder.
	members func(b *testing.B, n int) string
}

// numbered repeats a text n times. In it, # stands for the count from 1, and ^ for the number before.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprint(i+1)), "^", fmt.Sprint(i)))
	}
	return all.String()
}

func writeText(b *testing.B, name, text string) { must(b, os.WriteFile(name, []byte(text), 0o666)) }

func dimensions(program string) []dimension {
	const ball = "{id: scene, objects: [{oid: ball}]}, "
	variables := func(n int, objects string) string {
		return ball + "{id: rules, variables: [" + numbered(n, "{name: v#, "+objects+"value: #},") +
			"], kernels: [" + numbered(n, "{set: v#, "+objects+"to: v# + dt},") + "]}"
	}
	playing := func(fields, objectFields, rows int) string {
		return fmt.Sprintf("{id: sim, program: [%q, '%d', '%d', '%d']}", program, fields, objectFields, rows)
	}
	return []dimension{
		{"variables", 200, func(_ *testing.B, n int) string { return variables(n, "") }},
		{"many_variables", 2000, func(_ *testing.B, n int) string { return variables(n, "") }},
		{"object_variables", 1000, func(_ *testing.B, n int) string { return variables(n, "objects: ball, ") }},
		{"object_kernels", 1000, func(_ *testing.B, n int) string {
			return "{id: scene, objects: [" + numbered(n, "{oid: o#},") + "]}, {id: rules, kernels: [" + numbered(n, "{objects: o#, set: position, to: position * 0.5},") + "]}"
		}},
		{"checks", 1000, func(_ *testing.B, n int) string {
			return variables(n, "") + ", {id: checks, checks: [" + numbered(n, `{require: 'v# + object("ball").position.x > 0', for: 1},`) + "]}"
		}},
		{"readouts", 100, func(_ *testing.B, n int) string {
			return variables(n, "") + ", {id: panel, readouts: [" + numbered(n, "{name: r#, value: kernels.v#},") + "]}"
		}},
		{"program_fields", 400, func(_ *testing.B, n int) string { return playing(n, 0, 1) }},
		{"program_object_fields", 400, func(_ *testing.B, n int) string { return playing(0, n, 1) }},
		{"program_rows", 5000, func(_ *testing.B, n int) string { return playing(1, 0, n) }},
		{"links", 200, robotChain},
		{"copies", 5000, func(_ *testing.B, n int) string {
			return fmt.Sprintf(`{id: bullet, params: {copies: %d}, objects: &bullet [{oid: root, body: dynamic}, {oid: tail, body: dynamic, position: [2, 0, 0]}]},
				{id: physics, bodies: *bullet, joints: [{name: tie, joint: ball, a: tail, b: root}]},
				{id: rules, variables: [{name: age, objects: root}], kernels: [{objects: root, set: age, to: age + dt}]}`, n)
		}},
		{"measured_rows", 10_000, func(b *testing.B, n int) string {
			writeText(b, "log.csv", "time,oid,x\n"+numbered(n, fmt.Sprintf("#e-%d,ball,#\n", len(fmt.Sprint(n))-1)))
			return ball + "{id: camera, measurements: log.csv}"
		}},
		{"measured_columns", 25, func(b *testing.B, n int) string {
			writeText(b, "log.csv", "time"+numbered(n, ",v#")+"\n"+numbered(9, "0.#"+strings.Repeat(",#", n)+"\n"))
			return variables(n, "") + ", {id: camera, measurements: log.csv}"
		}},
	}
}

// robotChain is a robot whose links hang one below the other, each with a motor.
func robotChain(b *testing.B, links int) string {
	const link = `<link name="l#"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
		<collision><geometry><sphere radius="0.1"/></geometry></collision></link>
		<joint name="j#" type="revolute"><parent link="l^"/><child link="l#"/><origin xyz="0.01 0 -0.3"/><axis xyz="0 1 0"/>
		<limit lower="-1" upper="1" effort="10" velocity="1"/></joint>`
	writeText(b, "chain.urdf", `<robot name="chain"><link name="l0"/>`+numbered(links, link)+"</robot>")
	return "{id: arm, robot: chain.urdf, params: {motor: position, stiffness: 100, damping: 10, sleep: false}}"
}

// growthLines are the commands that are timed, by the name of their metric. Each includes its own load.
func growthLines() [][2]string {
	return [][2]string{
		{"load", "run --ticks 0"}, {"play", "run --ticks 300"}, {"record", "run --ticks 100 -o run.lsdt"},
		{"replay", "replay run.lsdt --scene ."}, {"describe", "describe run.lsdt --at 50"}, {"export", "export run.lsdt --table world -o world.csv"},
	}
}

// BenchmarkGrowth reports how much longer each command takes when one dimension of a scene is ten times
// its usual size. A ratio of 10 is linear, and one of 100 quadratic.
func BenchmarkGrowth(b *testing.B) {
	program := cprogram.Compile(b, cprogram.Compiler(), "growth", "-std=c99", "-O2", "testdata/growth.c")
	for _, d := range dimensions(program) {
		b.Run(d.name, func(b *testing.B) {
			usual, large := map[string][]float64{}, map[string][]float64{}
			for b.Loop() {
				timeGrowthLines(b, d, d.usual, usual)
				timeGrowthLines(b, d, 10*d.usual, large)
			}
			b.ReportMetric(0, "ns/op")
			worst := 0.0
			for name := range usual {
				ratio := median(large[name]) / median(usual[name])
				worst = max(worst, ratio)
				b.ReportMetric(ratio, name+"-ratio")
				b.ReportMetric(median(large[name]), "ms/"+name)
			}
			b.ReportMetric(worst, "worst-ratio")
		})
	}
}

// timeGrowthLines runs each command on a scene of size n, and appends its time to millis.
func timeGrowthLines(b *testing.B, d dimension, n int, millis map[string][]float64) {
	b.Chdir(b.TempDir())
	writeText(b, "scene.yaml", "{edition: 2, members: ["+d.members(b, n)+"]}")
	for _, line := range growthLines() {
		name, args := line[0], strings.Fields(line[1]+" --workers 1")
		millis[name] = append(millis[name], millisEach(1, func() {
			var stderr strings.Builder
			if status := cli.Run(b.Context(), systems.Builtin(), args, io.Discard, &stderr); status != 0 {
				b.Fatalf("%s exits %d: %s", line[1], status, &stderr)
			}
		}))
	}
}
