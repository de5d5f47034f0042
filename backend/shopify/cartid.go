package shopify

import (
	"net/url"
	"regexp"
	"strings"
)

const cartPrefix = "gid://shopify/Cart/"

var cartIDPattern = regexp.MustCompile(`^[\w=.-]{1,200}(\?key=[\w=.-]{1,200})?$`)

// CartCookie returns the value that a theme's "cart" cookie has for the cart with this id,
// or "" if the id is malformed. Setting the cookie makes the theme use a cart that an agent
// started.
//
// There is no reverse function, because the store accepts the cookie's value wherever it
// takes a cart's id.
func CartCookie(cartID string) string {
	return url.QueryEscape(strings.TrimPrefix(longCartID(cartID), cartPrefix))
}

// longCartID turns an id or a theme's cookie into the API's form, or else returns "".
func longCartID(id string) string {
	id, err := url.PathUnescape(strings.TrimSpace(id))
	if id = strings.TrimPrefix(id, cartPrefix); err != nil || !cartIDPattern.MatchString(id) {
		return ""
	}
	return cartPrefix + id
}
