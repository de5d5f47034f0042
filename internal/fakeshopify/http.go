package fakeshopify

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
)

const maxCost = 1000 // for the Admin API, and for the Storefront API without a token

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/2026-10/graphql.json", func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, storefrontAPI) })
	mux.HandleFunc("POST /admin/api/2026-10/graphql.json", func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, adminAPI) })
	mux.HandleFunc("GET /.well-known/ucp", func(w http.ResponseWriter, _ *http.Request) {
		if f := s.nextFault("Profile"); f.answers() {
			f.write(w)
			return
		}
		_, _ = w.Write(s.profile)
	})
	mux.HandleFunc("POST /admin/oauth/access_token", s.grant)
	return mux
}

// grant trades an app's id and secret for an Admin token that lasts a day.
func (s *Server) grant(w http.ResponseWriter, r *http.Request) {
	token := "shpat_" + rand.Text()
	s.mu.Lock()
	s.requests = append(s.requests, Request{Operation: "AccessToken", Header: r.Header, From: r.RemoteAddr})
	s.tokens[token] = true
	s.mu.Unlock()
	switch f := s.nextFault("AccessToken"); {
	case f.answers():
		f.write(w)
	case r.PostFormValue("grant_type") != "client_credentials" || r.PostFormValue("client_id") != ClientID || r.PostFormValue("client_secret") != ClientSecret:
		Fault{Status: http.StatusBadRequest, Body: `{"error":"invalid_client"}`}.write(w)
	default:
		_ = json.NewEncoder(w).Encode(object{"access_token": token, "scope": "read_orders,read_discounts,read_products", "expires_in": 86399})
	}
}

// ExpireTokens ends the tokens that were granted, as a day's passing does.
func (s *Server) ExpireTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.tokens)
}

type request struct {
	Query, OperationName string
	Variables            map[string]any
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, a *api) {
	w.Header().Set("Content-Type", "application/json")
	var req request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil || r.Header.Get("Content-Type") != "application/json" {
		s.report("fakeshopify: a request is not JSON: %v", err)
		Status(http.StatusBadRequest, "Required parameter missing or invalid").write(w)
		return
	}
	op, invalid := a.prepare(req)
	logged := Request{Operation: req.OperationName, Variables: req.Variables, Header: r.Header, From: r.RemoteAddr}
	if invalid == nil {
		logged.Cost, logged.Mutation = op.cost(), op.root() == op.schema.Mutation
	}
	s.mu.Lock()
	s.requests = append(s.requests, logged)
	refusal, hasToken := s.authorize(r.Header, a)
	s.mu.Unlock()

	fault := s.nextFault(req.OperationName)
	if fault.Before != nil {
		fault.Before()
	}
	switch {
	case refusal.answers():
		refusal.write(w)
	case invalid != nil:
		s.report("fakeshopify: %s is invalid: %v", req.OperationName, invalid)
		Code("INVALID", invalid.Error()).write(w)
	case logged.Cost > maxCost && (a == adminAPI || !hasToken):
		s.report("fakeshopify: %s costs %d", req.OperationName, logged.Cost)
		Code("MAX_COMPLEXITY_EXCEEDED", "Complexity exceeded").write(w)
	case fault.answers():
		if fault.Applied {
			s.execute(op, hasToken)
		}
		fault.write(w)
	default:
		response, refusal := s.execute(op, hasToken)
		if refusal.answers() {
			refusal.write(w)
			return
		}
		response["extensions"] = object{"cost": object{"requestedQueryCost": logged.Cost}}
		_ = json.NewEncoder(w).Encode(response)
	}
}

func (s *Server) authorize(h http.Header, a *api) (refusal Fault, hasToken bool) {
	public, private, admin := h.Get("X-Shopify-Storefront-Access-Token"), h.Get("Shopify-Storefront-Private-Token"), h.Get("X-Shopify-Access-Token")
	if a == adminAPI {
		if admin != AdminToken && !s.tokens[admin] {
			return Status(http.StatusUnauthorized, "[API] Invalid API key or access token"), false
		}
		return Fault{}, true
	}
	if admin != "" {
		s.report("fakeshopify: an Admin token was sent to the Storefront API")
	}
	switch {
	case public == "" && private == "" && s.rules.Password:
		refusal = Code("BAD_REQUEST", "Online Store channel is locked.")
		refusal.Status = http.StatusBadRequest
	case cmp.Or(public, PublicToken) != PublicToken:
		refusal = Code("UNAUTHORIZED", "")
		refusal.Status = http.StatusUnauthorized
	case cmp.Or(private, PrivateToken) != PrivateToken:
		refusal = Code("ACCESS_DENIED", "")
		refusal.Status = http.StatusForbidden
	}
	return refusal, public != "" || private != ""
}
