package catalog

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"
	"unicode"
)

// Ids that the library makes up have Shopify's shape, because agents written for
// the documented tools expect it. An id that the app gives is kept as it is.
const gidPrefix = "gid://shopify/"

// StableID derives an id for something that has none, such as a row of a
// product file: the same kind ("Product", "ProductVariant", "Collection") and
// names always give the same id. Its number is exact in JavaScript.
func StableID(kind string, names ...string) string {
	sum := sha256.Sum256([]byte(kind + "\x00" + strings.Join(names, "\x00")))
	return gidPrefix + kind + "/" + strconv.FormatUint(binary.BigEndian.Uint64(sum[:])>>11, 10)
}

// ShortID returns the number that ends an id such as
// "gid://shopify/ProductVariant/123", as page URLs carry it. Any other id is
// returned as it is.
func ShortID(id string) string {
	if !strings.HasPrefix(id, gidPrefix) {
		return id
	}
	return id[strings.LastIndexByte(id, '/')+1:]
}

// LongID undoes [ShortID]: it gives a bare number the prefix for its kind.
func LongID(kind, id string) string {
	if id == "" || strings.Trim(id, "0123456789") != "" {
		return id
	}
	return gidPrefix + kind + "/" + id
}

// Handle turns a title into the name that a URL uses: "Hats & Caps" becomes
// "hats-caps". Letters of every script are kept.
func Handle(title string) string {
	title = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(title))
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	}), "-")
}
