package tool

import (
	"strings"

	"github.com/storetools/storetools/internal/jsonenc"
)

// A pair is a member of a JSON object, or with no key an item of an array.
type pair struct {
	key   string
	value []byte
}

// membersOf splits a valid JSON object or array, and keeps its order.
func membersOf(data []byte) []pair {
	var members []pair
	s := jsonenc.Scan(data)
	keyed := s.Peek() == '{'
	for s.Enter(); s.More(); {
		var p pair
		if keyed {
			p.key = string(s.Key())
		}
		p.value = s.Skip()
		members = append(members, p)
	}
	return members
}

// member returns the value of key, in any case as encoding/json would, or nil.
func member(members []pair, key string) []byte {
	for _, p := range members {
		if strings.EqualFold(p.key, key) {
			return p.value
		}
	}
	return nil
}

func objectOf(members []pair) []byte {
	b := []byte("{")
	for i, p := range members {
		if i > 0 {
			b = append(b, ',')
		}
		b, _ = jsonenc.Append(b, p.key) // a string always encodes
		b = append(append(b, ':'), p.value...)
	}
	return append(b, '}')
}
