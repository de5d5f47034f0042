package support_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/tool/tooltest"
)

// withExtras returns the bot with all that is off by default.
func (b bot) withExtras() *bot {
	b.tools = tooltest.Registry(b.t, append(support.Tools(b.store, &support.Options{FileRequests: true}), support.ExtraTools(b.store)...)...)
	return &b
}

func TestReadAndClose(t *testing.T) {
	m := newMall(t)
	m.acme.hire(ada)
	b := m.acme.withExtras().in(m.acme.start(conversation.Conversation{ID: "7", Tags: []string{"vip"}, MemberID: ada.ID, Created: day(1)}, "Hi"))
	call[object](b, "add_note", `{"text":"A regular"}`)
	b.wantJSON("close_conversation", `{}`, `{"convoId":"7","state":"closed","saved":true}`)
	b.wantJSON("get_conversation", `{}`, `{"convoId":"7","state":"closed","tags":["vip"],"memberId":"m1","memberName":"Ada Park",
		"messages":[{"from":"customer","text":"Hi"}],"notes":[{"from":"bot","text":"A regular"}]}`, "id", "createdAt")
	for _, name := range []string{"get_conversation", "close_conversation"} {
		testutil.Equal(t, name, "Conversation does not belong to this shop", m.other.withExtras().in("7").failure(name, nil))
	}
	testutil.Equal(t, "an unknown cursor", "Message x not found", b.failure("get_conversation", `{"before":"x"}`))
}

func TestALongTranscript(t *testing.T) {
	b := memoryBot(t).withExtras()
	texts := make([]string, 300)
	for i := range texts {
		texts[i] = fmt.Sprint(i, strings.Repeat(" and so on", 40))
	}
	args := object{"convoId": b.start(conversation.Conversation{}, texts...)}
	var read []string
	for {
		page := call[struct {
			Messages []struct{ ID, Text string }
			Note     string
		}](b, "get_conversation", args)
		var run []string
		for _, m := range page.Messages {
			run = append(run, m.Text)
		}
		if read = append(run, read...); page.Note == "" {
			break
		}
		args["before"] = page.Messages[0].ID
		testutil.Contains(t, page.Note, "pass "+page.Messages[0].ID+" as before")
	}
	testutil.Equal(t, "the messages, page by page", texts, read)
}
