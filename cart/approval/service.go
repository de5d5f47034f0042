package approval

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// kept is how long an approval can be read after its last change.
const kept = 90 * 24 * time.Hour

// Options configures a [Service]. A nil pointer and zero fields give the defaults.
type Options struct {
	// Accounts, if set, is used to check that an instrument is the shopper's,
	// and to find their preferred one.
	Accounts account.Finder

	// Lifetime is how long terms stay open. Zero means an hour.
	Lifetime time.Duration
}

// A Service applies the rules of approvals. Replicas that share a database see the same
// approvals. Each is kept for 90 days after its last change.
//
// In every method an unknown id is [catalog.ErrNotFound], and a broken rule is a
// [catalog.Error] that says which.
type Service struct {
	db      record.DB
	issuer  Issuer
	pageURL string
	opts    Options
}

// NewService returns a Service that keeps approvals in db and gets cards from issuer. The
// app serves the page of each approval at pageURL + "/" + its ID. opts may be nil.
func NewService(db record.DB, issuer Issuer, pageURL string, opts *Options) *Service {
	s := &Service{db: db, issuer: issuer, pageURL: strings.TrimSuffix(pageURL, "/"), opts: *cmp.Or(opts, &Options{})}
	s.opts.Lifetime = cmp.Or(s.opts.Lifetime, time.Hour)
	return s
}

type stored struct {
	Approval
	// Issuing is when the current try at a card will have ended. Once it is set a
	// card may exist, so the terms can no longer change.
	Issuing time.Time `json:"issuing,omitzero"`
}

func key(shopper, id string) string { return record.Key("approval", shopper, strings.ToLower(id)) }

// Create stores a pending approval of terms, and returns it. Send the shopper to its URL.
//
// The terms need a currency, a merchant with a title and a web address, and a limit that
// is above zero and no less than the total. Each line needs a title, a quantity of at
// least 1 and a price that is not negative.
func (s *Service) Create(ctx context.Context, shopper string, terms Terms) (*Approval, error) {
	if shopper == "" {
		return nil, catalog.Errorf(CodeNoShopper, "Only a signed-in shopper can have approvals.")
	}
	check, err := s.checker(ctx, shopper)
	if err == nil {
		err = check(&terms)
	}
	if err != nil {
		return nil, err
	}
	now := time.Now()
	a := Approval{ID: uuid.NewString(), Status: Pending, Terms: terms, Revision: 1, Created: now, Expires: now.Add(s.opts.Lifetime)}
	a.URL = s.pageURL + "/" + a.ID
	if err := s.db.Update(ctx, func(tx record.Tx) error { return record.Save(tx, key(shopper, a.ID), stored{Approval: a}, kept) }); err != nil {
		return nil, err
	}
	return &a, nil
}

// Approval returns the approval with this id. Unlike [Service.Claim], it never issues a
// card.
func (s *Service) Approval(ctx context.Context, shopper, id string) (*Approval, error) {
	a, err := s.load(ctx, s.db, shopper, id)
	if err != nil {
		return nil, err
	}
	return &a.Approval, nil
}

// Update runs fn, possibly more than once, on the terms of a pending or approved
// approval. If the terms change, the approval gets a new revision and a new lifetime, and
// is pending again. Once [Service.Claim] has asked the issuer for a card, Update fails
// with [CodeClosed].
func (s *Service) Update(ctx context.Context, shopper, id string, fn func(*Terms)) (*Approval, error) {
	check, err := s.checker(ctx, shopper)
	if err != nil {
		return nil, err
	}
	return s.change(ctx, shopper, id, func(a *stored) error {
		if !a.Status.open() {
			return closed(a)
		}
		if !a.Issuing.IsZero() {
			return catalog.Errorf(CodeClosed, "A card has been requested for this approval, so it cannot change. Create a new one.")
		}
		before, errBefore := json.Marshal(a.Terms)
		fn(&a.Terms)
		if err := check(&a.Terms); err != nil {
			return err
		}
		after, errAfter := json.Marshal(a.Terms)
		if !bytes.Equal(before, after) {
			a.Status, a.Revision, a.Expires = Pending, a.Revision+1, time.Now().Add(s.opts.Lifetime)
		}
		return errors.Join(errBefore, errAfter)
	})
}

