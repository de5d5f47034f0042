// Package prose turns a result's attachments into text, for transports that carry only text.
package prose

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/storetools/storetools/tool"
)

// Of returns what a model is told in place of a.
func Of(a tool.Attachment) string {
	switch a := a.(type) {
	case tool.Text:
		return string(a)
	case tool.Link:
		return strings.TrimSpace(fmt.Sprintf("%s: %s %s", cmp.Or(a.Title, a.Name, "Link"), a.URI, a.Description))
	}
	return "The result also has a picture, which cannot be shown here."
}

// Notes returns the words for each attachment of res.
func Notes(res *tool.Result) []string {
	var notes []string
	for _, a := range res.Attachments {
		notes = append(notes, Of(a))
	}
	return notes
}

// Whole returns the text of res, followed by its notes.
func Whole(res *tool.Result) string {
	return strings.Join(append([]string{res.Text}, Notes(res)...), "\n\n")
}
