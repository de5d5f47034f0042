package shopper_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/remote"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/tool/ucp"
)

// ucpTools returns a store's UCP tools, which know the agent at agentProfile.
func ucpTools(t *testing.T, store *storetools.Store) *tool.Registry {
	profile := httptest.NewRecorder()
	remote.New(agentProfile, nil).ServeHTTP(profile, httptest.NewRequest(http.MethodGet, "/", nil))
	return tooltest.Registry(t, ucp.Tools(store, &ucp.Options{Agents: map[string]json.RawMessage{agentProfile: profile.Body.Bytes()}})...)
}

// searchEveryWay runs a test on a product file through each search_catalog that returns UCP documents.
func searchEveryWay(t *testing.T, file string, test func(t *testing.T, search func(query string) ucptest.Doc)) {
	products := testutil.Must(catalogfile.Load(refdata.Path(t, "data/cases/"+file), "USD"))(t)
	store, b := storeOf(t, "https://belts.example", products...), newBusiness(t, nil)
	b.store = storeOf(t, b.server.URL, products...)
	for name, tools := range map[string]*tool.Registry{
		"Shopper":  tooltest.Registry(t, shopper.Tools(store, nil)...),
		"OneStore": tooltest.Registry(t, shopper.Tools(store, &shopper.Options{OneStore: true})...),
		"Remote":   tooltest.Registry(t, shopper.Tools(storeOf(t, "https://empty.example"), &shopper.Options{Remote: b.client, Shops: []string{b.domain}})...),
		"UCP":      ucpTools(t, store),
	} {
		t.Run(file+"/"+name, func(t *testing.T) {
			var meta string
			if name == "UCP" {
				meta = fmt.Sprintf(`,"meta":{"ucp-agent":{"profile":%q}}`, agentProfile)
			}
			test(t, func(query string) ucptest.Doc {
				return agent{t: t, tools: tools}.call("search_catalog", `{"catalog":{"query":%q}%s}`, query, meta)
			})
		})
	}
}

func TestSentences(t *testing.T) {
	searchEveryWay(t, "sentences.csv", func(t *testing.T, search func(string) ucptest.Doc) {
		for query, want := range map[string]string{
			"belts under $50": "canvas junior", "a belt for 50 dollars or less": "canvas junior", "belts from 20 to 100": "canvas ridge",
			"belts on sale": "canvas", "belt size 85": "ridge", "black belt in 95": "canvas", "Norda belts, not the kids' one": "ridge",
			"belt without leather": "canvas junior", "heated belt": "", "belt sander": "", "cheapest belt": "canvas junior ridge",
		} {
			found := search(query)
			var full []string
			for i := 0; found.At(fmt.Sprint("products.", i)) != ""; i++ {
				if found.At(fmt.Sprint("products.", i, ".lacks")) == "" {
					full = append(full, found.At(fmt.Sprint("products.", i, ".handle")))
				}
			}
			slices.Sort(full)
			testutil.Equal(t, query, want, strings.Join(full, " "))
		}
		search("cheapest belt").Want("products.0.handle", "junior")
		search("belts on sale").Want("products.0.variants.0.list_price.amount", "4500")
		found := search("belt size 85").Want("products.0.variants.0.options.0.label", "85cm", "products.1.handle", "canvas", "products.1.options.0.values.0.available", "false")
		testutil.Contains(t, found.At("products.1.lacks"), "85")
		testutil.Contains(t, search("belt size 70").At("messages.*.content"), "85cm", "95cm", "60cm")
	})
}

func TestWords(t *testing.T) {
	for file, firsts := range map[string]map[string]string{
		"search-elision.csv":  {"huile olive": "Huile d'olive", "argile": "argile"},
		"search-compound.csv": {"jacke": "Regenjacke", "tasse": "Kaffeetasse"},
		"search-plurals.csv":  {"bocaux": "bocal", "jeux": "jeu", "lápices": "lápiz", "luces": "luz", "hüte": "hut"},
		"search-kana.csv":     {"リンゴ": "りんごジュース", "たおる": "タオル"},
		"search-symbols.csv":  {"learning c++": "Learning C++", "nova s9+": "Nova S9+ Case"},
		"search-stopword.csv": {"on shoe": "On Road Shoe"},
		"search-codes.csv":    {"zet040430": "Wide Hinge", "zz77": "Felt Pad", "2001234567893": "Oat Bar"},
	} {
		searchEveryWay(t, file, func(t *testing.T, search func(string) ucptest.Doc) {
			for query, want := range firsts {
				testutil.Contains(t, strings.ToLower(search(query).Want("products.0.lacks", "").At("products.0.title")), strings.ToLower(want))
			}
		})
	}
}
