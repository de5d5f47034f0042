package tool

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
)

// Secret gives a tool the key that signs [Question.State]. Replicas that share the key can
// finish each other's calls. key is called only when the tool asks a question, and must
// return at least 32 random bytes.
//
// A tool uses the first of these that exists:
//
//   - its own Secret
//   - the key of [Registry.SetSecret]
//   - the Secret of the first tool in its Registry that has one, as the shopper tools do
//   - a random key that lasts as long as the process
//
// With the random key, an answer that reaches another process is rejected, and the person
// is asked again. The Registry logs a warning the first time that it sends a question
// under that key.
func Secret(key func(context.Context) ([]byte, error)) Option {
	return optionFunc(func(s *settings) { s.secret = key })
}

// SetSecret sets the key that signs the questions of the tools that have no
// [Secret] of their own. Give every replica the same key, of at least 32 random bytes.
func (r *Registry) SetSecret(key []byte) { r.secret.Store(new(slices.Clone(key))) }

var processSecret = sync.OnceValue(func() []byte { return []byte(rand.Text() + rand.Text()) })

const noSecretWarning = "questions are signed with a key that only this process has, so an answer that reaches " +
	"another replica or comes after a restart is asked for again; give every replica the same key with Registry.SetSecret"

// secret returns what signs the tool's questions, and whether other processes can have it too.
func (r *request) secret(ctx context.Context) (secret []byte, shared bool, err error) {
	registry := r.dialog.registry
	if r.tool.secret != nil {
		secret, err = r.tool.secret(ctx)
		return secret, true, err
	}
	if set := registry.secret.Load(); set != nil {
		return *set, true, nil
	}
	if registry.sharedSecret != nil {
		// The failure of another tool's Secret should cost no more than a repeated question.
		if secret, err := registry.sharedSecret(ctx); err == nil {
			return secret, true, nil
		}
	}
	return processSecret(), false, nil
}
