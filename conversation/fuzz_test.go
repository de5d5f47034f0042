package conversation_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
)

// An id is refused or comes back as it was, and no cursor leads to another shop.
func FuzzIDsAndCursors(f *testing.F) {
	for _, id := range []string{"", "a", "theirs", ".", "..", "a/b", "a\n", "%61", strings.Repeat("x", 128), strings.Repeat("x", 129)} {
		f.Add(id, id)
		f.Add("a", id)
	}
	f.Fuzz(func(t *testing.T, id, cursor string) {
		ctx, db := t.Context(), memory.NewRecords()
		testutil.Must(conversation.NewDesk(db, "acme/").Start(ctx, conversation.Conversation{ID: "theirs"}))(t)
		desk := conversation.NewDesk(db, "acme")
		c, err := desk.Start(ctx, conversation.Conversation{ID: id})
		if errors.As(err, new(*catalog.Error)) {
			return
		}
		testutil.Check(t, err)
		testutil.Equal(t, "id", cmp.Or(id, c.ID), c.ID)
		testutil.Equal(t, "list", []conversation.Conversation{*c}, testutil.Must(desk.List(ctx, conversation.Query{}))(t).Conversations)

		for _, q := range []conversation.Query{{After: cursor}, {Before: cursor}, {Search: cursor}} {
			page, err := desk.List(ctx, q)
			if errors.Is(err, catalog.ErrNotFound) || errors.Is(err, conversation.ErrOtherShop) {
				continue
			}
			testutil.Check(t, err)
			for _, listed := range page.Conversations {
				testutil.Equal(t, "a listed id", c.ID, listed.ID)
			}
		}
	})
}
