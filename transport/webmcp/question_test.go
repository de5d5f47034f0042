package webmcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport/webmcp"
)

func TestQuestionsAndAttachments(t *testing.T) {
	h := webmcp.Handler(tooltest.Registry(t, tool.New("pay", "Pay.", func(ctx context.Context, _ struct{}) (any, error) {
		tool.PageFrom(ctx).Notify("paid")
		if err := tool.Confirm(ctx, "Pay $5?"); err != nil {
			return nil, err
		}
		tool.Attach(ctx, tool.Link{Name: "Receipt", URI: "https://shop.example/r"}, tool.Image{MIMEType: "image/png", Data: []byte("PNG")})
		tool.SetMeta(ctx, "order", 7)
		return struct{}{}, nil
	})), &webmcp.Options{Identify: func(*http.Request) (string, error) { return "ada", nil }})
	call := func(more string) string {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/call", strings.NewReader(`{"name":"pay"`+more+`}`))
		r.Header.Set("Content-Type", "application/json")
		h.ServeHTTP(w, r)
		return w.Body.String()
	}
	testutil.Contains(t, call(""), "cannot ask")

	var first struct {
		Question struct{ Message, State string }
		Events   []string
	}
	testutil.Check(t, json.Unmarshal([]byte(call(`,"answer":{"accepted":true}`)), &first))
	testutil.Equal(t, "question", "Pay $5?", first.Question.Message)
	testutil.Equal(t, "events before the answer", nil, first.Events)
	testutil.Contains(t, call(`,"answer":{"state":"`+first.Question.State+`"}`), "did not agree")
	testutil.Contains(t, call(`,"answer":{"state":"`+first.Question.State+`","accepted":true}`),
		`"result":{}`, `"notes":["Receipt: https://shop.example/r",`, `"images":["data:image/png;base64,UE5H"]`, `"meta":{"order":7}`)
}
