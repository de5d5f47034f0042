package support

import (
	"cmp"
	"context"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const assignDescription = "Assign a conversation to a member of the team. With neither memberId nor email, it is left to nobody."

type assignArgs struct {
	ConvoID  string `json:"convoId,omitempty" jsonschema_description:"The conversation's id. By default, the one in the X-Chatty-Convo-Id header."`
	MemberID string `json:"memberId,omitempty" jsonschema_description:"An id from list_members. It wins over email."`
	Email    string `json:"email,omitempty" jsonschema_description:"The member's e-mail address, if you have no id."`

	Unknown []string `json:"-" unknown:"keys"`
}

type assignResult struct {
	ConvoID    string  `json:"convoId"`
	MemberID   *string `json:"memberId"`
	MemberName string  `json:"memberName,omitempty"`
	Assigned   bool    `json:"assigned,omitempty"`
	Unassigned bool    `json:"unassigned,omitempty"`
}

func assignMember(ctx context.Context, s *storetools.Store, a assignArgs) (*assignResult, error) {
	id, err := conversationID(ctx, a.ConvoID)
	if err != nil {
		return nil, err
	}
	if a.MemberID+a.Email == "" && len(a.Unknown) > 0 { // it may name a member, so it must not unassign one
		return nil, tool.Errorf("There are no arguments %.60q. Pass memberId or email to assign, or convoId alone to unassign.", toolset.First(a.Unknown, 10))
	}
	if a.MemberID == "" && a.Email != "" {
		m, err := s.Conversations().MemberByEmail(ctx, a.Email)
		if err != nil {
			return nil, err
		}
		a.MemberID = m.ID
	}
	m, err := s.Conversations().Assign(ctx, id, a.MemberID)
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		return &assignResult{ConvoID: id, Unassigned: true}, nil
	}
	return &assignResult{ConvoID: id, MemberID: &m.ID, MemberName: cmp.Or(m.Name(), m.Email, m.ID), Assigned: true}, nil
}

const membersDescription = "List the store's team, with the ids that assign_member takes. Only active members can be assigned."

type member struct {
	ID        string `json:"id"`
	Email     string `json:"email"`
	FirstName string `json:"firstName"`
	LastName  string `json:"lastName"`
	FullName  string `json:"fullName"`
	Role      string `json:"role"`
	Active    bool   `json:"active"`
}

func listMembers(ctx context.Context, s *storetools.Store, _ struct{}) (any, error) {
	team, err := s.Conversations().Members(ctx)
	if len(team) == 0 {
		return tool.Text("No team members found."), err
	}
	members := make([]member, len(team))
	for i, m := range team {
		members[i] = member{m.ID, m.Email, m.FirstName, m.LastName, m.Name(), m.Role, !m.Inactive}
	}
	return map[string]any{"members": members}, nil
}
