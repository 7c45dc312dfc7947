package main

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

const (
	writersFolder = "../../testdata/writers"
	// groundTruth is 3,000 motion-capture poses of a hand-held camera, from the TUM RGB-D benchmark.
	groundTruth = "../../../shared/data/public/freiburg1_xyz-groundtruth.txt"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type jsonResult struct {
	Objects   int
	Ticks     int
	PoseHash  string `json:"pose_hash"`
	StateHash string `json:"state_hash"`
	Error     struct{ Code, Message string }
}

// lsd runs a command line in this process, and expects an exit status.
func lsd(t *testing.T, status int, args ...string) (a jsonResult) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := cli.Run(t.Context(), systems.Builtin(), append(args, "--json"), &stdout, &stderr); got != status {
		t.Fatalf("lsd %s exits %d, expected %d:\n%s", strings.Join(args, " "), got, status, &stderr)
	}
	must(t, json.Unmarshal(stdout.Bytes(), &a))
	return a
}

// row is a line of a CSV file, by column.
type row map[string]string

func (r row) numbers(t *testing.T, names ...string) []float64 {
	t.Helper()
	values := make([]float64, len(names))
	for i, name := range names {
		var err error
		values[i], err = strconv.ParseFloat(r[name], 64)
		must(t, err)
	}
	return values
}

func exportCSV(t *testing.T, trace string, flags ...string) (header []string, rows []row) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table.csv")
	lsd(t, 0, append([]string{"export", trace, "-o", path}, flags...)...)
	text, err := os.ReadFile(path)
	must(t, err)
	lines, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	must(t, err)
	for _, line := range lines[1:] {
		r := row{}
		for i, name := range lines[0] {
			r[name] = line[i]
		}
		rows = append(rows, r)
	}
	return lines[0], rows
}

func writers(t *testing.T, folder string) []string {
	paths, err := filepath.Glob(filepath.Join(writersFolder, folder, "*"))
	if err != nil || len(paths) < 6 {
		t.Fatalf("%s holds %v: %v", folder, paths, err)
	}
	return paths
}

func TestEveryWriterGivesTheSameHashes(t *testing.T) {
	var expected struct {
		PoseHash string `json:"pose_hash_at_tick_0"`
		Objects  []any
	}
	text, err := os.ReadFile(filepath.Join(writersFolder, "expected.json"))
	must(t, errors.Join(err, json.Unmarshal(text, &expected)))
	byHashes := map[[2]string][]string{}
	for _, path := range append(writers(t, "plain"), writers(t, "varied")...) {
		start, end := lsd(t, 0, "run", path, "--ticks", "0"), lsd(t, 0, "run", path, "--ticks", "60")
		if start.PoseHash != expected.PoseHash || start.Objects != len(expected.Objects) || end.PoseHash == start.PoseHash {
			t.Errorf("%s starts as %+v and ends as %+v; expected %s, and then motion", path, start, end, expected.PoseHash)
		}
		hashes := [2]string{start.StateHash, end.StateHash}
		byHashes[hashes] = append(byHashes[hashes], path)
	}
	if len(byHashes) != 1 {
		t.Errorf("the state hashes differ: %v", byHashes)
	}
}

func TestRefusedFilesAreNamedWithTheirColumn(t *testing.T) {
	for _, path := range writers(t, "refused") {
		name := filepath.Base(path)
		column, _, _ := strings.Cut(name, ".")
		e := lsd(t, 2, "run", path).Error
		if _, rest, found := strings.Cut(e.Message, name); !found || e.Code != "scene_error" || column != "cut" && !strings.Contains(rest, column) {
			t.Errorf("%s is refused with %+v", name, e)
		}
	}
}

func TestMotionCaptureIsExportedAsInterpolated(t *testing.T) {
	text, err := os.ReadFile(groundTruth)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the public data is not beside the repository: %v", err)
	}
	must(t, err)
	var times []int64 // in µs from the first
	var positions [][3]float64
	var first int64
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var timestamp int64 // in units of 100 µs, once the decimal point is removed
		var p [3]float64
		_, err := fmt.Sscan(strings.Replace(line, ".", "", 1), &timestamp, &p[0], &p[1], &p[2])
		must(t, err)
		if times == nil {
			first = timestamp
		}
		times = append(times, 100*(timestamp-first))
		positions = append(positions, p)
	}

	trace := filepath.Join(t.TempDir(), "camera.lsdt")
	run := lsd(t, 0, "run", groundTruth, "-o", trace, "--strict")
	if replayed := lsd(t, 0, "replay", trace); replayed.StateHash != run.StateHash {
		t.Errorf("the run gives %+v and its replay %+v", run, replayed)
	}
	_, rows := exportCSV(t, trace)
	last := len(times) - 1
	if ticks := int(math.Ceil(float64(times[last]) * 60 / 1e6)); len(times) != 3000 || run.Ticks != ticks || len(rows) != ticks+1 {
		t.Fatalf("%d poses over %d ticks give %d ticks and %d rows", len(times), ticks, run.Ticks, len(rows))
	}
	key := 0
	for tick, r := range rows {
		now := float64(tick) * 1e6 / 60
		for key+1 < last && float64(times[key+1]) <= now {
			key++
		}
		u := min((now-float64(times[key]))/float64(times[key+1]-times[key]), 1)
		for k, got := range r.numbers(t, "x", "y", "z") {
			if want := (1-u)*positions[key][k] + u*positions[key+1][k]; !(math.Abs(got-want) <= 1e-6) {
				t.Fatalf("tick %d, part %d: exported %v, expected %v", tick, k, got, want)
			}
		}
	}
}

