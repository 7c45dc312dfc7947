package trace

// Format is the version of the file format of a trace that starts at tick 0.
const Format = 1

// formatWithFirstTick is that of a trace that starts later. It differs in nothing else, and has a
// number of its own so that an older reader refuses it by name.
const formatWithFirstTick = 2

// A file starts with the magic number and the format as a uint16. Together they are as long as a
// checksum, and serve as the "previous checksum" of the first chunk.
const (
	magic         = "\x89LSDT\n"
	checksumBytes = 8
)

// kind says what a section holds. A section is one chunk, or several consecutive chunks if it is
// too large for one.
type kind byte

const (
	kindHeader     kind = 'H'
	kindKey        kind = 'K' // one tick in full, from which reading can start
	kindTicks      kind = 'T' // ticks and inputs, each delta-encoded against the previous tick
	kindCheckpoint kind = 'C' // every saved field at the latest tick
	kindFrames     kind = 'F' // state deltas for the ticks of the next section
	kindParity     kind = 'p' // optional: the parity of some ticks since the last key
	kindIndex      kind = 'X'
	kindEnding     kind = 'E'
	kindFooter     kind = 'Z' // the offset of the index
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
	maxChunkBytes   = 1 << 20 // of one chunk's content; bounds what a reader buffers before it verifies a checksum
	maxExpansion    = 1024    // the highest compression ratio; ties a reader's memory to the size of the file
	maxSectionBytes = 1 << 36 // a kilobyte of state for each of scene.MaxRows objects
	maxJSONBytes    = 1 << 24 // the JSON holds only names, and no per-object data
	maxIndexEntries = 1 << 13 // a day at 60 Hz has an entry at every fourth checkpoint
	maxHeadBytes    = 1 + 4 + 3
	footerBytes     = 2 + 8 + checksumBytes
)
