package approval

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/storetools/storetools/internal/wait"
)

// An Issuer makes single-use cards, through the app's card provider.
type Issuer interface {
	// Issue returns a card for the approval's terms. After a failure or a crash
	// it is called again for the same approval, and must then return the same
	// card: give the provider the approval's ID as the idempotency key.
	Issue(ctx context.Context, shopper string, a *Approval) (*Card, error)
}

// A Card is a payment card. It hides its details from fmt and slog.
type Card struct {
	Brand       string
	Number      string
	CVC         string
	Name        string
	ExpiryMonth int
	ExpiryYear  int
}

const redacted = "[card]"

// Format implements [fmt.Formatter].
func (Card) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// LogValue implements [slog.LogValuer].
func (Card) LogValue() slog.Value { return slog.StringValue(redacted) }

// issueTimeout bounds a call to the issuer. Another read may try after twice that.
const issueTimeout = 15 * time.Second

var (
	errIssuing     = errors.New("approval: another read is issuing the card")
	errNotApproved = errors.New("approval: not approved")
)

// Claim returns an approval and, if its status is [Approved], issues its card and makes it
// [Consumed]. In any other status the card is nil.
//
// Of several concurrent calls, one gets the card. The others wait for it, and then return
// the approval with no card. If the issuer fails, the approval stays approved, and Claim
// can be called again.
func (s *Service) Claim(ctx context.Context, shopper, id string) (*Approval, *Card, error) {
	for {
		a, err := s.Approval(ctx, shopper, id)
		if err != nil || a.Status != Approved {
			return a, nil, err
		}
		lease := time.Now().Add(2 * issueTimeout)
		a, err = s.change(ctx, shopper, id, func(a *stored) error {
			switch {
			case a.Status != Approved:
				return errNotApproved
			case time.Now().Before(a.Issuing):
				return errIssuing
			}
			a.Issuing = lease
			return nil
		})
		switch {
		case err == nil:
			return s.issue(ctx, shopper, a, lease)
		case errors.Is(err, errIssuing):
			if err := wait.For(ctx, 50*time.Millisecond); err != nil {
				return nil, nil, err
			}
		case !errors.Is(err, errNotApproved):
			return nil, nil, err
		}
	}
}

func (s *Service) issue(ctx context.Context, shopper string, a *Approval, lease time.Time) (*Approval, *Card, error) {
	issueCtx, cancel := context.WithTimeout(ctx, issueTimeout)
	defer cancel()
	card, issueErr := s.issuer.Issue(issueCtx, shopper, a)
	if issueErr == nil && card == nil {
		issueErr = errors.New("it returned no card")
	}
	// A caller who has gone would never see the card, so the next read gets it.
	issueErr = errors.Join(issueErr, ctx.Err())

	saveCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), issueTimeout)
	defer cancel()
	var handOver bool
	a, err := s.change(saveCtx, shopper, a.ID, func(a *stored) error {
		mine := a.Issuing.Equal(lease)
		if mine {
			a.Issuing = time.Now()
		}
		// It may have been withdrawn meanwhile. Expiring meanwhile does no harm.
		if handOver = mine && issueErr == nil && (a.Status == Approved || a.Status == Expired); handOver {
			a.Status, a.CardIssued = Consumed, true
		}
		return nil
	})
	switch {
	case issueErr != nil:
		return nil, nil, errors.Join(fmt.Errorf("approval: the issuer failed: %w", issueErr), err)
	case err != nil || !handOver:
		return a, nil, err
	}
	return a, card, nil
}
