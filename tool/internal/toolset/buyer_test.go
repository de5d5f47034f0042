package toolset_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool/internal/toolset"
)

func TestWithHints(t *testing.T) {
	known := catalog.Buyer{Country: "CA", Language: "fr", IP: "192.0.2.1"}
	for _, tt := range []struct {
		reason      string
		hints, want catalog.Buyer
	}{
		{"no hints change nothing", catalog.Buyer{}, known},
		{"a hint wins", catalog.Buyer{Country: "us", IP: "192.0.2.2"}, catalog.Buyer{Country: "US", Language: "fr", IP: "192.0.2.2"}},
		{"a backend gets only codes and addresses", catalog.Buyer{Country: "United States", IP: "unknown"}, known},
	} {
		got := catalog.BuyerFrom(toolset.WithHints(catalog.WithBuyer(t.Context(), known), tt.hints))
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.reason, diff)
		}
	}
}
