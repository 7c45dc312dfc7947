package view

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/systems"
)

// recordFog records a run in which each of 101 sensors holds each of 100 balls.
func recordFog(t *testing.T) Trace {
	var table strings.Builder
	table.WriteString("oid,body,sensor,mesh,x,y,z,scale\n")
	for i := range 101 {
		fmt.Fprintf(&table, "zone%d,static,true,box,0,0,0,1000\n", i)
	}
	for i := range 100 {
		fmt.Fprintf(&table, "ball%d,dynamic,false,sphere,%d,0,0,1\n", i, 2*i)
	}
	return record(t, systems.Builtin(), "fog", "edition: 2\nticks: 1\nmembers: [{id: scene, objects: o.csv}, {id: physics, bodies: o.csv}]", "o.csv", table.String())
}

func TestContactsBeyondTheCapAreCounted(t *testing.T) {
	var contacts struct {
		List [][]float64
		More int
	}
	must(t, json.Unmarshal(writeBuiltin(t, 0, recordFog(t)).Runs[0].Physics.Contacts[1], &contacts))
	expect(t, "contacts listed and left out", []int{len(contacts.List), contacts.More}, []int{10_000, 100})
}

func TestAPageWithNoContactsSaysSo(t *testing.T) {
	store := physicsStore{data: &physicsData{}, ticks: []contactTick{{tick: 3}}, stride: 1}
	leftOut := store.include(physicsDetail{colliders: true}, []storedTick{{tick: 3, snapshots: [2]snapshot{{}}}}, 0)
	expect(t, "what is left out", leftOut, []string{"the contacts are left out"})
}

// A terrain of n × n squares, each of two triangles, has 3n² + 2n edges.
func TestMeshesBeyondTheEdgeCapAreBoxed(t *testing.T) {
	const n, edges = 160, 3*160*160 + 2*160 // three such fit in 300,000
	var obj strings.Builder
	for i := range (n + 1) * (n + 1) {
		fmt.Fprintf(&obj, "v %d %d %.2f\n", i%(n+1), i/(n+1), math.Sin(float64(i*i)))
	}
	for i := range n * n {
		corner := 1 + i%n + i/n*(n+1)
		fmt.Fprintf(&obj, "f %d %d %d\nf %[1]d %[3]d %d\n", corner, corner+1, corner+n+2, corner+n+1)
	}
	table := "oid,body,mesh,scale\na,static,t.obj,1\nb,static,t.obj,2\nc,static,t.obj,3\nd,static,t.obj,4\n"
	hills := record(t, systems.Builtin(), "a", "edition: 2\nticks: 1\nmembers: [{id: scene, objects: o.csv}, {id: physics, bodies: o.csv}]", "o.csv", table, "t.obj", obj.String())
	p := writeBuiltin(t, 0, hills).Runs[0].Physics
	var got []int
	for _, c := range p.Colliders {
		got = append(got, len(p.Shapes[c.Shape].Edges)/2)
	}
	expect(t, "edges", got, []int{edges, edges, edges, 12})
	expect(t, "what the page says", []any{p.Boxed, p.Shapes[len(p.Shapes)-1].Kind}, []any{true, "mesh, drawn as its bounding box"})
}
