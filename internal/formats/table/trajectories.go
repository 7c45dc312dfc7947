package table

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lsd/lsd/internal/base/basis"
	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/internal/formats/table/text"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// kittiStepDigits makes a KITTI pose last a tenth of a second. The file has no times, and its
// cameras ran at 10 Hz.
const kittiStepDigits = 1

// adaptTrajectory gives a EuRoC or KITTI file the columns of a TUM trajectory, so that whatever reads
// one reads them all. It leaves any other table alone.
func adaptTrajectory(s *column.Source) {
	find := func(pattern *regexp.Regexp) int {
		return slices.IndexFunc(s.Names, func(name string) bool { return pattern.MatchString(column.NormalizeName(name)) })
	}
	switch {
	case slices.Equal(s.Names, strings.Fields(text.KITTIHeader)):
		adaptKITTI(s)
	case find(eurocTime) >= 0 && find(eurocValue) >= 0:
		adaptEuRoC(s, find(eurocTime))
	}
}

// The names in a EuRoC header, such as "#timestamp [ns]" and "p_RS_R_x [m]", in lower case.
var (
	eurocTime  = regexp.MustCompile(`^#? ?timestamp ?(\[ns\])?$`)
	eurocValue = regexp.MustCompile(`^(\w+_rs(?:_[rs])?_[wxyz]) ?(\[.*\])?$`)
)

// adaptEuRoC renames the pose, whose quaternion starts with w, and reads the timestamps as nanoseconds.
func adaptEuRoC(s *column.Source, timestamp int) {
	s.Names = slices.Clone(s.Names)
	s.Names[timestamp] = "timestamp"
	for i, name := range s.Names {
		match := eurocValue.FindStringSubmatch(column.NormalizeName(name))
		if match == nil {
			continue
		}
		switch bare, axis := match[1][:len(match[1])-1], match[1][len(match[1])-1:]; bare {
		case "p_rs_r_":
			s.Names[i] = "t" + axis
		case "q_rs_":
			s.Names[i] = "q" + axis
		default:
			s.Names[i] = match[1]
			s.Optional = append(s.Optional, match[1])
		}
	}
	stored := s.Read
	s.Read = func(index int) ([]*column.Column, error) {
		chunks, err := stored(index)
		if index == timestamp && err == nil {
			for i, c := range chunks {
				chunks[i] = asNanoseconds(c)
			}
		}
		return chunks, err
	}
}

// asNanoseconds returns a chunk of whole numbers as nanoseconds. It returns any other chunk as it is,
// such as one that a script has converted to seconds.
func asNanoseconds(c *column.Column) *column.Column {
	out := &column.Column{Kind: column.Duration, Len: c.Len, Digits: 9, Ints: make([]int64, c.Len), Valid: make([]bool, c.Len)}
	for i := range c.Len {
		if c.IsNull(i) {
			continue
		}
		var err error
		out.Ints[i], out.Valid[i], err = integerAt(c, i)
		if err != nil {
			return c
		}
	}
	return out
}

// adaptKITTI adds a timestamp, and the quaternion of each row's matrix.
func adaptKITTI(s *column.Source) {
	rotations := sync.OnceValues(func() ([]geom.Quat, int) { return kittiRotations(s) })
	s.Optional = slices.Clone(s.Names)
	s.Untimed = true
	s.Add("timestamp", func() *column.Column {
		c := &column.Column{Kind: column.Duration, Len: s.Rows, Digits: kittiStepDigits, Ints: make([]int64, s.Rows)}
		for row := range c.Ints {
			c.Ints[row] = int64(row)
		}
		return c
	})
	for part, name := range []string{"qx", "qy", "qz", "qw"} {
		s.Add(name, func() *column.Column {
			c := &column.Column{Kind: column.Float, Len: s.Rows}
			all, _ := rotations()
			for _, q := range all {
				c.Floats = append(c.Floats, [4]float64{q.X, q.Y, q.Z, q.W}[part])
			}
			return c
		})
	}
	if _, row := rotations(); row >= 0 {
		s.Doubt = &column.Doubt{Row: row, Warning: fault.New(fault.Scene, "twelve numbers are read as a KITTI pose, and this matrix is no rotation").
			Hintf("a pose is the three rows of [R | t]; give other data a line of column names")}
	}
}

// kittiRotations returns the rotation of each row, and the first row whose matrix is none, or −1.
// A matrix with a cell that is no finite number gives NaNs, which the reader of that row reports.
func kittiRotations(s *column.Source) (rotations []geom.Quat, firstBad int) {
	const slack = 0.01 // far above the rounding of a matrix that is printed with three decimals
	var cells [12][]float64
	for i := range cells {
		chunks, _ := s.Read(i) // reading text cannot fail
		for _, c := range chunks {
			for _, cell := range c.Texts {
				x, err := literal.Number(cell, literal.Separators{Point: literal.Fraction, Localized: true})
				if err != nil {
					x = math.NaN()
				}
				cells[i] = append(cells[i], x)
			}
		}
	}
	firstBad = -1
	for row := range s.Rows {
		axis := func(i int) geom.Vec3 { return geom.Vec3{X: cells[i][row], Y: cells[4+i][row], Z: cells[8+i][row]} }
		x, y, z := axis(0), axis(1), axis(2)
		q := basis.Rotation(x, y, z)
		apart := q.Rotate(geom.Vec3{X: 1}).Sub(x).Len() + q.Rotate(geom.Vec3{Y: 1}).Sub(y).Len() + q.Rotate(geom.Vec3{Z: 1}).Sub(z).Len()
		if math.IsNaN(apart) {
			q = geom.Quat{X: math.NaN(), Y: math.NaN(), Z: math.NaN(), W: math.NaN()}
		} else if apart > slack && firstBad < 0 {
			firstBad = row
		}
		rotations = append(rotations, q)
	}
	return rotations, firstBad
}

// Untimed reports whether the file has no times, so that its timestamp column is only a convention.
func (t *Table) Untimed() bool { return t.parts[0].Untimed }
