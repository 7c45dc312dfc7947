//go:build unix

package table_test

import (
	"io"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/s2"

	"github.com/lsd/lsd/internal/formats/table"
)

// fastSnappy gives arrow-go the Snappy encoder that our writer uses. Its own
// compresses harder and is slower, which would flatter ours.
type fastSnappy struct{ compress.Codec }

func (fastSnappy) Encode(dst, src []byte) []byte { return s2.EncodeSnappy(dst[:cap(dst)], src) }

func (c fastSnappy) EncodeLevel(dst, src []byte, _ int) []byte { return c.Encode(dst, src) }

// cpuNanoseconds returns the user and system time of the whole process so far.
func cpuNanoseconds() float64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkParquetPageWriter writes the same poses with our page writer and with
// arrow-go's column writers. The two take turns, and it reports the median
// processor time of each, so that a busy machine affects both alike.
func BenchmarkParquetPageWriter(b *testing.B) {
	snappy := must(compress.GetCodec(compress.Codecs.Snappy))
	compress.RegisterCodec(compress.Codecs.Snappy, fastSnappy{snappy})
	defer compress.RegisterCodec(compress.Codecs.Snappy, snappy)

	fields, writePoses := poseWriter()
	ours := func(w io.Writer) { must(0, writePoses(must(table.NewWriter(w, table.Parquet, fields, nil)))) }
	library := func(w io.Writer) { must(0, writePoses(must(table.NewLibraryParquetWriter(w, fields)))) }

	var ourFile, libraryFile strings.Builder
	ours(&ourFile)
	library(&libraryFile)
	sizeRatio := float64(libraryFile.Len()) / float64(ourFile.Len())
	checkSameCells(b, must(open(ourFile.String())), must(open(libraryFile.String())))

	measure := func(write func(io.Writer)) float64 {
		runtime.GC() // so that neither pays for the other's garbage
		start := cpuNanoseconds()
		write(io.Discard)
		return (cpuNanoseconds() - start) / (poseObjects * poseTicks)
	}
	var ourTimes, libraryTimes []float64
	for b.Loop() {
		ourTimes = append(ourTimes, measure(ours))
		libraryTimes = append(libraryTimes, measure(library))
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(median(ourTimes), "our-ns/row")
	b.ReportMetric(median(libraryTimes), "library-ns/row")
	b.ReportMetric(median(libraryTimes)/median(ourTimes), "time-ratio")
	b.ReportMetric(sizeRatio, "size-ratio")
}

func checkSameCells(b *testing.B, x, y *table.Table) {
	for _, name := range x.Names() {
		want := table.ColumnQuery{Name: name}
		if !slices.Equal(must(x.Texts(want)).Values, must(y.Texts(want)).Values) {
			b.Fatalf("the two writers differ in the column %s", name)
		}
	}
}
