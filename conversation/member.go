package conversation

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation/webhook"
)

// A Member is a person on the shop's support team.
type Member struct {
	ID        string `json:"id"`
	Email     string `json:"email"`
	FirstName string `json:"firstName"`
	LastName  string `json:"lastName"`
	Role      string `json:"role"`
	Inactive  bool   `json:"inactive,omitempty"` // cannot be assigned a conversation
	Away      bool   `json:"away,omitempty"`     // cannot take over a chat right now
}

// Name returns the member's full name.
func (m *Member) Name() string { return strings.TrimSpace(m.FirstName + " " + m.LastName) }

var (
	errNoMember        = catalog.NotFoundf("Member not found")
	errInactiveMember  = catalog.Errorf(CodeInactiveMember, "Member is not active")
	errMemberElsewhere = catalog.Errorf(CodeOtherShop, "Member does not belong to this shop")
)

// A team is one record, so that an update can see all of it. The first shop to use a
// member's id also stores its own id under that sharedID's firstKey.
func (d *Desk) teamKey() string       { return record.Key("team", d.shopID) }
func sharedMember(id string) sharedID { return sharedID{"member", id} }

func (d *Desk) team(ctx context.Context, g record.Getter) ([]Member, error) {
	team, _, err := record.Load[[]Member](ctx, g, d.teamKey())
	return team, err
}

// Members returns the team, in the order of joining.
func (d *Desk) Members(ctx context.Context) ([]Member, error) { return d.team(ctx, d.db) }

// PutMember adds a member, or replaces the one with its id. Ids follow the rules
// of [Desk.Start]. No two members have the same e-mail address.
func (d *Desk) PutMember(ctx context.Context, m Member) (_ *Member, err error) {
	if m.ID, err = chooseID(m.ID); err != nil {
		return nil, err
	}
	err = d.db.Update(ctx, func(tx record.Tx) error {
		team, err := d.team(ctx, tx)
		if err != nil {
			return err
		}
		i := withID(team, m.ID)
		if other := withEmail(team, m.Email); other >= 0 && other != i {
			return invalid("Member %s has that e-mail address.", team[other].ID)
		}
		if i >= 0 {
			team[i] = m
			return record.Save(tx, d.teamKey(), team, 0)
		}
		first, err := sharedMember(m.ID).claim(ctx, tx)
		if first {
			err = record.Save(tx, sharedMember(m.ID).firstKey(), d.shopID, 0)
		}
		return cmp.Or(err, record.Save(tx, d.teamKey(), append(team, m), 0))
	})
	if err != nil {
		return nil, err
	}
	return &m, nil
}

// RemoveMember takes a member off the team. Conversations that are assigned to
// them keep the id.
func (d *Desk) RemoveMember(ctx context.Context, id string) error {
	return d.db.Update(ctx, func(tx record.Tx) error {
		team, i, err := d.findMember(ctx, tx, id)
		if err != nil {
			return err
		}
		first, _, err := record.Load[string](ctx, tx, sharedMember(id).firstKey())
		if err != nil {
			return err
		}
		return cmp.Or(sharedMember(id).release(ctx, tx, first == d.shopID), record.Save(tx, d.teamKey(), slices.Delete(team, i, i+1), 0))
	})
}

// MemberByEmail returns the shop's member with this address, in any case.
func (d *Desk) MemberByEmail(ctx context.Context, email string) (*Member, error) {
	team, err := d.team(ctx, d.db)
	if i := withEmail(team, email); i >= 0 {
		return &team[i], nil
	}
	return nil, cmp.Or(err, errNoMember)
}

// Assign gives a conversation to an active member, whom it returns. With an
// empty memberID it leaves the conversation to nobody, and returns nil.
func (d *Desk) Assign(ctx context.Context, id, memberID string) (*Member, error) {
	var m *Member
	err := d.update(ctx, id, func(ch *change) (err error) {
		if memberID != "" {
			if m, err = d.assignable(ctx, ch.tx, memberID); err != nil {
				return err
			}
		}
		if ch.MemberID != memberID {
			ch.MemberID = memberID
			ch.raise(webhook.ConversationAssigned, nil)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (d *Desk) assignable(ctx context.Context, tx record.Tx, id string) (*Member, error) {
	team, i, err := d.findMember(ctx, tx, id)
	switch {
	case err != nil:
		return nil, err
	case team[i].Inactive:
		return nil, errInactiveMember
	}
	return &team[i], nil
}

// findMember returns the team and a member's place in it.
func (d *Desk) findMember(ctx context.Context, tx record.Tx, id string) ([]Member, int, error) {
	team, err := d.team(ctx, tx)
	if i := withID(team, id); i >= 0 || err != nil {
		return team, i, err
	}
	return nil, 0, sharedMember(id).miss(ctx, tx, errNoMember, errMemberElsewhere)
}

func withID(team []Member, id string) int {
	return slices.IndexFunc(team, func(m Member) bool { return m.ID == id })
}

func withEmail(team []Member, email string) int {
	email = foldEmail(email)
	return slices.IndexFunc(team, func(m Member) bool { return email != "" && foldEmail(m.Email) == email })
}

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }
