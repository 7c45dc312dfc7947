package bench

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/lsd/lsd/pkg/trace"
)

// BenchmarkExport times `lsd export` on ten seconds of 10,000 objects that move and spin, from process
// start to exit, including the sync of the Parquet file. It alternates with three comparisons:
//   - writing and syncing the same bytes, which is the disk's limit;
//   - exporting to the null device, which leaves the disk out;
//   - exporting a fifth of the ticks, to see whether memory grows with length.
func BenchmarkExport(b *testing.B) {
	const objects, ticks = 10_000, 600
	const rows = objects * (ticks + 1)
	for _, detail := range []trace.Detail{trace.Checkpoints, trace.Frames} {
		b.Run(string(detail), func(b *testing.B) {
			recorded, path := recording(b, newCrowd(objects, objects).plan(b), ticks, detail), filepath.Join(b.TempDir(), "poses.parquet")
			nowhere := filepath.Join(b.TempDir(), "nowhere.parquet")
			must(b, os.Symlink(os.DevNull, nowhere))
			var ours, disk, diskless, peaks, shortPeaks []float64
			var size float64
			for b.Loop() {
				_, peak := lsd(b, "export", recorded, "--to", strconv.Itoa(ticks/5), "-o", path)
				shortPeaks = append(shortPeaks, peak)
				must(b, os.Remove(path))
				seconds, _ := lsd(b, "export", recorded, "-o", nowhere)
				diskless = append(diskless, rows/seconds)
				seconds, peak = lsd(b, "export", recorded, "-o", path)
				size = fileSize(b, path)
				ours = append(ours, rows/seconds)
				peaks = append(peaks, peak)
				disk = append(disk, rows*1000/millisToRewrite(b, path))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "rows/s")
			b.ReportMetric(median(disk), "disk-rows/s")
			b.ReportMetric(median(diskless), "diskless-rows/s")
			b.ReportMetric(size/rows, "bytes/row")
			b.ReportMetric(median(peaks), "peak-MB")
			b.ReportMetric(median(peaks)/median(shortPeaks), "memory-ratio")
		})
	}
}

// millisToRewrite times writing a file's bytes anew and syncing them, and removes the file.
func millisToRewrite(b *testing.B, path string) float64 {
	b.Helper()
	content, err := os.ReadFile(path)
	must(b, err)
	must(b, os.Remove(path))
	defer func() { must(b, os.Remove(path)) }()
	return millisEach(1, func() {
		file, err := os.Create(path)
		must(b, err)
		defer file.Close()
		_, err = file.Write(content)
		must(b, err)
		must(b, file.Sync())
	})
}
