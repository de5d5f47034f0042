package photo_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/jpeg"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/image/draw"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/photo"
	"github.com/storetools/storetools/internal/testutil"
)

func segment(marker byte, body ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...)
}

// emptyScans returns a square progressive JPEG whose scans say only that the
// blocks have no more coefficients.
func emptyScans(side, components, scans int) []byte {
	frame := []byte{8, byte(side >> 8), byte(side), byte(side >> 8), byte(side), byte(components)}
	for i := range components {
		frame = append(frame, byte(i+1), 0x11, 0)
	}
	table := make([]byte, 18)
	table[0], table[1], table[17] = 0x10, 1, 0xe0 // one code, for a run of 16,384 empty blocks
	scan := append(segment(0xda, 1, 1, 0, 1, 63, 0), make([]byte, 2*(side*side/64/16384+2))...)
	return slices.Concat([]byte{0xff, 0xd8}, segment(0xc2, frame...), segment(0xc4, table...), bytes.Repeat(scan, scans), []byte{0xff, 0xd9})
}

func TestCostlyFilesAreRefused(t *testing.T) {
	deep := asPNG(image.NewGray16(image.Rect(0, 0, 1, 1)))
	binary.BigEndian.PutUint64(deep[16:], 5000<<32|5000)
	deep[28] = 1 // interlaced
	binary.BigEndian.PutUint32(deep[29:], crc32.ChecksumIEEE(deep[12:29]))

	for _, c := range []struct {
		file []byte
		says string
	}{
		{emptyScans(5000, 1, 400), "32 scans"},
		{emptyScans(5000, 4, 1), "too much memory"},
		{deep, "too much memory"},
	} {
		_, err := photo.NewIndex(nil).MatchPhoto(t.Context(), c.file, 1)
		if catalog.CodeOf(err) != catalog.CodeInvalidImage {
			t.Fatalf("got %v, want a refusal for %s", err, c.says)
		}
		testutil.Contains(t, err.Error(), c.says)
	}
	match(t, photo.NewIndex(nil), emptyScans(64, 3, 32))
}

func TestPhonePhoto(t *testing.T) {
	large := image.NewRGBA(image.Rect(0, 0, 3024, 4032))
	draw.NearestNeighbor.Scale(large, large.Rect, picture(1), picture(1).Bounds(), draw.Src, nil)
	var b bytes.Buffer
	testutil.Check(t, jpeg.Encode(&b, large, nil))
	// Neither its metadata nor the video behind it holds scans of the photo.
	other := emptyScans(64, 1, 40)
	match(t, index(t, 3, nil), slices.Concat(b.Bytes()[:2], segment(0xe1, other...), b.Bytes()[2:], other), "1")
}

// A watched context calls a function each time that it is asked whether it has ended.
type watched struct {
	context.Context
	asked func()
}

func (c watched) Err() error {
	c.asked()
	return c.Context.Err()
}

func TestDecodingStopsWhenTheCallerLeaves(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	asked := 0
	_, err := photo.NewIndex(nil).MatchPhoto(watched{ctx, func() {
		if asked++; asked == 10 {
			leave()
		}
	}}, asPNG(picture(1)), 1) // which takes over a thousand reads
	if !errors.Is(err, context.Canceled) || asked > 20 {
		t.Errorf("got %v after %d reads", err, asked)
	}
}

func TestLargePicturesTakeTurns(t *testing.T) {
	file := emptyScans(4000, 1, 2)
	var inside atomic.Int32
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			ctx := watched{t.Context(), func() {
				if inside.Add(1) > 1 {
					t.Error("two large pictures are decoded at once")
				}
				for range 100 {
					runtime.Gosched()
				}
				inside.Add(-1)
			}}
			if _, err := photo.NewIndex(nil).MatchPhoto(ctx, file, 1); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}

// A stalled model says when it is called, and never answers.
type stalled chan struct{}

func (s stalled) Embed(ctx context.Context, _ image.Image) ([]float32, error) {
	s <- struct{}{}
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestTheQueueIsBounded(t *testing.T) {
	model := make(stalled)
	x, file := photo.NewIndex(&photo.Options{Embedder: model}), asPNG(image.NewGray(image.Rect(0, 0, 1, 1)))
	ctx, leave := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	for range 128 {
		wg.Go(func() { _, _ = x.MatchPhoto(ctx, file, 1) })
		<-model
	}
	_, err := x.MatchPhoto(ctx, file, 1)
	testutil.Equal(t, "code", catalog.CodeThrottled, catalog.CodeOf(err))
	leave()
	wg.Wait()
	match(t, photo.NewIndex(nil), file)
}
