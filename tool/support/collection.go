package support

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const collectionDescription = "Search or list the store's collections. For the products in one, call product_lookup with its title as productCollection."

type collectionArgs struct {
	Query           string `json:"query,omitempty" jsonschema_description:"Words to look for, such as summer."`
	Limit           int    `json:"limit,omitempty" jsonschema:"type=number,default=10,minimum=1" jsonschema_description:"The most collections to return. listAll overrides it."`
	ListAll         bool   `json:"listAll,omitempty" jsonschema:"default=false" jsonschema_description:"List every collection, whatever the query."`
	IncludeProducts bool   `json:"includeProducts,omitempty" jsonschema_description:"Has no effect."`
}

type collection struct {
	Title        string `json:"title"`
	Description  string `json:"description"`
	Image        string `json:"image"`
	CollectionID string `json:"collectionId"`
	URL          string `json:"url"`
}

type collectionResult struct {
	Collections []collection `json:"collections"`
	Note        string       `json:"note,omitempty"`
}

func lookUpCollections(ctx context.Context, s *storetools.Store, a collectionArgs) (any, error) {
	found, err := s.Collections.Collections(ctx)
	if err != nil {
		return nil, err
	}
	if all := found; !a.ListAll && strings.TrimSpace(a.Query) != "" {
		index := search.NewIndex(len(all), func(i int) search.Doc {
			return search.Doc{Title: all[i].Title, Keywords: all[i].Handle, Body: all[i].Description}
		})
		found = nil
		for _, i := range index.Search(a.Query, 0, nil) {
			found = append(found, all[i])
		}
	}
	if len(found) == 0 {
		return tool.Text("No collections found."), nil
	}
	limit := a.Limit
	if a.ListAll {
		limit = len(found)
	}
	wanted := toolset.First(found, min(limit, maxCollections))
	return shorten(len(collectionDetail), len(wanted), func(level, k int) any {
		shown, detail := make([]collection, k), collectionDetail[level]
		for i := range shown {
			c := &wanted[i]
			shown[i] = collection{Title: c.Title, CollectionID: c.ID, URL: s.Shop.CollectionURL(c)}
			if detail.description > 0 {
				shown[i].Description = toolset.Clip(c.Description, detail.description)
			}
			if detail.image {
				shown[i].Image = s.Shop.Absolute(c.Image.URL)
			}
		}
		advice := "Raise limit to get them."
		if k < limit {
			advice = "Search for them with query, without listAll."
		}
		return collectionResult{shown, words(detail.note, leftOut(ctx, len(found)-k, advice))}
	})
}

const maxCollections = 400 // more than fit in one result

// collectionDetail is what an entry has, from the most to the least.
var collectionDetail = []struct {
	description int
	image       bool
	note        string
}{
	{300, true, ""},
	{80, true, ""},
	{0, false, "Descriptions and images were left out for length. Search with query to get them."},
}

// collectionNamed returns the handle of the collection with this title or handle,
// or else of the only one whose title has all its words, or else "".
func collectionNamed(all []catalog.Collection, name string) string {
	name = strings.TrimSpace(name)
	if i := slices.IndexFunc(all, func(c catalog.Collection) bool {
		return c.Handle == name || c.ID == name || strings.EqualFold(c.Title, name)
	}); i >= 0 {
		return all[i].Handle
	}
	var near []string
	want := collectionWords(name)
	for _, c := range all {
		if have := collectionWords(c.Title); hasAll(have, want) {
			if len(have) == len(want) {
				return c.Handle
			}
			near = append(near, c.Handle)
		}
	}
	if len(near) == 1 {
		return near[0]
	}
	return ""
}

// collectionsAlike returns the titles of the other collections that have all the
// words of a name, as "Women's Dresses" has those of "Dresses".
func collectionsAlike(all []catalog.Collection, name, handle string) (titles []string) {
	want := collectionWords(name)
	for _, c := range all {
		if c.Handle != handle && hasAll(collectionWords(c.Title), want) {
			titles = append(titles, toolset.Clip(c.Title, 100))
		}
	}
	return titles
}

var collectionFiller = search.Words("the your on collection category range section gear products items")

func collectionWords(name string) []string {
	return slices.DeleteFunc(search.Words(name), func(w string) bool { return slices.Contains(collectionFiller, w) })
}
