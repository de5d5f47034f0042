package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/tool/internal/schema"
)

// An Attachment is content that follows a result's main JSON document or text. It is an
// [Image], a [Link] or more [Text].
type Attachment interface{ attachment() }

// An Image is a picture in a result.
type Image struct {
	// MIMEType is the format of Data, such as "image/png".
	MIMEType string
	// Data is the picture's file, not encoded in base64.
	Data []byte
}

// A Link points to something that the client can fetch, on the web or among the
// Registry's resources. URI and Name are required.
type Link struct {
	URI, Name, Title, Description, MIMEType string
}

func (Image) attachment() {}
func (Link) attachment()  {}
func (Text) attachment()  {}

// extras are what a running call has added to its result so far.
type extras struct {
	attachments []Attachment
	meta        map[string]json.RawMessage
	ignored     []string
	question    *Question
	err         error
}

// add changes the extras of the call in ctx, if there is one.
func add(ctx context.Context, change func(*Tool, *extras)) {
	r := requestFrom(ctx)
	if r == nil || r.tool == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.extras == nil {
		r.extras = new(extras)
	}
	change(r.tool, r.extras)
}

// Attach adds parts to the result of the call that ctx belongs to, after its
// document, whether the call then succeeds or fails. Outside a call it does nothing.
func Attach(ctx context.Context, parts ...Attachment) {
	add(ctx, func(t *Tool, x *extras) {
		for _, part := range parts {
			switch p := part.(type) {
			case Image:
			case Text:
				part = Text(validUTF8(string(p)))
			case Link:
				if i := slices.IndexFunc(t.resources, func(c carried) bool { return c.URI == p.URI }); i >= 0 {
					p.URI = t.resources[i].uri
				}
				part = p
			default:
				x.err = fmt.Errorf("tool.Attach takes an Image, a Link or Text, not a %T", part)
			}
			x.attachments = append(x.attachments, part)
		}
	})
}

// SetMeta adds a value to the metadata of the call's result, which MCP sends as
// its _meta. Clients and views read it, and models do not. value is encoded as
// JSON at once; if it cannot be, the call ends in an internal error.
func SetMeta(ctx context.Context, key string, value any) {
	text, err := encode(value)
	add(ctx, func(_ *Tool, x *extras) {
		if err != nil {
			x.err = fmt.Errorf("encoding the result's metadata %q: %s", key, err.Error())
		}
		x.meta = union(x.meta, map[string]json.RawMessage{key: []byte(validUTF8(text))})
	})
}

// Ignored notes in the call's result that an argument had no effect. path locates it, as
// in "filters.price", and why is a phrase such as "this store has no ratings".
// The Registry does the same for the unknown keys that it passes over.
//
// A result that is a JSON object gains the key "ignored_arguments", with a list
// such as ["filters.price: this store has no ratings"]. Any other result, and
// that of a tool whose output schema forbids other keys, gains a
// [Text] attachment. A failed call gains nothing. Only the first ten are listed.
func Ignored(ctx context.Context, path, why string) {
	add(ctx, func(t *Tool, x *extras) {
		if entry := path + ": " + cmp.Or(t.mention(why), "it had no effect"); !slices.Contains(x.ignored, entry) {
			x.ignored = append(x.ignored, entry)
		}
	})
}

// TakeIgnored returns the entries that [Ignored] has for the call so far, and
// removes them. It is for a tool whose document has its own place for them.
func TakeIgnored(ctx context.Context) (entries []string) {
	if r := requestFrom(ctx); r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.extras != nil {
			entries, r.extras.ignored = r.extras.ignored, nil
		}
	}
	return entries
}

// addTo returns a copy of res with the extras.
func (x *extras) addTo(t *Tool, res Result) *Result {
	res.Attachments = slices.Concat(res.Attachments, x.attachments)
	res.Meta = union(res.Meta, x.meta)
	if len(x.ignored) == 0 || res.IsError {
		return &res
	}
	const most = 10
	if n := len(x.ignored); n > most {
		x.ignored = append(x.ignored[:most], "and more")
	}
	doc := []byte(res.Text)
	if !strings.HasPrefix(res.Text, "{") || !jsonenc.IsCompact(doc) || t.Is(closed) || member(membersOf(doc), schema.IgnoredKey) != nil {
		res.Attachments = append(res.Attachments, Text(validUTF8("Ignored arguments: "+strings.Join(x.ignored, "; ")+".")))
		return &res
	}
	list, _ := encode(x.ignored) // strings always encode
	res.Text = string(objectOf(append(membersOf(doc), pair{schema.IgnoredKey, []byte(list)})))
	return &res
}
