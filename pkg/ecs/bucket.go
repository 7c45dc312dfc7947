package ecs

import (
	"strconv"

	"github.com/lsd/lsd/pkg/fault"
)

// Bucket is a stage of an update. The stages run as PreUpdate, Update,
// PostUpdate, Render.
type Bucket uint8

// The buckets. Update is zero, so that it is the default.
const (
	Update Bucket = iota
	PreUpdate
	PostUpdate
	Render
	bucketCount
)

// Buckets returns every bucket, in the order that they run.
func Buckets() []Bucket { return []Bucket{PreUpdate, Update, PostUpdate, Render} }

// String returns the bucket's name in snake case.
func (b Bucket) String() string {
	if b >= bucketCount {
		return "bucket(" + strconv.Itoa(int(b)) + ")"
	}
	return [...]string{"update", "pre_update", "post_update", "render"}[b]
}

// MarshalText returns the bucket's name.
func (b Bucket) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText sets the bucket from its name.
func (b *Bucket) UnmarshalText(text []byte) error {
	var known []string
	for _, bucket := range Buckets() {
		if bucket.String() == string(text) {
			*b = bucket
			return nil
		}
		known = append(known, bucket.String())
	}
	return fault.New(fault.Usage, "there is no bucket %q", text).Suggest(string(text), known)
}
