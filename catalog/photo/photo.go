// Package photo finds products by their pictures.
//
//	photos := photo.NewIndex(nil)
//	for _, p := range products {
//		if err := photos.Add(ctx, p.ID, pictureOf(p)); err != nil {
//			return err
//		}
//	}
//	store.Photos = photos
//
// By itself an index recognizes copies of the pictures that it was given:
// resized, recompressed, or cropped by up to a fifth on each side. To recognize
// the same thing in another photo, give it an [Embedder].
package photo

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/storetools/storetools/catalog"
)

// An Embedder is a model that turns a picture into a vector, such that like
// things have a high cosine similarity. A picture of more than 1,024 pixels a
// side is shrunk to that first.
type Embedder interface {
	Embed(ctx context.Context, picture image.Image) ([]float32, error)
}

// Options configures an [Index]. A nil pointer and zero fields give the defaults.
type Options struct {
	// Embedder, if set, takes the place of the built-in matcher.
	Embedder Embedder
	// MinSimilarity is the least cosine similarity at which embeddings match.
	// What suits depends on the model. Zero means 0.75.
	MinSimilarity float64
}

// An Index holds product pictures in memory, at 3 KiB each, and is a
// [catalog.PhotoMatcher]. It is safe for concurrent use.
type Index struct {
	opts Options

	mu      sync.RWMutex
	entries []entry
}

var _ catalog.PhotoMatcher = (*Index)(nil)

type entry struct {
	productID string
	thumbnail *thumbnail // for the built-in matcher
	vector    []float32  // for an Embedder; a unit vector
}

// A match is an entry, and how far it is from what is sought.
type match struct {
	*entry
	distance float64
}

func nearer(a, b match) int { return cmp.Compare(a.distance, b.distance) }

// NewIndex returns an empty index. opts may be nil.
func NewIndex(opts *Options) *Index { return &Index{opts: *cmp.Or(opts, &Options{})} }

// Add indexes a picture of a product, which may have several. It takes the
// same files as [Index.MatchPhoto], but is never throttled: it waits for its turn.
func (x *Index) Add(ctx context.Context, productID string, file []byte) error {
	e, err := x.describe(ctx, file)
	if err != nil {
		return err
	}
	e.productID = productID
	x.mu.Lock()
	defer x.mu.Unlock()
	x.entries = append(x.entries, e)
	return nil
}

// Remove forgets all the pictures of a product.
func (x *Index) Remove(productID string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.entries = slices.DeleteFunc(x.entries, func(e entry) bool { return e.productID == productID })
}

// MatchPhoto returns the ids of up to limit products that a file shows, the
// best first.
//
// The file must be a JPEG, PNG or WebP of at most 20 MiB, 25 megapixels and 20,000
// pixels a side. It must need at most 320 MiB of memory to decode, and a JPEG must
// have at most 32 scans. Any other file gets an error with [catalog.CodeInvalidImage].
//
// The process uses up to 160 MiB for decoding, and further pictures wait. A picture
// that needs more than that is decoded alone. When 128 searches or 128 MiB of files
// are in progress, a further search gets an error with [catalog.CodeThrottled].
//
// When ctx ends, a search that is waiting returns at once, and one that is decoding
// returns at its next read of the file. A decoder that has read the whole file
// finishes its last pass over the pixels first.
func (x *Index) MatchPhoto(ctx context.Context, file []byte, limit int) ([]string, error) {
	held := int64(min(max(len(file), minQueued), maxBytes))
	if !queued.TryAcquire(held) {
		return nil, catalog.Errorf(catalog.CodeThrottled, "Too many photos are being searched. Try again in a moment, or search by words.")
	}
	defer queued.Release(held)
	sought, err := x.describe(ctx, file)
	if err != nil {
		return nil, err
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	var matches []match
	if x.opts.Embedder != nil {
		matches = matchVectors(x.entries, sought.vector, cmp.Or(x.opts.MinSimilarity, 0.75))
	} else {
		matches = matchCopies(x.entries, sought.thumbnail)
	}
	slices.SortStableFunc(matches, nearer)
	var ids []string
	for _, m := range matches {
		if len(ids) < limit && !slices.Contains(ids, m.productID) {
			ids = append(ids, m.productID)
		}
	}
	return ids, nil
}

func (x *Index) describe(ctx context.Context, file []byte) (entry, error) {
	size := 8 * side
	if x.opts.Embedder != nil {
		size = 1024
	}
	picture, err := decode(ctx, file, size)
	if err != nil {
		return entry{}, err
	}
	if x.opts.Embedder == nil {
		return entry{thumbnail: newThumbnail(picture)}, nil
	}
	vector, err := x.opts.Embedder.Embed(ctx, picture)
	if err != nil {
		return entry{}, fmt.Errorf("photo: embedding: %w", err)
	}
	return entry{vector: normalized(vector)}, nil
}
