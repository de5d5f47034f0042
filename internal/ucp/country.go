package ucp

import (
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/storetools/storetools/internal/search"
)

// CountryCode returns the two-letter code of a country that is given as the
// protocol allows: by a code of two or three letters, or by its English name.
// Other text is returned as it is.
func CountryCode(text string) string {
	if len(text) > 3 {
		if code, ok := countries()[countryKey(text)]; ok {
			return code
		}
	} else if region, err := language.ParseRegion(text); err == nil && region.Canonicalize().IsCountry() {
		return region.Canonicalize().String()
	}
	return text
}

var countrySpelling = strings.NewReplacer("&", "and", "saint ", "st", ".", "", " ", "", "-", "", "'", "", "’", "")

func countryKey(name string) string {
	return countrySpelling.Replace(strings.TrimPrefix(search.Fold(strings.TrimSpace(name)), "the "))
}

var countries = sync.OnceValue(func() map[string]string {
	codes, names := map[string]string{}, display.English.Regions()
	for i := range 26 * 26 {
		region, err := language.ParseRegion(string([]rune{'A' + rune(i/26), 'A' + rune(i%26)}))
		if region = region.Canonicalize(); err == nil && region.IsCountry() && names.Name(region) != "" {
			codes[countryKey(names.Name(region))] = region.String()
		}
	}
	for name, code := range map[string]string{ // usual names that CLDR has in another form
		"United States of America": "US", "U.S.A.": "US", "U.S.": "US", "U.K.": "GB", "Great Britain": "GB", "England": "GB", "Scotland": "GB",
		"Wales": "GB", "Northern Ireland": "GB", "Czech Republic": "CZ", "Hong Kong": "HK", "Macau": "MO", "Macao": "MO", "Myanmar": "MM",
		"Republic of Korea": "KR", "Russian Federation": "RU", "Türkiye": "TR", "Turkey": "TR", "North Macedonia": "MK", "Eswatini": "SZ",
	} {
		codes[countryKey(name)] = code
	}
	return codes
})
