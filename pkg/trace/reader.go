package trace

import (
	"encoding/binary"
	"io"
	"os"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// Reader is an open trace. Goroutines may share it.
type Reader struct {
	source
	closer         io.Closer
	format         int
	header         Header
	headerChecksum uint64
	footerChecksum uint64
	marks          int
	start, end     int64 // file offsets of the body, which lies between the header and the index
	index          index
	ending         ending
}

// Open reads and validates the header, the index and the ending of a complete trace. Cursors read
// and validate the body.
func Open(r io.ReaderAt, size int64) (*Reader, error) { return open(source{r: r, size: size}) }

// OpenFile is like [Open] for a file, and every error names its path. The caller must close the
// reader.
func OpenFile(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errOpen(path, err)
	}
	r, err := openFile(file, path)
	if err != nil {
		_ = file.Close() // nothing was written, and err says more
		return nil, err
	}
	return r, nil
}

func openFile(file *os.File, path string) (*Reader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, fault.File("read", path, err)
	}
	if info.IsDir() && holdsScene(path) {
		return nil, errFoundScene(path)
	}
	if !info.Mode().IsRegular() {
		return nil, fault.New(fault.IO, "cannot read: it is not a regular file").At(path).
			Hintf("give the path of a .lsdt file; a trace is read by seeking, so a pipe will not do")
	}
	r, err := open(source{file, info.Size(), path})
	if err != nil {
		return nil, err
	}
	r.closer = file
	return r, nil
}

func open(s source) (*Reader, error) {
	r := &Reader{source: s}
	if err := r.readMagic(); err != nil {
		return nil, err
	}
	if err := r.readFooter(); err != nil {
		return nil, err
	}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	if err := r.readTail(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reader) readMagic() error {
	b := make([]byte, min(max(r.size, 0), checksumBytes))
	if err := r.readAt(b, 0); err != nil {
		return err
	}
	if !strings.HasPrefix(magic, string(b[:min(len(b), len(magic))])) {
		return r.errNotTrace()
	}
	if len(b) < checksumBytes {
		return fault.New(fault.Trace, "the file stops at byte %d, before its header", len(b)).At(r.path).
			Hintf("it is empty, or was cut short with nothing to recover: fetch or record it again")
	}
	r.format = int(binary.LittleEndian.Uint16(b[len(magic):]))
	switch {
	case r.format == 0:
		return r.damaged(int64(len(magic)), "there is no format 0")
	case r.format > formatWithFirstTick:
		return fault.New(fault.Trace, "the trace has format %d (at byte %d), and this program reads up to format %d", r.format, len(magic), formatWithFirstTick).
			At(r.path).Hintf("use a newer release of lsd")
	}
	return nil
}

// readFooter finds the end of the body.
func (r *Reader) readFooter() error {
	at := r.size - footerBytes
	if at < checksumBytes {
		return r.truncated(r.size)
	}
	chunks := r.chunks(at, r.size)
	content, err := chunks.read(kindFooter, nil)
	if err != nil && fault.From(err, fault.IO).Code != fault.Trace {
		return err
	}
	if err != nil || len(content) != 8 {
		return r.truncated(r.size)
	}
	r.end = int64(binary.LittleEndian.Uint64(content))
	if r.end < checksumBytes || r.end >= at {
		return r.damaged(at, "the footer points outside the file")
	}
	r.footerChecksum, err = chunks.lastChecksum()
	return err
}

// Name returns the path that [OpenFile] was given, or "".
func (r *Reader) Name() string { return r.path }

// Checksum returns a hash of the trace's bytes, which costs no reading. For a reader from
// [Salvage] it covers only the header.
func (r *Reader) Checksum() uint64 { return r.headerChecksum ^ r.footerChecksum }

// readHeader finds the start of the body.
func (r *Reader) readHeader() error {
	chunks := r.chunks(checksumBytes, r.end)
	content, err := chunks.read(kindHeader, nil)
	if err != nil {
		return err
	}
	r.header, err = parseHeader(content)
	if err != nil {
		if e := fault.From(err, fault.Trace); e.Code == fault.Limit {
			return e.At(r.path)
		}
		return r.damaged(checksumBytes, "the header: %v", err)
	}
	if r.header.Format() != r.format {
		return r.damaged(checksumBytes, "the header: a trace of format %d cannot start at tick %d", r.format, r.header.FirstTick)
	}
	r.start = chunks.at
	r.marks = len(r.header.Schema.Marks())
	r.headerChecksum, err = chunks.lastChecksum()
	return err
}

// readTail reads the index and the ending, which lie between the body and the footer.
func (r *Reader) readTail() error {
	chunks := r.chunks(r.end, r.size-footerBytes)
	content, err := chunks.read(kindIndex, nil)
	if err != nil {
		return err
	}
	r.index, err = parseIndex(content, r.headerChecksum, location{r.header.FirstTick, r.start}, r.end)
	if err != nil {
		return r.damaged(r.end, "the index: %v", err)
	}
	at := chunks.at
	content, err = chunks.read(kindEnding, content)
	if err != nil {
		return err
	}
	r.ending, err = parseEnding(content, &r.header)
	if err != nil {
		return r.damaged(at, "the ending: %v", err)
	}
	if r.index[len(r.index)-1].tick > r.ending.Tick {
		return r.damaged(r.end, "the index goes past the last tick")
	}
	if ticks := r.ending.Tick - r.header.FirstTick; ticks*minTickBytes/maxExpansion > r.end-r.start {
		return r.damaged(at, "the ending's %d ticks cannot fit in the %d bytes before it", ticks, r.end-r.start)
	}
	_, more, err := chunks.peek()
	if more {
		return r.damaged(chunks.at, "the file goes on after its ending")
	}
	return err
}

func (r *Reader) chunks(start, end int64) chunkReader {
	return chunkReader{source: &r.source, at: start, end: end}
}

func (r *Reader) body() chunkReader { return r.chunks(r.start, r.end) }

// Header returns the header. Its schema is validated and its bundle is indexed. The caller must not
// modify either.
func (r *Reader) Header() Header { return r.header }

// Ending returns how and where the trace ends.
func (r *Reader) Ending() Ending { return r.ending.Ending }

// Size returns the size of the file in bytes.
func (r *Reader) Size() int64 { return r.size }

// Checkpoint returns the tick of the last checkpoint at or before the given tick, or false if there
// is none.
func (r *Reader) Checkpoint(tick int64) (int64, bool) {
	if r.header.Detail == Hashes || tick < r.header.FirstTick {
		return 0, false
	}
	tick = min(tick, r.ending.Tick)
	if tick == r.ending.Tick && r.ending.checkpoint {
		return tick, true
	}
	return tick - tick%r.header.CheckpointEvery, true
}

// Close closes the file of a reader from [OpenFile], and does nothing otherwise.
func (r *Reader) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}
