package timeline_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
)

// groundTruth is 3,000 motion-capture poses of a hand-held camera, from the TUM RGB-D benchmark.
const groundTruth = "../../../../shared/data/public/freiburg1_xyz-groundtruth.txt"

// sample is one line of the file.
type sample struct {
	time     float64 // in seconds from the first
	position [3]float64
	rotation [4]float64
}

func readGroundTruth(t *testing.T) (poses []sample) {
	t.Helper()
	text, err := os.ReadFile(groundTruth)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the public data is not beside the repository: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	var first float64
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var n [8]float64
		// With its decimal point removed, a timestamp is an exact integer in units of 100 µs.
		for i, cell := range strings.Fields(strings.Replace(line, ".", "", 1)) {
			n[i], err = strconv.ParseFloat(cell, 64)
			if err != nil {
				t.Fatal(err)
			}
		}
		if poses == nil {
			first = n[0]
		}
		length := math.Sqrt(n[4]*n[4] + n[5]*n[5] + n[6]*n[6] + n[7]*n[7])
		poses = append(poses, sample{(n[0] - first) / 1e4, [3]float64(n[1:4]), [4]float64{n[4] / length, n[5] / length, n[6] / length, n[7] / length}})
	}
	return poses
}

// interpolate is the textbook lerp and slerp. It returns x, y, z, qx, qy, qz and qw.
func interpolate(a, b sample, time float64) (pose []float64) {
	u := min((time-a.time)/(b.time-a.time), 1)
	for k := range a.position {
		pose = append(pose, (1-u)*a.position[k]+u*b.position[k])
	}
	dot := 0.0
	for k := range a.rotation {
		dot += a.rotation[k] * b.rotation[k]
	}
	from, to := 1-u, u
	if angle := math.Acos(min(math.Abs(dot), 1)); angle > 0 {
		from, to = math.Sin(from*angle)/math.Sin(angle), math.Sin(to*angle)/math.Sin(angle)
	}
	for k := range a.rotation {
		pose = append(pose, from*a.rotation[k]+math.Copysign(to, dot)*b.rotation[k])
	}
	return pose
}

func TestATUMTrajectoryPlaysWithoutConversion(t *testing.T) {
	poses := readGroundTruth(t)
	w := testscene.Open(t, registry(), groundTruth).Load(t, 1)
	if want := int64(math.Ceil(poses[len(poses)-1].time * 60)); len(poses) != 3000 || w.Lasts() != want {
		t.Fatalf("%d poses last %d ticks, want 3000 that last %d", len(poses), w.Lasts(), want)
	}
	worst := 0.0
	for tick := range w.Lasts() + 5 {
		time := float64(tick) / 60
		for len(poses) > 2 && poses[1].time <= time {
			poses = poses[1:]
		}
		want := interpolate(poses[0], poses[1], time)
		p, q := w.To(tick).Position("object_0"), w.Rotation("object_0")
		if q.X*want[3]+q.Y*want[4]+q.Z*want[5]+q.W*want[6] < 0 {
			q = q.Neg()
		}
		for k, got := range []float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W} {
			worst = max(worst, math.Abs(got-want[k]))
			if !(worst <= 1e-6) {
				t.Fatalf("tick %d: the pose is %v %v, want %v", tick, p, q, want)
			}
		}
	}
	t.Logf("the largest difference is %.2g", worst)
}
