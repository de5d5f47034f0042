package tool

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
)

// Secret gives a tool the key that signs the state of its questions. Replicas
// that share the key can finish each other's calls. key runs only when the tool
// asks, and returns at least 32 random bytes. The shopper set keeps its key in
// the store's records.
//
// A tool with no Secret uses the key of [Registry.SetSecret], or else that of the
// first tool in its Registry that has one. Failing both, it uses a random key that
// lasts as long as the process. An answer that reaches another process is then not
// believed, and the person is asked again. The Registry logs a warning the first
// time that it sends a question under that key.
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
