package ucp

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
)

const codeUnknownAgent = "profile_not_trusted"

// negotiate returns the store as the agent with this profile can use it.
func (s *server) negotiate(ctx context.Context, store *storetools.Store, profileURL string) (*business.Business, error) {
	var p *ucp.Profile
	var err error
	if known, ok := s.opts.Agents[profileURL]; ok {
		p, err = ucp.ParseProfile(known)
	} else if s.opts.OnlyKnownAgents {
		err = catalog.Errorf(codeUnknownAgent, "The store serves only agents that it knows.")
	} else {
		p, err = s.agents.Profile(ctx, profileURL)
	}
	if err == nil {
		err = p.CheckVersion()
	}
	if err != nil {
		return nil, protocolError(err, store)
	}
	return &business.Business{Store: store, Active: p.Shared(business.Offers(store)), Agent: profileURL}, nil
}

// protocolErrors are the JSON-RPC codes and HTTP statuses that the specification
// gives to failures which are no outcome of business.
var protocolErrors = map[string]struct{ code, status int }{
	ucp.BadProfileURL:      {-32001, http.StatusBadRequest},
	ucp.ProfileUnreachable: {-32001, http.StatusFailedDependency},
	ucp.ProfileMalformed:   {-32001, http.StatusUnprocessableEntity},
	ucp.VersionUnsupported: {-32001, http.StatusUnprocessableEntity},
	codeUnknownAgent:       {-32000, http.StatusForbidden},
	"idempotency_conflict": {-32000, http.StatusConflict},
	"throttled":            {-32000, http.StatusTooManyRequests},
	ucp.DiscoveryBusy:      {-32000, http.StatusServiceUnavailable},
	"database_unavailable": {-32000, http.StatusServiceUnavailable},
	"unavailable":          {-32000, http.StatusServiceUnavailable},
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
	data := map[string]any{"code": cause.Code, "content": cause.Message}
	e := &tool.Error{Code: kind.code, Status: kind.status, Message: cause.Message, Data: data, Err: err}
	if store.Shop.URL != "" {
		data["continue_url"] = store.Shop.URL
	}
	if kind.status == http.StatusTooManyRequests || kind.status == http.StatusServiceUnavailable {
		data["retry_after"], e.Header = 1, http.Header{"Retry-After": {"1"}}
	}
	return e
}

// failure shapes what is left: bad arguments, and errors that are not shown.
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
