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

	// An ordinary number is no longer than a float64 prints, and has an exponent of at
	// most two digits. Any other can take a hundred times as long to convert.
	maxOrdinary = 24
	numberCost  = 100 // the least that such a number adds to the count of values
)

// Excess returns the limit that data is past, in words that follow "is" or
// "are", or "" if it is within them all. data need not be valid JSON.
func Excess(data []byte) string {
	const tooDeep = "nested deeper than the limit of 64"
	switch {
	case len(data) > MaxBytes:
		return "larger than the limit of 4 MiB"
	case len(data) > MaxValues/numberCost*len("1e100") && Values(data) > MaxValues:
		return "past the limit of 50,000 values"
	case len(data) < MaxValues: // too short to pass maxNested
		if DeeperThan(data, MaxDepth) {
			return tooDeep
		}
		return ""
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
// A number that is not ordinary counts for more.
func Values(data []byte) (n int) {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '{', '[', ',':
			n++
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			size, ordinary := measureNumber(data[i:])
			if i += size - 1; !ordinary {
				n += max(numberCost, size)
			}
		}
	}
	return n
}

// measureNumber looks at the number that data starts with.
func measureNumber(data []byte) (size int, ordinary bool) {
	var inExponent bool
	var exponentDigits int
	for ; size < len(data); size++ {
		if c := data[size]; c == 'e' || c == 'E' {
			inExponent = true
		} else if '0' <= c && c <= '9' {
			if inExponent {
				exponentDigits++
			}
		} else if c != '.' && c != '-' && c != '+' {
			break
		}
	}
	return size, size <= maxOrdinary && exponentDigits <= 2
}
