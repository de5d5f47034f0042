package photo

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/webp"
)

// A plan is how to decode a file, and the most memory that this will take.
type plan struct {
	decode func(io.Reader) (image.Image, error)
	memory int64
}

// inspect refuses a file that would cost too much, before any of it is decoded.
// It names the decoders itself: package image would also use those that the app
// has registered, whose costs are not known here.
func inspect(file []byte) (plan, error) {
	if len(file) > maxBytes {
		return plan{}, invalid("The image is larger than %d MiB. Send a smaller copy.", maxBytes>>20)
	}
	var (
		p        plan
		header   image.Config
		err      error
		perPixel float64 // bytes
		scans    int
	)
	switch r := bytes.NewReader(file); {
	case bytes.HasPrefix(file, []byte("\xff\xd8")):
		header, err = jpeg.DecodeConfig(r)
		p.decode = jpeg.Decode
		perPixel, scans = jpegCost(file)
	case bytes.HasPrefix(file, []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR")) && len(file) > pngInterlace:
		header, err = png.DecodeConfig(r)
		p.decode, perPixel = png.Decode, pngCost(file)
	case bytes.HasPrefix(file, []byte("RIFF")):
		header, err = webp.DecodeConfig(r)
		p.decode, p.memory, perPixel = webp.Decode, webpTables, webpPerPixel
	}
	w, h := header.Width, header.Height
	switch {
	case err != nil || w < 1 || h < 1:
		return plan{}, invalid("The image is not a JPEG, PNG or WebP file.")
	case max(w, h) > maxSide || w*h > maxPixels:
		return plan{}, invalid("The image is %d by %d pixels, and the most is 25 megapixels and %d pixels a side. Send a smaller copy.", w, h, maxSide)
	case scans > maxScans:
		return plan{}, invalid("The JPEG has more than %d scans. Save it again as an ordinary JPEG.", maxScans)
	}
	if p.memory += int64(perPixel * float64(w*h)); p.memory > maxMemory {
		return plan{}, invalid("The image takes too much memory to open. Send a smaller copy, or an ordinary JPEG.")
	}
	return p, nil
}

// A WebP's header does not tell its cost, so each is taken for the worst: a
// lossless picture or alpha plane, with all the code tables that it may have.
const (
	webpPerPixel = 7
	webpTables   = 150 << 20
)

// Offsets in a PNG file.
const (
	pngDepth     = 24
	pngInterlace = 28
)

// pngCost returns the bytes for each pixel. A later chunk can add transparency
// to any color type, so each is taken to have four channels.
func pngCost(file []byte) float64 {
	perPixel := 4.0
	if file[pngDepth] == 16 {
		perPixel *= 2
	}
	if file[pngInterlace] != 0 { // each pass is a picture of its own
		perPixel *= 2
	}
	return perPixel
}

// jpegCost returns the bytes for each pixel, and the number of scans. A scan
// may visit the whole picture, however few bytes it has.
//
// It steps over segments and ends where the decoder does, and so does not count
// the thumbnails, depth maps and videos that phones pack with a photo.
func jpegCost(file []byte) (perPixel float64, scans int) {
	const baseline, progressive, firstRestart, lastRestart, endOfImage, startOfScan = 0xc0, 0xc2, 0xd0, 0xd7, 0xd9, 0xda
	for rest := file[2:]; ; {
		_, rest, _ = bytes.Cut(rest, []byte{0xff})
		if len(rest) < 3 || rest[0] == endOfImage {
			return perPixel, scans
		}
		marker := rest[0]
		if marker == 0 || marker == 0xff || firstRestart <= marker && marker <= lastRestart {
			continue // these have no segment
		}
		end := min(len(rest), 1+max(2, int(binary.BigEndian.Uint16(rest[1:]))))
		if marker == startOfScan {
			scans++
		} else if baseline <= marker && marker <= progressive {
			perPixel = max(perPixel, frameCost(rest[3:end], marker == progressive))
		}
		rest = rest[end:]
	}
}

// frameCost returns the bytes for each pixel of the JPEG with this frame header.
func frameCost(frame []byte, progressive bool) float64 {
	perPixel := 4.0 // for a conversion from RGB or CMYK planes
	samples, densest := 0, 1
	for i := 7; i < len(frame); i += 3 {
		n := int(frame[i]>>4) * int(frame[i]&0xf)
		perPixel, samples, densest = perPixel+1, samples+n, max(densest, n)
	}
	if progressive { // every coefficient is kept until the last scan
		perPixel += 4 * float64(samples) / float64(densest)
	}
	return perPixel
}