// Decide records whether the shopper approves the given revision of the terms. Approving
// any revision but the latest fails with [CodeTermsChanged]. Call it only for the
// signed-in shopper's own action on the page, never for an agent.
func (s *Service) Decide(ctx context.Context, shopper, id string, revision int, approve bool) (*Approval, error) {
	answer := Declined
	if approve {
		answer = Approved
	}
	return s.change(ctx, shopper, id, func(a *stored) error {
		switch {
		case a.Status != answer && !a.Status.open():
			return closed(a)
		case approve && a.Revision != revision:
			return catalog.Errorf(CodeTermsChanged, "The terms have changed since they were shown. Read them again.")
		}
		a.Status = answer
		return nil
	})
}

// Cancel withdraws an approval. It does not revoke a card that has been issued, and it
// leaves a declined or expired approval as it is. Once an outcome has been reported, it
// fails with [CodeClosed].
func (s *Service) Cancel(ctx context.Context, shopper, id string) (*Approval, error) {
	return s.change(ctx, shopper, id, func(a *stored) error {
		if a.Outcome != nil {
			return catalog.Errorf(CodeClosed, "The purchase has been reported, so the approval cannot be canceled.")
		}
		if a.Status.open() || a.Status == Consumed {
			a.Status = Canceled
		}
		return nil
	})
}

// Complete records how the purchase went. It moves no money. It fails with [CodeNoCard]
// unless a card has been issued. A reported failure can be replaced by another outcome,
// and a success cannot.
func (s *Service) Complete(ctx context.Context, shopper, id string, o Outcome) (*Approval, error) {
	if o.OrderURL != "" && !isWebAddress(o.OrderURL) {
		return nil, invalid("The order's URL must be like https://shop.example/orders/1.")
	}
	return s.change(ctx, shopper, id, func(a *stored) error {
		switch {
		case !a.CardIssued:
			return catalog.Errorf(CodeNoCard, "The approval is %s and no card has been issued, so there is no purchase to report.", a.Status)
		case a.Outcome != nil && a.Outcome.Success && *a.Outcome != o:
			return catalog.Errorf(CodeClosed, "The purchase has already been reported as a success.")
		}
		a.Outcome = &o
		return nil
	})
}

func closed(a *stored) error {
	return catalog.Errorf(CodeClosed, "The approval is %s, so it cannot change. Create a new one.", a.Status)
}

// checker reads the shopper's account ahead of an update, and returns the check
// for their terms.
func (s *Service) checker(ctx context.Context, shopper string) (func(*Terms) error, error) {
	if s.opts.Accounts == nil {
		return (*Terms).check, nil
	}
	saved, err := s.opts.Accounts.Account(ctx, shopper)
	if errors.Is(err, catalog.ErrNotFound) {
		saved, err = &account.Account{}, nil
	}
	return func(t *Terms) error {
		t.InstrumentID = cmp.Or(t.InstrumentID, saved.PreferredInstrument)
		if t.InstrumentID != "" && !slices.ContainsFunc(saved.Instruments, func(i account.Instrument) bool { return i.ID == t.InstrumentID }) {
			return invalid("That instrument is not one of those in the shopper's account.")
		}
		return t.check()
	}, err
}

func (s *Service) load(ctx context.Context, g record.Getter, shopper, id string) (*stored, error) {
	a, found, err := record.Load[*stored](ctx, g, key(shopper, id))
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, catalog.NotFoundf("The shopper has no such approval.")
	}
	if a.Status.open() && !time.Now().Before(a.Expires) {
		a.Status = Expired
	}
	a.URL = s.pageURL + "/" + a.ID
	return a, nil
}

func (s *Service) change(ctx context.Context, shopper, id string, fn func(*stored) error) (*Approval, error) {
	var a *stored
	err := s.db.Update(ctx, func(tx record.Tx) (err error) {
		if a, err = s.load(ctx, tx, shopper, id); err != nil {
			return err
		}
		if err := fn(a); err != nil {
			return err
		}
		return record.Save(tx, key(shopper, id), a, kept)
	})
	if err != nil {
		return nil, err
	}
	return &a.Approval, nil
}
