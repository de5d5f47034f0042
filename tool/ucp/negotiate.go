package ucp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guess"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
)

// badProfiles is how often in a [guess.Window] a caller may name a profile that
// cannot be fetched, at one host. They have ten times as many at all hosts.
const badProfiles = 30

// negotiate returns the store as the agent with this profile can use it.
func (s *server) negotiate(ctx context.Context, store *storetools.Store, profileURL string) (*business.Business, error) {
	if err := s.checkClaim(ctx, profileURL); err != nil {
		return nil, protocolError(err, store)
	}
	p, err := s.profile(ctx, store, profileURL)
	if err == nil {
		err = p.CheckVersion()
	}
	if err != nil {
		return nil, protocolError(err, store)
	}
	return &business.Business{Store: store, Active: p.Shared(business.Offers(store))}, nil
}

// headerProfile matches the profile in a UCP-Agent header, which is a dictionary of RFC 8941.
var headerProfile = regexp.MustCompile(`(?:^|[,;])\s*profile\s*=\s*("(?:[^"\\]|\\.)*"|[^\s,;]*)`)

// checkClaim refuses a profile that contradicts the request's header, or what the
// app knows of the caller.
func (s *server) checkClaim(ctx context.Context, profileURL string) error {
	for _, header := range tool.CallerFrom(ctx).Header.Values("UCP-Agent") {
		for _, match := range headerProfile.FindAllStringSubmatch(header, -1) {
			if named, _ := strconv.Unquote(match[1]); cmp.Or(named, match[1]) != profileURL {
				return catalog.Errorf(ucp.BadProfileURL, `The UCP-Agent header and meta["ucp-agent"] name different profiles.`)
			}
		}
	}
	if s.opts.ProfileOf == nil {
		return nil
	}
	own, err := s.opts.ProfileOf(ctx)
	if err == nil && own != profileURL && (own != "" || s.opts.Agents[profileURL] != nil) {
		err = catalog.Errorf(ucp.ProfileNotTrusted, "That profile is not the caller's own.")
	}
	return err
}

func (s *server) profile(ctx context.Context, store *storetools.Store, url string) (*ucp.Profile, error) {
	if known, ok := s.opts.Agents[url]; ok {
		return ucp.ParseProfile(known)
	}
	if s.opts.OnlyKnownAgents {
		return nil, catalog.Errorf(ucp.ProfileNotTrusted, "The store serves only agents that it knows.")
	}
	if store.Records == nil || s.agents.Knows(url) {
		return s.agents.Profile(ctx, url)
	}
	// Each host counts apart, as a conversation does.
	limit := guess.Limit{DB: store.Records, ShopID: store.Shop.ID, Kind: "profile", Most: badProfiles, Conversation: business.Host(url)}
	if err := limit.Check(ctx); err != nil {
		return nil, err
	}
	p, err := s.agents.Profile(ctx, url)
	if catalog.CodeOf(err) != "" {
		err = cmp.Or(limit.Count(ctx, 1), err)
	}
	return p, err
}

// protocolErrors are the JSON-RPC codes and HTTP statuses that the specification
// gives to failures which are no outcome of business.
var protocolErrors = map[catalog.Code]struct{ code, status int }{
	ucp.BadProfileURL:               {-32001, http.StatusBadRequest},
	ucp.ProfileUnreachable:          {-32001, http.StatusFailedDependency},
	ucp.ProfileMalformed:            {-32001, http.StatusUnprocessableEntity},
	ucp.VersionUnsupported:          {-32001, http.StatusUnprocessableEntity},
	ucp.ProfileNotTrusted:           {-32000, http.StatusForbidden},
	idempotency.CodeConflict:        {-32000, http.StatusConflict},
	catalog.CodeThrottled:           {-32000, http.StatusTooManyRequests},
	catalog.CodeFull:                {-32000, http.StatusServiceUnavailable},
	catalog.CodeDatabaseUnavailable: {-32000, http.StatusServiceUnavailable},
	catalog.CodeUnavailable:         {-32000, http.StatusServiceUnavailable},
}

// protocolError returns err, as a protocol error if it is one of those.
func protocolError(err error, store *storetools.Store) error {
	cause, ok := errors.AsType[*catalog.Error](err)
	if !ok {
		return err
	}
	kind, ok := protocolErrors[cause.Code]
	if !ok {
		return err
	}
	data := map[string]any{"code": string(cause.Code), "content": cause.Message}
	e := &tool.Error{Code: kind.code, Status: kind.status, Message: cause.Message, Data: data, Err: err}
	if store.Shop.URL != "" {
		data["continue_url"] = store.Shop.URL
	}
	if kind.status == http.StatusTooManyRequests || kind.status == http.StatusServiceUnavailable {
		seconds := 1
		if cause == guess.ErrThrottled { //nolint:errorlint // every throttle has the same code
			seconds = int(guess.Window.Seconds())
		}
		data["retry_after"], e.Header = seconds, http.Header{"Retry-After": {strconv.Itoa(seconds)}}
	}
	return e
}

// failure returns the response for bad arguments and for internal errors.
func (s *server) failure(ctx context.Context, e *tool.Error) any {
	noAgent := func(p tool.Problem) bool {
		return p.Path == "meta" || strings.HasPrefix(p.Path, "meta") && strings.Contains(p.Path, "ucp-agent")
	}
	if store, err := s.stores(ctx); err == nil && slices.ContainsFunc(e.Problems, noAgent) {
		return protocolError(catalog.Errorf(ucp.BadProfileURL, `meta["ucp-agent"].profile must be the URL of the agent's profile.`), store)
	}
	if errors.Is(e, tool.ErrInternal) || errors.Is(e, context.DeadlineExceeded) {
		return &tool.Error{Code: -32603, Status: http.StatusInternalServerError, Message: e.Message, Err: e.Err}
	}
	return business.Explain(e)
}
