package ucp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
)

func TestCountryCode(t *testing.T) {
	for text, want := range map[string]string{
		"us": "US", "SGP": "SG", "UK": "GB", "Singapore": "SG", " united kingdom ": "GB", "United States of America": "US",
		"The Netherlands": "NL", "Cote d'Ivoire": "CI", "Trinidad and Tobago": "TT", "Saint Lucia": "LC", "Germany": "DE", "Narnia": "Narnia", "": "",
	} {
		testutil.Equal(t, text, want, CountryCode(text))
	}
}

func TestAParsedProfileIsSmall(t *testing.T) {
	long := "https://a.example/" + strings.Repeat("x", 100_000)
	p := testutil.Must(ParseProfile(fmt.Appendf(nil, `{"ucp":{"version":%[1]q,"supported_versions":{%[1]q:%[2]q},
		"services":{"dev.ucp.shopping":[{"version":%[1]q,"transport":"mcp","endpoint":%[2]q}]}}}`, Version, long)))(t)
	if kept := testutil.Must(json.Marshal(p))(t); len(kept) > 200 {
		t.Errorf("%d bytes are kept", len(kept))
	}
}
