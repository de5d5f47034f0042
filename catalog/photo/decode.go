package photo

import (
	"bytes"
	"context"
	"image"
	"io"
	"runtime"

	"golang.org/x/image/draw"
	"golang.org/x/sync/semaphore"

	"github.com/storetools/storetools/catalog"
)

const (
	maxBytes  = 20 << 20
	maxPixels = 25_000_000
	maxSide   = 20_000
	maxScans  = 32        // of a JPEG; encoders write about ten
	maxMemory = 320 << 20 // to decode one picture

	sharedMemory = 160 << 20 // for pictures decoded side by side; one that needs more is decoded alone
	maxQueued    = 128 << 20 // bytes of the files that searches hold
	minQueued    = 1 << 20   // what a smaller file counts as
)

// The limits are the process's, since all its indexes draw on the same memory.
var (
	decoding = semaphore.NewWeighted(sharedMemory)
	queued   = semaphore.NewWeighted(maxQueued)
)

func invalid(format string, args ...any) error {
	return catalog.Errorf(catalog.CodeInvalidImage, format, args...)
}

// decode returns a file's picture, shrunk to at most size pixels a side. The
// full picture never leaves here, so its memory is always accounted for.
func decode(ctx context.Context, file []byte, size int) (image.Image, error) {
	plan, err := inspect(file)
	if err != nil {
		return nil, err
	}
	// The least share keeps more pictures from running than there are processors.
	share := min(max(plan.memory, sharedMemory/int64(runtime.GOMAXPROCS(0))), sharedMemory)
	if err := decoding.Acquire(ctx, share); err != nil {
		return nil, err
	}
	defer decoding.Release(share)

	picture, err := plan.decode(&interruptible{ctx, bytes.NewReader(file)})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, invalid("The image file is damaged or cut short.")
	}
	// Sampling costs the same whatever the picture's size. The second step
	// averages four samples for each pixel, which smooths fine patterns.
	return shrink(shrink(picture, 2*size), size), nil
}

func shrink(picture image.Image, size int) image.Image {
	w, h := picture.Bounds().Dx(), picture.Bounds().Dy()
	longest := max(w, h)
	if longest <= size {
		return picture
	}
	small := image.NewRGBA(image.Rect(0, 0, max(1, w*size/longest), max(1, h*size/longest)))
	draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	return small
}

// An interruptible stops a decoder, which takes no context, at its next read.
// It gives little at a time, because a few bytes can stand for much work.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (r *interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.r.Read(p[:min(len(p), 64)])
}
