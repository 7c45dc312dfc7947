package ecs

import "math/bits"

const wordBits = 64

// bitset is a set of entity indices. Index i is bit i%64 of word i/64.
type bitset struct {
	words   Dense[uint64]
	count   int
	version uint64 // incremented by every change, so that queries know when their cache is stale
}

func newBitset(slots int) bitset {
	return bitset{words: newScalarColumn[uint64](Uint64, wordsFor(slots))}
}

func newScalarColumn[T any](kind Kind, rows int) Dense[T] {
	return Dense[T]{NewColumn(Layout{{Kind: kind}}, rows)}
}

func wordsFor(slots int) int { return (slots + wordBits - 1) / wordBits }

// wordMask returns the bits of a word that lie in [lo, hi), which must overlap it.
func wordMask(word, lo, hi int) uint64 {
	first := word * wordBits
	return ^uint64(0) << max(lo-first, 0) & (^uint64(0) >> max(first+wordBits-hi, 0))
}

func (b *bitset) has(i int) bool {
	return b.words.Read()[i/wordBits]>>(uint(i)%wordBits)&1 != 0
}

func (b *bitset) hasAll(lo, hi int) bool {
	words := b.words.Read()
	if lo >= hi {
		return true
	}
	first, last := lo/wordBits, (hi-1)/wordBits
	missing := ^words[first]&wordMask(first, lo, hi) | ^words[last]&wordMask(last, lo, hi)
	for i := first + 1; i < last; i++ {
		missing |= ^words[i]
	}
	return missing == 0
}

// insert adds [lo, hi), none of which may be in the set.
func (b *bitset) insert(lo, hi int) {
	first := lo / wordBits
	words := b.words.Write(first, wordsFor(hi))
	for i := range words {
		words[i] |= wordMask(first+i, lo, hi)
	}
	b.count += hi - lo
	b.version++
}

// remove removes i, which must be in the set.
func (b *bitset) remove(i int) {
	*b.words.At(i / wordBits) &^= 1 << (uint(i) % wordBits)
	b.count--
	b.version++
}

// nextAbsent returns the lowest index from i on that is not in the set. There
// must be one within its words.
func (b *bitset) nextAbsent(i int) int {
	words := b.words.Read()
	word := i / wordBits
	absent := ^words[word] & (^uint64(0) << (uint(i) % wordBits))
	for absent == 0 {
		word++
		absent = ^words[word]
	}
	return word*wordBits + bits.TrailingZeros64(absent)
}

// recount recomputes the count and invalidates cached queries, after the words were written directly.
func (b *bitset) recount() {
	b.count = 0
	for _, word := range b.words.Read() {
		b.count += bits.OnesCount64(word)
	}
	b.version++
}
