package geom_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

// frozen returns, for each function, the hash of its results on seeded random inputs. Recorded
// traces depend on these bits: if a hash differs on any platform, fix the code and leave the hash
// alone.
func frozen() map[string]uint64 {
	return map[string]uint64{
		"Acos":           0x94e6e38821ba2d32,
		"Asin":           0xfc7b55e29db696d6,
		"Atan":           0x625bbf2bedad5409,
		"Atan2":          0x7ecadc0d142178c3,
		"AxisAngle":      0x9064ef97f40b7f43,
		"Cos":            0x8e9268e557f015b1,
		"EulerDegrees":   0x8496a6abecc877ce,
		"Exp":            0xf3edd00a2dc16282,
		"ExpSubnormal":   0x5267e08f19c922d0,
		"Log":            0x5e95f1e4bceca0c2,
		"Pose.Inverse":   0x68a54486080d46b1,
		"Pose.Mul":       0x702f4b905ea80c23,
		"Pow":            0xef11635eda576d37,
		"PowSubnormal":   0x12e4634bebbd9595,
		"Quat.Angle":     0x41075d36ff7d8896,
		"Quat.Canonical": 0x5a8ce5efbe274359,
		"Quat.Dot":       0xb2875ab169517eb2,
		"Quat.Integrate": 0xde9e7a869793d157,
		"Quat.Mul":       0x762462e064077d7d,
		"Quat.Rotate":    0x23362626bed39028,
		"Quat.Slerp":     0x8288945257ba8be7,
		"Sin":            0xb4427f4c0882dfa2,
		"Tan":            0x57092ff4d0633410,
		"Vec3.AddScaled": 0x96a260cf6e20cac7,
		"Vec3.ClampLen":  0x6a1fa09382039222,
		"Vec3.Cross":     0xd3213652bbaa26dd,
		"Vec3.Dot":       0x7c6162f0ff842b3a,
		"Vec3.Lerp":      0xa60ce9cb522c30de,
		"Vec3.Unit":      0x9e6009b4aa13b945,
	}
}

// probes returns, for each function, a call of it on the sampler's next inputs.
func probes() map[string]func(*sampler) []float64 {
	ofVec := func(v geom.Vec3) []float64 { return []float64{v.X, v.Y, v.Z} }
	ofPose := func(p geom.Pose) []float64 { return append(ofVec(p.Position), partsOf(p.Rotation)...) }
	all := map[string]func(*sampler) []float64{
		"Vec3.AddScaled": func(s *sampler) []float64 { return ofVec(s.vec(9).AddScaled(s.vec(9), s.between(0, 1))) },
		"Vec3.Dot":       func(s *sampler) []float64 { return []float64{s.vec(9).Dot(s.vec(9)), s.vec(9).Len()} },
		"Vec3.Cross":     func(s *sampler) []float64 { return ofVec(s.vec(9).Cross(s.vec(9))) },
		"Vec3.Unit":      func(s *sampler) []float64 { return ofVec(s.vec(s.binade(-1000, 1000)).Unit()) },
		"Vec3.Lerp":      func(s *sampler) []float64 { return ofVec(s.vec(9).Lerp(s.vec(9), s.between(0, 1))) },
		"Vec3.ClampLen":  func(s *sampler) []float64 { return ofVec(s.vec(9).ClampLen(s.between(0, 9))) },
		"AxisAngle":      func(s *sampler) []float64 { return partsOf(geom.AxisAngle(s.vec(9), s.between(-7, 7))) },
		"EulerDegrees":   func(s *sampler) []float64 { return partsOf(geom.EulerDegrees(s.vec(s.binade(0, 50)))) },
		"Quat.Mul":       func(s *sampler) []float64 { return partsOf(s.quat().Mul(s.quat())) },
		"Quat.Dot":       func(s *sampler) []float64 { return []float64{s.quat().Dot(s.quat()), s.quat().Len()} },
		"Quat.Rotate":    func(s *sampler) []float64 { return ofVec(s.rotation().Rotate(s.vec(9))) },
		"Quat.Canonical": func(s *sampler) []float64 { return partsOf(s.quat().Canonical()) },
		"Quat.Slerp":     func(s *sampler) []float64 { return partsOf(s.rotation().Slerp(s.rotation(), s.between(0, 1))) },
		"Quat.Angle":     func(s *sampler) []float64 { return []float64{s.rotation().Angle(s.rotation())} },
		"Quat.Integrate": func(s *sampler) []float64 { return partsOf(s.rotation().Integrate(s.vec(s.binade(-4, 8)), 1.0/60)) },
		"Pose.Mul":       func(s *sampler) []float64 { return ofPose(s.pose().Mul(s.pose())) },
		"Pose.Inverse":   func(s *sampler) []float64 { return ofPose(s.pose().Inverse()) },
	}
	for _, f := range elementaries() {
		all[f.name] = func(s *sampler) []float64 {
			anyX, anyY := math.Float64frombits(s.bits()), math.Float64frombits(s.bits())
			return []float64{f.got(f.draw(s)), f.got(anyX, anyY)}
		}
	}
	return all
}

func TestBitsAreFrozen(t *testing.T) {
	want := frozen()
	for name, probe := range probes() {
		var s sampler
		var results []byte
		for range 50000 {
			for _, x := range probe(&s) {
				results = binary.LittleEndian.AppendUint64(results, math.Float64bits(x))
			}
		}
		hash := fnv.New64a()
		hash.Write(results)
		if got := hash.Sum64(); got != want[name] {
			t.Errorf("%s hashes to %#016x, want %#016x", name, got, want[name])
		}
	}
}
