// Package ucp holds the documents of the Universal Commerce Protocol, for both
// sides of it. Requests are also the argument types of tools, so their tags say
// what a model reads. Package business maps the documents onto a store.
package ucp

import (
	"fmt"
	"time"

	"github.com/storetools/storetools/catalog"
)

// Version is the one version of the protocol that is spoken.
const Version = "2026-08-25"

// The operations, by the names of their MCP tools.
const (
	SearchCatalog    = "search_catalog"
	LookupCatalog    = "lookup_catalog"
	GetProduct       = "get_product"
	CreateCart       = "create_cart"
	GetCart          = "get_cart"
	UpdateCart       = "update_cart"
	CancelCart       = "cancel_cart"
	CreateCheckout   = "create_checkout"
	GetCheckout      = "get_checkout"
	UpdateCheckout   = "update_checkout"
	CompleteCheckout = "complete_checkout"
	CancelCheckout   = "cancel_checkout"
	AskBusiness      = "ask_business"
)

// An Envelope is the "ucp" member of a response.
type Envelope struct {
	Version      string    `json:"version"`
	Status       string    `json:"status,omitempty"`
	Capabilities Registry  `json:"capabilities,omitempty"`
	Handlers     *Registry `json:"payment_handlers,omitempty"` // a checkout has them, even if empty
}

// Success returns the envelope of a response made with these capabilities.
func Success(capabilities ...string) Envelope {
	e := Envelope{Version: Version, Status: "success", Capabilities: make(Registry, len(capabilities))}
	for _, name := range capabilities {
		e.Capabilities[name] = []Entity{{Version: Version}}
	}
	return e
}

// A Message is an error, a warning or a piece of information in a response.
type Message struct {
	Type     string       `json:"type"`
	Code     catalog.Code `json:"code,omitempty"`
	Path     string       `json:"path,omitempty"`
	Content  string       `json:"content"`
	Severity string       `json:"severity,omitempty"` // of an error

	// A warning may be a disclosure, with a picture and a link of its own.
	ContentType  string `json:"content_type,omitempty"`
	Presentation string `json:"presentation,omitempty"`
	URL          string `json:"url,omitempty"`
	ImageURL     string `json:"image_url,omitempty"`
}

// The severities of an error message.
const (
	Recoverable   = "recoverable"
	NeedsBuyer    = "requires_buyer_input"
	NeedsReview   = "requires_buyer_review"
	Unrecoverable = "unrecoverable"
)

// Info returns an informational message.
func Info(code catalog.Code, format string, args ...any) Message {
	return Message{Type: "info", Code: code, Content: fmt.Sprintf(format, args...)}
}

// Warning returns a warning.
func Warning(code catalog.Code, format string, args ...any) Message {
	return Message{Type: "warning", Code: code, Content: fmt.Sprintf(format, args...)}
}

// Error returns an error message.
func Error(code catalog.Code, severity, content string) Message {
	return Message{Type: "error", Code: code, Content: content, Severity: severity}
}

// A Failure is the response when there is no resource to return. Its schema
// allows no other members.
type Failure struct {
	UCP         Envelope  `json:"ucp"`
	Messages    []Message `json:"messages"`
	ContinueURL string    `json:"continue_url,omitempty"`
}

// Fail returns a Failure with one message.
func Fail(code catalog.Code, severity, content string) *Failure {
	return &Failure{
		UCP:      Envelope{Version: Version, Status: "error"},
		Messages: []Message{Error(code, severity, content)},
	}
}

// Resource returns f as the response to a cart or checkout operation.
func (f *Failure) Resource() *Resource {
	return &Resource{UCP: f.UCP, Messages: f.Messages, ContinueURL: f.ContinueURL}
}

// A Text is prose in one or more formats.
type Text struct {
	Plain    string `json:"plain"`
	HTML     string `json:"html,omitempty"`
	Markdown string `json:"markdown,omitempty"`
}

// A Link is an address with a role, such as "refund_policy".
type Link struct {
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

// Hints are what any request may say about the shopper.
type Hints struct {
	Context Context `json:"context,omitzero" jsonschema_extras:"additionalProperties=true" jsonschema_description:"Hints about the shopper, for prices and wording."`
	Signals Signals `json:"signals,omitzero" jsonschema_extras:"additionalProperties=true" jsonschema_description:"What your platform itself observed of the shopper's request. Never guess these or copy them from a result."`
}

// Context is where the shopper is, and what they want.
type Context struct {
	Country    string `json:"address_country,omitempty" jsonschema:"maxLength=60" jsonschema_description:"Such as \"US\"."`
	Region     string `json:"address_region,omitempty" jsonschema:"maxLength=60"`
	PostalCode string `json:"postal_code,omitempty" jsonschema:"maxLength=20"`
	Language   string `json:"language,omitempty" jsonschema:"maxLength=35"`
	Currency   string `json:"currency,omitempty" jsonschema:"maxLength=3"`
	Intent     string `json:"intent,omitempty" jsonschema:"maxLength=2000"`
}

// Market returns the part of a context that prices depend on. The rest is personal,
// so a cart, which anyone with its id can read, does not keep it.
func (c Context) Market() Context {
	return Context{Country: c.Country, Region: c.Region, Language: c.Language, Currency: c.Currency}
}

// Signals are facts about the shopper's own request.
type Signals struct {
	BuyerIP   string `json:"dev.ucp.buyer_ip,omitempty" jsonschema:"maxLength=45"`
	UserAgent string `json:"dev.ucp.user_agent,omitempty" jsonschema:"maxLength=1000"`
}

// A Question is the request of ask_business.
type Question struct {
	Query string `json:"query" jsonschema:"minLength=1,maxLength=10000" jsonschema_description:"One question, in the shopper's words."`
	Hints
}

// An Answer is the response of ask_business.
type Answer struct {
	UCP      Envelope  `json:"ucp"`
	Answer   Text      `json:"answer"`
	Links    []Link    `json:"links,omitempty"`
	Messages []Message `json:"messages,omitempty"`
}

// Time spells t as documents do, and the zero time as "".
func Time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
