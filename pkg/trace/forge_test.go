package trace

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"
)

// section is one section of a trace that has been taken apart.
type section struct {
	kind    kind
	content []byte
}

func readerOf(data []byte) chunkReader {
	return chunkReader{source: &source{r: bytes.NewReader(data), size: int64(len(data))}, at: checksumBytes, end: int64(len(data))}
}

func sectionsOf(t testing.TB, data []byte) (sections []section) {
	for c := readerOf(data); c.at < c.end; {
		k, _, err := c.peek()
		must(t, err)
		content, err := c.read(k, nil)
		must(t, err)
		sections = append(sections, section{k, content})
	}
	return sections
}

// chunksOf splits a file into its first 8 bytes and its chunks. It stops at the first invalid chunk
// header.
func chunksOf(data []byte) [][]byte {
	chunks := [][]byte{data[:min(len(data), checksumBytes)]}
	for c := readerOf(data); ; {
		h, err := c.readHeader()
		if err != nil {
			return chunks
		}
		chunks = append(chunks, data[c.at:][:h.totalSize()])
		c.at += int64(h.totalSize())
	}
}

// repairChecksums recomputes the checksum of every chunk.
func repairChecksums(data []byte) {
	end := checksumBytes
	for _, chunk := range chunksOf(data)[1:] {
		binary.LittleEndian.PutUint64(chunk[len(chunk)-checksumBytes:], xxh3.Hash(data[end-checksumBytes:][:len(chunk)]))
		end += len(chunk)
	}
}

// forgery assembles sections into a file with valid checksums and offsets, so that a flaw in a
// section gets past the checksums and reaches the parsers. An empty index or footer is filled in.
type forgery struct {
	sections []section
	index    func(index) index
	previous func(k location, previous int64) int64
}

func forgeryOf(t testing.TB, data []byte) *forgery {
	f := &forgery{sections: sectionsOf(t, data)}
	f.nth(kindIndex, 0).content, f.nth(kindFooter, 0).content = nil, nil
	return f
}

func (f *forgery) find(k kind, n int) int {
	return slices.IndexFunc(f.sections, func(s section) bool {
		if s.kind == k {
			n--
		}
		return n < 0
	})
}

func (f *forgery) nth(k kind, n int) *section { return &f.sections[f.find(k, n)] }

func (f *forgery) drop(k kind, n int) {
	i := f.find(k, n)
	f.sections = slices.Delete(f.sections, i, i+1)
}

func (f *forgery) insert(k kind, n int, s section) {
	f.sections = slices.Insert(f.sections, f.find(k, n), s)
}

// replace edits the JSON of the header or the ending.
func (f *forgery) replace(k kind, old, with string) {
	s := f.nth(k, 0)
	edit := func(b []byte) []byte { return bytes.Replace(b, []byte(old), []byte(with), 1) }
	if k != kindHeader {
		s.content = edit(s.content)
		return
	}
	p := parser{rest: s.content}
	description := edit(p.blob())
	s.content = append(appendBlob(nil, description), p.rest...)
}

func (f *forgery) bytes() []byte {
	var out bytes.Buffer
	c := chunkWriter{w: &out}
	c.start(Format)
	var keys index
	var headerChecksum uint64
	var indexAt, previous int64
	for _, s := range f.sections {
		switch {
		case s.kind == kindKey:
			tick, n := binary.Uvarint(s.content)
			_, m := binary.Uvarint(s.content[max(n, 0):])
			k := location{int64(tick), c.offset()}
			if f.previous != nil {
				previous = f.previous(k, previous)
			}
			s.content = append(appendVarint(appendVarint(nil, k.tick), previous), s.content[max(n, 0)+max(m, 0):]...)
			keys = append(keys, k)
			previous = k.offset
		case s.kind == kindIndex && len(s.content) == 0:
			indexAt = c.offset()
			if f.index != nil {
				keys = f.index(keys)
			}
			s.content = appendIndex(nil, headerChecksum, keys)
		case s.kind == kindIndex:
			indexAt = c.offset()
		case s.kind == kindFooter && len(s.content) == 0:
			s.content = binary.LittleEndian.AppendUint64(nil, uint64(indexAt))
		}
		c.section(s.kind, compressNever, s.content)
		if s.kind == kindHeader {
			headerChecksum = c.lastChecksum()
		}
	}
	c.flush()
	return out.Bytes()
}
