package transport

import (
	"net/http"
	"strings"
)

// acceptBoth is the Accept header that the protocol asks for.
const acceptBoth = "application/json, text/event-stream"

// accepts is what a client takes as an answer.
type accepts struct{ json, events bool }

func acceptsOf(header http.Header) accepts {
	values := header["Accept"]
	if len(values) == 1 && values[0] == acceptBoth {
		return accepts{json: true, events: true}
	}
	a := accepts{json: len(values) == 0}
	for _, value := range values {
		for item := range strings.SplitSeq(value, ",") {
			mediaType, _, _ := strings.Cut(item, ";")
			switch strings.ToLower(strings.TrimSpace(mediaType)) {
			case "application/json", "application/*", "*/*":
				a.json = true
			case "text/event-stream", "text/*":
				a.events = true
			}
		}
	}
	return a
}
