package support

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

func hasAll(have, want []string) bool {
	return len(want) > 0 && !slices.ContainsFunc(want, func(w string) bool { return !slices.Contains(have, w) })
}

// leftOut returns the note for a list that lacks n items, if it lacks any.
func leftOut(ctx context.Context, n int, advice string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d more not shown. %s", n, tool.Mention(ctx, advice))
}

// shorten encodes a list of n entries in as much detail as fits in a result. It calls
// document with each level of detail in turn, and drops entries only at the last level.
// What it returns is the result of the last call.
func shorten(levels, n int, document func(level, k int) any) (json.RawMessage, error) {
	for level := range levels - 1 {
		encoded, err := jsonenc.Append(nil, document(level, n))
		if err != nil || utf8.RuneCount(encoded) <= toolset.MaxResult {
			return encoded, err
		}
	}
	return toolset.Fit(n, func(k int) any { return document(levels-1, k) })
}

// nonBlank returns the texts that say something, trimmed. It is never nil.
func nonBlank(texts []string) []string {
	kept := []string{}
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

func words(texts ...string) string { return strings.Join(nonBlank(texts), " ") }

// localTime gives t by the shop's clock, so that its date is the one that the shop means.
func localTime(shop *catalog.Shop, t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return shop.Local(t).Format(time.RFC3339)
}

func optionalPrice(m catalog.Money) string {
	if m == (catalog.Money{}) {
		return ""
	}
	return m.Decimal()
}
