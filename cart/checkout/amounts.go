package checkout

import (
	"math"
	"math/bits"
)

const million = 1_000_000

// millionths is exact for percentages with up to four decimal places.
func millionths(percent float64) int64 { return int64(math.Round(max(percent, 0) * million / 100)) }

func percentOf(amount int64, percent float64) int64 {
	return scale(amount, millionths(percent), million)
}

// scale returns amount × n ÷ d, with halves rounded up. The product may pass 64 bits.
func scale(amount, n, d int64) int64 {
	hi, lo := bits.Mul64(uint64(amount), uint64(n))
	lo, carry := bits.Add64(lo, uint64(d/2), 0)
	quotient, _ := bits.Div64(hi+carry, lo, uint64(d))
	return int64(quotient)
}

// share divides an amount in proportion to weights. Each part is taken from what
// is left, so that they add up exactly, unless all the weights are zero.
func share(amount int64, weights []int64) []int64 {
	parts, whole := make([]int64, len(weights)), sum(weights)
	for i, weight := range weights {
		if weight > 0 {
			parts[i] = scale(amount, weight, whole)
			amount, whole = amount-parts[i], whole-weight
		}
	}
	return parts
}

func sum(amounts []int64) (total int64) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}

func totals(lines []*Line) []int64 {
	amounts := make([]int64, len(lines))
	for i, line := range lines {
		amounts[i] = line.Total()
	}
	return amounts
}
