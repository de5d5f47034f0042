package ucp

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guard"
)

// The capabilities that are spoken.
const (
	CapSearch      = "dev.ucp.shopping.catalog.search"
	CapLookup      = "dev.ucp.shopping.catalog.lookup"
	CapCart        = "dev.ucp.shopping.cart"
	CapCheckout    = "dev.ucp.shopping.checkout"
	CapFulfillment = "dev.ucp.shopping.fulfillment"
	CapDiscount    = "dev.ucp.shopping.discount"
	CapAsk         = "dev.ucp.common.ask"
)

// Shopping is the service of every capability but [CapAsk].
const Shopping = "dev.ucp.shopping"

const site = "https://ucp.dev/" + Version

var definitions = map[string]struct{ spec, schema, extends string }{
	CapSearch:      {"shopping/catalog/search", "shopping/catalog_search", ""},
	CapLookup:      {"shopping/catalog/lookup", "shopping/catalog_lookup", ""},
	CapCart:        {"shopping/cart", "shopping/cart", ""},
	CapCheckout:    {"shopping/checkout", "shopping/checkout", ""},
	CapFulfillment: {"shopping/extensions/fulfillment", "shopping/fulfillment", CapCheckout},
	CapDiscount:    {"shopping/extensions/discount", "shopping/discount", CapCheckout},
	CapAsk:         {"common/ask", "common/ask", ""},
}

// CapabilityOf returns the capability that an operation belongs to.
func CapabilityOf(operation string) string {
	switch {
	case operation == SearchCatalog:
		return CapSearch
	case operation == AskBusiness:
		return CapAsk
	case strings.HasSuffix(operation, "_cart"):
		return CapCart
	case strings.HasSuffix(operation, "_checkout"):
		return CapCheckout
	}
	return CapLookup
}

// A Profile is what a business or an agent publishes of itself.
type Profile struct {
	UCP struct {
		Version      string            `json:"version"`
		Older        map[string]string `json:"supported_versions,omitempty"` // to the URLs of their profiles
		Services     Registry          `json:"services"`
		Capabilities Registry          `json:"capabilities"`
		Handlers     Registry          `json:"payment_handlers"`
	} `json:"ucp"`
}

// A Registry lists services, capabilities or payment handlers by name.
type Registry map[string][]Entity

// An Entity is one version of a service, a capability or a payment handler.
type Entity struct {
	ID          string           `json:"id,omitempty"`
	Version     string           `json:"version"`
	Spec        string           `json:"spec,omitempty"`
	Schema      string           `json:"schema,omitempty"`
	Extends     any              `json:"extends,omitempty"` // a name, or several
	Transport   string           `json:"transport,omitempty"`
	Endpoint    string           `json:"endpoint,omitempty"`
	Instruments []InstrumentType `json:"available_instruments,omitempty"`
	Config      map[string]any   `json:"config,omitempty"`
}

// An InstrumentType is a kind of instrument that a payment handler takes.
type InstrumentType struct {
	Type string `json:"type"`
}

// NewProfile returns the profile of a party with these capabilities. An agent
// has no endpoint.
func NewProfile(endpoint string, capabilities []string) *Profile {
	p := new(Profile)
	u := &p.UCP
	u.Version, u.Services, u.Capabilities, u.Handlers = Version, Registry{}, Registry{}, Registry{}
	for _, name := range capabilities {
		d := definitions[name]
		e := Entity{Version: Version, Spec: site + "/specification/" + d.spec, Schema: site + "/schemas/" + d.schema + ".json"}
		if d.extends != "" {
			e.Extends = d.extends
		}
		u.Capabilities[name] = []Entity{e}
		service, _, _ := strings.Cut(d.schema, "/")
		u.Services["dev.ucp."+service] = []Entity{{
			Version: Version, Spec: site + "/specification/overview", Schema: site + "/services/" + service + "/mcp.openrpc.json",
			Transport: "mcp", Endpoint: endpoint,
		}}
	}
	return p
}

// Has reports whether the profile lists a capability at our version.
func (p *Profile) Has(capability string) bool {
	return slices.ContainsFunc(p.UCP.Capabilities[capability], func(e Entity) bool { return e.Version == Version })
}

// Shared returns those of our capabilities that the profile has too, without
// the extensions of one that it lacks.
func (p *Profile) Shared(ours []string) []string {
	return slices.DeleteFunc(slices.Clone(ours), func(name string) bool {
		parent := definitions[name].extends
		return !p.Has(name) || parent != "" && !p.Has(parent)
	})
}

// ServeHTTP publishes the profile as the specification asks: cacheable by
// anyone, and with a validator.
func (p *Profile) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "a profile can only be read", http.StatusMethodNotAllowed)
		return
	}
	body, err := json.Marshal(p)
	if err != nil {
		http.Error(w, "the profile cannot be encoded", http.StatusInternalServerError)
		return
	}
	h := w.Header()
	h.Set("Content-Type", "application/json")
	h.Set("Cache-Control", "public, max-age=300")
	h.Set("Access-Control-Allow-Origin", "*")
	h.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(body)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// ParseProfile reads what negotiation needs of a profile, and keeps nothing
// else, so that the result is small. It is lenient, as real agents leave out
// members that the schema requires.
func ParseProfile(data []byte) (*Profile, error) {
	// Other versions have other shapes, so a mismatch counts only in ours.
	var all Profile
	err := json.Unmarshal(data, &all)
	if err != nil && (all.UCP.Version == "" || all.UCP.Version == Version) {
		return nil, catalog.Errorf(ProfileMalformed, "The profile is not JSON in the form of a UCP profile.")
	}
	if _, err := time.Parse(time.DateOnly, all.UCP.Version); err != nil {
		return nil, catalog.Errorf(ProfileMalformed, "The profile has no ucp.version such as %s.", Version)
	}
	p := NewProfile("", nil)
	p.UCP.Version = all.UCP.Version
	if url, ok := all.UCP.Older[Version]; ok && len(url) <= guard.MaxURL {
		p.UCP.Older = map[string]string{Version: url}
	}
	for name := range definitions {
		if all.Has(name) {
			p.UCP.Capabilities[name] = []Entity{{Version: Version}}
		}
	}
	for _, e := range all.UCP.Services[Shopping] {
		if e.Transport == "mcp" && e.Version == Version && len(e.Endpoint) <= guard.MaxURL && p.UCP.Services[Shopping] == nil {
			p.UCP.Services[Shopping] = []Entity{{Version: Version, Transport: e.Transport, Endpoint: e.Endpoint}}
		}
	}
	return p, nil
}

// CheckVersion returns an error unless the profile is of our version.
func (p *Profile) CheckVersion() error {
	if p.UCP.Version != Version {
		return catalog.Errorf(VersionUnsupported, "The profile is for UCP %s, and only %s is spoken here.", p.UCP.Version, Version)
	}
	return nil
}
