package jsonenc

import "bytes"

// The limits on a request, and on the arguments of a call.
const (
	MaxBytes = 4 << 20
	MaxDepth = 64

	// Size and depth alone do not bound the work of decoding. That grows with the
	// number of values, and some decoders read a value again at each level of nesting.
	MaxValues  = 50_000
	maxNested  = 32 << 20 // the sizes of all objects and arrays, added up
	escapeCost = 8        // what an escape in a string adds to those sizes
)

// Excess returns the limit that data is past, in words that follow "is" or
// "are", or "" if it is within them all. data need not be valid JSON.
func Excess(data []byte) string {
	const tooDeep = "nested deeper than the limit of 64"
	switch {
	case len(data) > MaxBytes:
		return "larger than the limit of 4 MiB"
	case len(data) < MaxValues: // too short to pass the other limits
		if DeeperThan(data, MaxDepth) {
			return tooDeep
		}
		return ""
	}
	if Values(data) > MaxValues {
		return "past the limit of 50,000 values"
	}
	var depth, nested int
	for i := 0; i < len(data); i++ {
		size := 1
		switch data[i] {
		case '"':
			text := data[i:stringEnd(data, i)]
			size = len(text) + escapeCost*bytes.Count(text, []byte(`\`))
			i += len(text) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(depth-1, 0)
		}
		if nested += depth * size; depth > MaxDepth {
			return tooDeep
		} else if nested > maxNested {
			return "nested too deeply for that size"
		}
	}
	return ""
}

// Values counts the values in data by the brackets and commas that come before them.
func Values(data []byte) (n int) {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '{', '[', ',':
			n++
		}
	}
	return n
}
