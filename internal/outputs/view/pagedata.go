package view

import (
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// pageData is the JSON at the start of a page's data. page/data.js documents each key.
type pageData struct {
	Up       int         `json:"up"`
	Fade     float64     `json:"fade"`
	Notes    []string    `json:"notes"`
	Omitted  string      `json:"omitted,omitempty"`
	Objects  []string    `json:"objects"`
	Names    []string    `json:"names"`
	Meshes   []meshEntry `json:"meshes"`
	Runs     []run       `json:"runs"`
	Findings []finding   `json:"findings"`
}

type run struct {
	Label   string   `json:"label"`
	Rate    float64  `json:"rate"`
	Ticks   []int64  `json:"ticks"`
	Width   int      `json:"width"`
	Objects []int    `json:"objects"`
	Members []string `json:"members"`
	Origins []origin `json:"origins,omitempty"`
	Meshes  []int    `json:"meshes"`
	Movers  []string `json:"movers"`
	Fields  []field  `json:"fields"`
	Cameras []camera `json:"cameras"`
	Clock   int      `json:"clock"`
	Lights  []int    `json:"lights"`
	Tracks  []*track `json:"tracks"`

	Sound   *soundData   `json:"sound,omitempty"`
	Physics *physicsData `json:"physics,omitempty"`
}

type field struct {
	Name    string     `json:"name"`
	Unit    string     `json:"unit,omitempty"`
	At      int        `json:"at"`
	Parts   []part     `json:"parts"`
	Rows    state.Runs `json:"rows,omitempty"`
	Readout bool       `json:"readout,omitempty"`
	Table   bool       `json:"table,omitempty"`
}

type camera struct {
	Name string `json:"name"`
	At   int    `json:"at"`
}

// partKind says how the page formats a number.
type partKind string

const (
	kindFloat   partKind = "float"
	kindFloat32 partKind = "float32"
	kindInt     partKind = "int"
	kindBool    partKind = "bool"
)

type part struct {
	Name string   `json:"name"`
	Kind partKind `json:"kind"`
}

func partOf(p ecs.Part) part {
	name := report.EscapeControls(p.Name)
	switch p.Kind {
	case ecs.Float64:
		return part{name, kindFloat}
	case ecs.Float32:
		return part{name, kindFloat32}
	case ecs.Bool:
		return part{name, kindBool}
	default:
		return part{name, kindInt}
	}
}

func partsNamed(letters string, kind partKind) (parts []part) {
	for _, letter := range letters {
		parts = append(parts, part{string(letter), kind})
	}
	return parts
}
