package approval_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

var terms = approval.Terms{
	Merchant: catalog.Link{Title: "Kiln", URL: "https://kiln.example"},
	Currency: "usd",
	Totals:   []approval.Total{{Type: "total", Amount: 4200}},
}

func Example() {
	ctx := context.Background()
	approvals := approval.NewService(memory.NewRecords(), &paytest.Issuer{}, "https://app.example/approvals", nil)

	a, err := approvals.Create(ctx, "ada", approval.Terms{
		Merchant: catalog.Link{Title: "Kiln", URL: "https://kiln.example"},
		Currency: "USD",
		Limit:    5000,
	})
	if err != nil {
		log.Fatal(err)
	}
	// Ada opens a.URL, and the page records her answer.
	if _, err := approvals.Decide(ctx, "ada", a.ID, a.Revision, true); err != nil {
		log.Fatal(err)
	}
	for range 2 {
		a, card, err := approvals.Claim(ctx, "ada", a.ID)
		fmt.Println(a.Status, card != nil, err)
	}
	// Output:
	// consumed true <nil>
	// consumed false <nil>
}

type issuerFunc func(context.Context) error

func (f issuerFunc) Issue(ctx context.Context, shopper string, a *approval.Approval) (*approval.Card, error) {
	if err := f(ctx); err != nil {
		return nil, err
	}
	return new(paytest.Issuer).Issue(ctx, shopper, a)
}

// A scene is one approval of Ada's. Its steps return a status or an error code.
type scene struct {
	*testing.T
	*approval.Service
	db      record.DB
	id      string
	onIssue func() error
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, db: memory.NewRecords(), onIssue: func() error { return nil }}
	s.Service = approval.NewService(s.db, issuerFunc(func(context.Context) error { return s.onIssue() }),
		"https://app.example/approvals/", &approval.Options{Accounts: account.NewBook(s.db)})
	a, err := s.Create(t.Context(), "ada", terms)
	if err != nil || a.URL != "https://app.example/approvals/"+a.ID || a.Terms.Limit != 4200 {
		t.Fatalf("Create = %+v, %v", a, err)
	}
	s.id = a.ID
	return s
}

func outcome(a *approval.Approval, err error) string {
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		return string(e.Code)
	} else if err != nil {
		return "failed"
	}
	return string(a.Status)
}

func (s *scene) decide(revision int, yes bool) string {
	return outcome(s.Decide(s.Context(), "ada", s.id, revision, yes))
}

func (s *scene) limit(n int64) string {
	return outcome(s.Update(s.Context(), "ada", s.id, func(t *approval.Terms) { t.Limit = n }))
}

func (s *scene) cancel() string { return outcome(s.Cancel(s.Context(), "ada", s.id)) }

func (s *scene) report(success bool) string {
	return outcome(s.Complete(s.Context(), "ada", s.id, approval.Outcome{Success: success}))
}

func (s *scene) claim() string {
	a, card, err := s.Claim(s.Context(), "ada", s.id)
	if card != nil {
		return "card"
	}
	return outcome(a, err)
}

func (s *scene) wait(d time.Duration) string { time.Sleep(d); return "…" }

func TestRules(t *testing.T) {
	for _, c := range []struct {
		reason, want string
		steps        func(*scene) []string
	}{
		{"no card without approval", "pending no_card declined declined approval_closed", func(s *scene) []string {
			return []string{s.claim(), s.report(true), s.decide(1, false), s.claim(), s.decide(1, true)}
		}},
		{"changed terms need a new approval", "approved approved pending pending terms_changed approved card approval_closed", func(s *scene) []string {
			return []string{s.decide(1, true), s.limit(4200), s.limit(9000), s.claim(), s.decide(1, true), s.decide(2, true), s.claim(), s.limit(9900)}
		}},
		{"a limit below the total changes nothing", "approved invalid_approval card", func(s *scene) []string {
			return []string{s.decide(1, true), s.limit(100), s.claim()}
		}},
		{"an approval expires", "approved … expired approval_closed expired", func(s *scene) []string {
			return []string{s.decide(1, true), s.wait(time.Hour), s.claim(), s.limit(9000), s.cancel()}
		}},
		{"a canceled approval gives no card", "approved canceled canceled", func(s *scene) []string {
			return []string{s.decide(1, true), s.cancel(), s.claim()}
		}},
		{"nor one canceled while the issuer works", "approved canceled", func(s *scene) []string {
			s.onIssue = func() error { s.cancel(); return nil }
			return []string{s.decide(1, true), s.claim()}
		}},
		{"a success is final", "approved card consumed consumed consumed approval_closed approval_closed", func(s *scene) []string {
			return []string{s.decide(1, true), s.claim(), s.report(false), s.report(true), s.report(true), s.report(false), s.cancel()}
		}},
		{"after the issuer fails a card may exist, so only a retry is left", "approved failed approval_closed card consumed", func(s *scene) []string {
			s.onIssue = func() error { s.onIssue = func() error { return nil }; return errors.New("timeout") }
			return []string{s.decide(1, true), s.claim(), s.limit(9000), s.claim(), s.claim()}
		}},
		{"a read that died holds up the next only for its lease", "approved card", func(s *scene) []string {
			approved := s.decide(1, true)
			s.onIssue = func() error { s.onIssue = func() error { return nil }; panic("killed") }
			func() { defer func() { _ = recover() }(); s.claim() }()
			return []string{approved, s.claim()}
		}},
		{"another shopper sees nothing", "not_found not_found not_found", func(s *scene) []string {
			ctx := s.Context()
			return []string{outcome(s.Approval(ctx, "bob", s.id)), outcome(s.Decide(ctx, "bob", s.id, 1, true)), outcome(s.Cancel(ctx, "", s.id))}
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := strings.Join(c.steps(newScene(t)), " "); got != c.want {
				t.Errorf("%s:\n got %s\nwant %s", c.reason, got, c.want)
			}
		})
	}
}

func TestBadTerms(t *testing.T) {
	s := newScene(t)
	for want, spoil := range map[string]func(*approval.Terms){
		"needs a name":  func(t *approval.Terms) { t.Merchant.Title = " " },
		"needs a URL":   func(t *approval.Terms) { t.Merchant.URL = "javascript:alert(1)" },
		"currency code": func(t *approval.Terms) { t.Currency = "dollars" },
		"above zero":    func(t *approval.Terms) { t.Totals = nil },
		"Line item 1":   func(t *approval.Terms) { t.Lines = []approval.Line{{Title: "Mug"}} },
		"instrument":    func(t *approval.Terms) { t.InstrumentID = "someone else's" },
	} {
		bad := terms
		spoil(&bad)
		if _, err := s.Create(t.Context(), "ada", bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestCardIsNotStoredOrLogged(t *testing.T) {
	s := newScene(t)
	s.decide(1, true)
	_, card, err := s.Claim(t.Context(), "ada", s.id)
	if err != nil {
		t.Fatal(err)
	}
	var seen bytes.Buffer
	fmt.Fprintf(&seen, "%v %+v %#v", card, *card, card)
	slog.New(slog.NewJSONHandler(&seen, nil)).Info("", "card", card)
	records, err := s.db.List(t.Context(), record.Range{})
	for _, r := range records {
		seen.Write(r.Value)
	}
	if err != nil || len(records) == 0 || strings.Contains(seen.String(), card.Number) {
		t.Errorf("error %v; logged and stored: %s", err, &seen)
	}
}
