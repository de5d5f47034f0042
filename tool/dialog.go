package tool

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"github.com/storetools/storetools/internal/jsonenc"
)

const (
	answerLifetime = 15 * time.Minute
	maxQuestions   = 8
	minSecret      = 32
)

// A dialog is what one run of a call knows of the questions that it has asked.
type dialog struct {
	registry *Registry
	args     json.RawMessage
	stepping bool    // the transport can ask
	answer   *Answer // to the last question
	round    int     // how many questions Call has asked
}

// A transcript is what a Question's State holds. It travels with the client, so
// that no server has to remember it.
type transcript struct {
	Expires int64   `json:"expires"`
	Entries []entry `json:"entries"` // the last one has yet to be answered
}

type entry struct {
	Question []byte          `json:"question"` // a keyed hash of it and its terms
	Accepted bool            `json:"accepted,omitempty"`
	Content  json.RawMessage `json:"content,omitempty"`
}

// ask returns the answer to q, or else notes q for the call's result.
func (r *request) ask(ctx context.Context, q Question, terms []any) (content json.RawMessage, err error) {
	secret, shared, err := r.secret(ctx)
	if err != nil {
		return nil, err
	}
	key, err := r.key(ctx, secret)
	if err != nil {
		return nil, err
	}
	if !shared && r.dialog.stepping {
		r.dialog.registry.noSecret.Do(func() { r.dialog.registry.Logger().WarnContext(ctx, noSecretWarning, "tool", r.tool.name) })
	}
	asked, err := json.Marshal([]any{q.Message, q.Schema, terms})
	if err != nil {
		return nil, fmt.Errorf("encoding the terms of a question: %s", err.Error())
	}
	id := sign(key, asked)
	t := openTranscript(key, *cmp.Or(r.dialog.answer, &Answer{}))
	for _, e := range t.Entries {
		if hmac.Equal(e.Question, id) {
			if !e.Accepted {
				return nil, ErrDeclined
			}
			return e.Content, nil
		}
	}
	if max(len(t.Entries), r.dialog.round) >= maxQuestions {
		return nil, Errorf("The person has been asked too many questions for one call, so this was not done.")
	}
	t.Entries = append(t.Entries, entry{Question: id})
	q.State, q.round = t.seal(key), r.dialog.round
	add(r, func(_ *Tool, x *extras) { x.question = cmp.Or(x.question, &q) })
	return nil, errAsking
}

// key derives from secret a key that is good only for this caller, tool and arguments.
func (r *request) key(ctx context.Context, secret []byte) ([]byte, error) {
	if len(secret) < minSecret {
		return nil, fmt.Errorf("the secret that signs questions has %d bytes, and needs %d", len(secret), minSecret)
	}
	// A client may send the same arguments with other spacing, or in another order.
	var args any = string(r.dialog.args)
	if jsonenc.Excess(r.dialog.args) == "" && json.Valid(r.dialog.args) {
		s := jsonenc.Scan(r.dialog.args)
		args = s.Any()
	}
	caller := CallerFrom(ctx)
	call, err := json.Marshal([]any{"storetools question", []byte(caller.ID), caller.Anonymous, r.tool.name, args})
	return sign(secret, call), err
}

func sign(key, data []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(data)
	return mac.Sum(nil)
}

func (t transcript) seal(key []byte) string {
	data, _ := json.Marshal(t) // each Content was checked
	return base64.RawURLEncoding.Strict().EncodeToString(append(sign(key, data), data...))
}

// openTranscript returns the transcript of a.State with a filled in. If that
// state is not ours, or is too old, it returns a new transcript.
func openTranscript(key []byte, a Answer) transcript {
	var t transcript
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(a.State)
	if err != nil || len(sealed) < sha256.Size || !hmac.Equal(sealed[:sha256.Size], sign(key, sealed[sha256.Size:])) ||
		json.Unmarshal(sealed[sha256.Size:], &t) != nil || len(t.Entries) == 0 || time.Now().Unix() > t.Expires {
		return transcript{Expires: time.Now().Add(answerLifetime).Unix()}
	}
	if last := &t.Entries[len(t.Entries)-1]; a.Accepted && (len(a.Content) == 0 || json.Valid(a.Content)) {
		last.Accepted, last.Content = true, a.Content
	}
	return t
}
