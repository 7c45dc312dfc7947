package trace

// Format is the version of the file format that this package writes, and the
// newest that it reads.
const Format = 1

// A file opens with the magic number and the format as a uint16. Together they
// are as long as a checksum, and stand in for the one before the first chunk.
const (
	magic         = "\x89LSDT\n"
	checksumBytes = 8
)

// kind says what a section holds. A section is one chunk, or several in a row
// that were split for size.
type kind byte

const (
	kindHeader     kind = 'H'
	kindKey        kind = 'K' // one tick in full, from which reading can start
	kindTicks      kind = 'T' // ticks and inputs, each told against the one before
	kindCheckpoint kind = 'C' // every saved field at the tick last told
	kindFrames     kind = 'F' // differences in state, for the ticks of the next section
	kindIndex      kind = 'X'
	kindEnding     kind = 'E'
	kindFooter     kind = 'Z' // where the index is
)

// optional reports whether a reader that does not know the kind may skip it.
func (k kind) optional() bool { return 'a' <= k && k <= 'z' }

// The flags in the low bits of a chunk's length.
const (
	flagCompressed = 1 << iota
	flagMore       // the section goes on in the next chunk
	flagBits       = iota
)

// Limits of the format.
const (
	maxChunkBytes   = 1 << 20 // of one chunk's content: what a reader holds before it has checked a checksum
	maxExpansion    = 1024    // content to stored bytes; ties a reader's memory to the size of the file
	maxSectionBytes = 1 << 36 // a kilobyte of state for each of scene.MaxRows objects
	maxJSONBytes    = 1 << 24 // JSON holds names alone, never anything by object
	maxIndexEntries = 1 << 13 // a day at 60 Hz has an entry at every fourth checkpoint
	maxHeadBytes    = 1 + 4 + 3
	footerBytes     = 2 + 8 + checksumBytes
)
