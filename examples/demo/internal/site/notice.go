package site

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Forms are answered with a redirect, so that reloading a page repeats nothing.
// This cookie carries their notices to the next page.
const (
	noticeCookie = "demo_notices"
	maxCookie    = 3500 // bytes; browsers drop a cookie of more than 4,096
)

// tell adds a notice to the next page that the visitor sees.
func (v *visit) tell(text string) {
	if text != "" && !slices.Contains(v.notices, text) {
		v.notices = append(v.notices, text)
	}
}

func (v *visit) loadNotices() {
	if cookie, err := v.Cookie(noticeCookie); err == nil {
		texts, _ := url.QueryUnescape(cookie.Value)
		for text := range strings.SplitSeq(texts, "\n") {
			v.tell(text)
		}
	}
}

func (v *visit) saveNotices() {
	value := ""
	for _, text := range v.notices {
		next := url.QueryEscape(text + "\n")
		if len(value)+len(next) > maxCookie {
			value += url.QueryEscape("There were more changes than fit here. Please check your cart.")
			break
		}
		value += next
	}
	if value != "" {
		v.setCookie(noticeCookie, value, 60)
	}
}

func (v *visit) clearNotices() {
	if _, err := v.Cookie(noticeCookie); err == nil {
		v.setCookie(noticeCookie, "", -1)
	}
}

func (v *visit) setCookie(name, value string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: seconds,
		HttpOnly: true, Secure: v.secure, SameSite: http.SameSiteLaxMode,
	})
}