// recordCrowd records 300 moving objects. They fill two hash blocks and part of a third, and the
// trace has more rows than an export writes in one batch.
func recordCrowd(t *testing.T, flags ...string) (trace string) {
	text := "oid,position,velocity,angular_velocity,enabled\n"
	for i := range 300 {
		text += fmt.Sprintf("o%d,%d 0.1 -3,0.3 %d.7 0,1 0 %d,%v\n", i, i, i%5, i%7, i%9 != 0)
	}
	objects, trace := filepath.Join(t.TempDir(), "crowd.csv"), filepath.Join(t.TempDir(), "crowd.lsdt")
	must(t, os.WriteFile(objects, []byte(text), 0o600))
	lsd(t, 0, append([]string{"run", objects, "--ticks", "20", "-o", trace}, flags...)...)
	return trace
}

func TestPoseHashFollowsFromAnExport(t *testing.T) {
	for _, detail := range []string{"hashes", "checkpoints", "frames"} {
		trace := recordCrowd(t, "--detail", detail, "--checkpoint-every", "7")
		_, poses := exportCSV(t, trace)
		_, hashes := exportCSV(t, trace, "--table", "hashes")
		if len(poses) != 21*300 || len(hashes) != 21 {
			t.Fatalf("%s: %d poses and %d hashes", detail, len(poses), len(hashes))
		}
		for tick, recorded := range hashes {
			var fields []byte
			for _, parts := range [][]string{{"x", "y", "z"}, {"qx", "qy", "qz", "qw"}} {
				var blocks []byte
				for block := range slices.Chunk(poses[300*tick:][:300], 128) {
					var content []byte
					for _, r := range block {
						content, _ = binary.Append(content, binary.LittleEndian, r.numbers(t, parts...))
					}
					blocks = binary.LittleEndian.AppendUint64(blocks, xxh3.Hash(content))
				}
				fields = binary.LittleEndian.AppendUint64(fields, xxh3.Hash(blocks))
			}
			if want := fmt.Sprintf("%016x", xxh3.Hash(fields)); recorded["pose_hash"] != want {
				t.Fatalf("%s: the exported poses of tick %d hash to %s, and the trace has %v", detail, tick, want, recorded)
			}
		}
	}
}

func TestEveryFormatHoldsTheSameCells(t *testing.T) {
	trace := recordCrowd(t, "--label", "commit=007")
	header, rows := exportCSV(t, trace, "--fields", "velocity")
	for extension, magic := range map[string]string{"parquet": "PAR1", "arrow": "ARROW1", "jsonl": `{"tick":0,`} {
		dir, name := t.TempDir(), "poses."+extension
		lsd(t, 0, "export", trace, "-o", filepath.Join(dir, name), "--fields", "velocity")
		if content, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.HasPrefix(content, []byte(magic)) {
			t.Errorf("%s does not start with %s", name, magic)
		}
		read, err := table.Open(os.DirFS(dir), name)
		must(t, err)
		defer read.Close()
		if !slices.Equal(read.Names(), header) || read.Rows() != len(rows) {
			t.Fatalf("%s has %d rows of %v, and the CSV file %d of %v", name, read.Rows(), read.Names(), len(rows), header)
		}
		for _, column := range header {
			if i := firstDifference(t, read, column, rows); i >= 0 {
				t.Errorf("%s differs in %s from %v", name, column, rows[i])
			}
		}
	}
}

// firstDifference returns the first row in which a column of the table differs from rows, or −1.
func firstDifference(t *testing.T, read *table.Table, column string, rows []row) int {
	var same func(i int) bool
	switch want := (table.ColumnQuery{Name: column}); column {
	case "member", "oid", "eid", "commit":
		cells, err := read.Texts(want)
		must(t, err)
		same = func(i int) bool { return cells.Values[i] == rows[i][column] }
	case "alive":
		cells, err := read.Bools(want)
		must(t, err)
		same = func(i int) bool { return strconv.FormatBool(cells.Values[i]) == rows[i][column] }
	default:
		cells, err := read.Numbers(want)
		must(t, err)
		same = func(i int) bool { return cells.Values[i] == rows[i].numbers(t, column)[0] }
	}
	for i := range rows {
		if !same(i) {
			return i
		}
	}
	return -1
}

func TestAnyNumberOfWorkersRecordsTheSameBytes(t *testing.T) {
	dir := t.TempDir()
	text := []byte("velocity,angular_velocity\n")
	for i := range 20_000 { // enough for the work to be shared
		text = fmt.Appendf(text, "0.1 %d 0,0 %d 1\n", i%11, i%3)
	}
	objects, trace := filepath.Join(dir, "many.csv"), filepath.Join(dir, "many.lsdt")
	must(t, os.WriteFile(objects, text, 0o600))
	for _, detail := range []string{"hashes", "checkpoints", "frames"} {
		var first []byte
		for _, workers := range []string{"1", "2", "7"} {
			lsd(t, 0, "run", objects, "--ticks", "4", "--detail", detail, "--workers", workers, "-o", trace)
			content, err := os.ReadFile(trace)
			must(t, err)
			if first == nil {
				first = content
			} else if !bytes.Equal(first, content) {
				t.Errorf("at the detail %s, %s workers record other bytes than 1", detail, workers)
			}
		}
	}
}
