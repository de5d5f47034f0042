package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/storetools/storetools/internal/panics"
)

// ViewType is the MIMEType of a [Resource] that is a tool's view: a web page in
// which a chat product shows the tool's results. MCP calls that an App, and
// wants its URI to start with "ui://".
const ViewType = "text/html;profile=mcp-app"

// A Resource is a document that comes with a tool, for clients to read.
type Resource struct {
	// URI is the resource's absolute address, and Name is a short name for it.
	// Both are required.
	URI, Name string

	Title, Description, MIMEType string

	// Read returns the document, and any metadata for the client, which MCP sends
	// as its _meta. It runs for each request, with the [Caller] in ctx. [Mention]
	// gives it the names of the other tools of the set.
	Read func(ctx context.Context) (text string, meta map[string]any, err error)
}

// WithResource makes a tool carry r, which must not change afterwards. Tools
// share a resource by passing the same pointer. If its MIMEType is [ViewType],
// the tool's definition names it as the tool's view.
//
// A resource can be listed and read while any tool that carries it is on. That
// needs no sign-in, as clients load a view before they call its tool.
func WithResource(r *Resource) Option {
	return optionFunc(func(s *settings) {
		if r == nil || r.Name == "" || r.Read == nil {
			s.mistake = errors.Join(s.mistake, errors.New("a resource needs a Name and a Read function"))
		} else if u, err := url.Parse(r.URI); err != nil || !u.IsAbs() {
			s.mistake = errors.Join(s.mistake, fmt.Errorf("the URI %q of its resource is not absolute", r.URI))
		} else {
			s.resources = append(s.resources, carried{r, r.URI})
		}
	})
}

// A carried resource has the URI that it has after Adapt.
type carried struct {
	*Resource
	uri string
}

// prefixed puts prefix before the last part of each URI.
func prefixed(resources []carried, prefix string) []carried {
	resources = slices.Clone(resources)
	for i, c := range resources {
		last := strings.LastIndexAny(c.uri, ":/") + 1
		resources[i].uri = c.uri[:last] + prefix + c.uri[last:]
	}
	return resources
}

// A hosted resource is one of a Registry.
type hosted struct {
	*Resource
	carriers []*Tool
}

func (r *Registry) host(t *Tool) error {
	for _, c := range t.resources {
		h := r.resources[c.uri]
		if h.Resource != nil && h.Resource != c.Resource {
			return fmt.Errorf("two resources have the URI %q; give one set a prefix with tool.Adapt", c.uri)
		}
		r.resources[c.uri] = hosted{c.Resource, append(h.carriers, t)}
	}
	return nil
}

// ErrUnknownResource is returned by [Registry.Read] for a resource that does not
// exist, or whose tools are all switched off.
var ErrUnknownResource = errors.New("unknown resource")

// Read returns the text and the metadata of the resource at uri. The error is
// [ErrUnknownResource] or an [*Error]. As for a call, a cause that was not written
// for the caller is logged and hidden.
func (r *Registry) Read(ctx context.Context, uri string) (text string, meta map[string]any, err error) {
	req := &request{Context: ctx}
	h := r.resources[uri]
	i := slices.IndexFunc(h.carriers, func(t *Tool) bool { return r.isOn(req, t) })
	if i < 0 {
		return "", nil, ErrUnknownResource
	}
	req.tool = h.carriers[i]
	if text, meta, err = h.read(req); err == nil {
		return text, meta, nil
	}
	e := visible(err)
	if e == nil || hidesCause(err) {
		r.log(ctx, slog.LevelError, "reading a resource failed", req.tool, err)
	}
	return "", nil, cmp.Or(e, &Error{Message: "The resource could not be read.", Err: fmt.Errorf("%w: %w", ErrInternal, err)})
}

// read encodes the metadata's values, so that no transport can fail to.
func (h hosted) read(ctx context.Context) (text string, meta map[string]any, err error) {
	defer panics.Catch(&err)
	if text, meta, err = h.Read(ctx); err != nil {
		return "", nil, err
	}
	meta = maps.Clone(meta)
	for key, value := range meta {
		encoded, err := encode(value)
		if err != nil {
			return "", nil, fmt.Errorf("encoding the metadata %q: %s", key, err.Error())
		}
		meta[key] = json.RawMessage(encoded)
	}
	return text, meta, nil
}
