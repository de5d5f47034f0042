package shopper

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// maxAlike is the most products of one merchant that a search by likeness finds.
const maxAlike = 50

type reference struct {
	ID    string `json:"id,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"A product or variant id."`
	Image *struct {
		ContentType string `json:"content_type" jsonschema:"enum=image/jpeg,enum=image/png,enum=image/webp"`
		Data        string `json:"data" jsonschema_description:"The file in base64, never a URL."`
	} `json:"image,omitempty"`
}

// A likeness is what results should resemble, resolved once for all merchants.
type likeness struct {
	photos   [][]byte
	examples []ucp.Product
}

func (s *set) likeness(ctx context.Context, refs []reference, hints ucp.Hints, among []merchant) (*likeness, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	l := new(likeness)
	for i, ref := range refs {
		if (ref.ID == "") == (ref.Image == nil) {
			return nil, catalog.Errorf(catalog.CodeInvalid, "catalog.like[%d] must have either an id or an image.", i)
		}
		if ref.Image == nil {
			p, err := s.example(ctx, ref.ID, hints)
			if err != nil {
				return nil, err
			}
			l.examples = append(l.examples, p)
			continue
		}
		file, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(ref.Image.Data, "=\r\n "))
		if err != nil {
			return nil, catalog.Errorf(catalog.CodeInvalid, "catalog.like[%d].image.data must be the file in base64, and not a URL.", i)
		}
		l.photos = append(l.photos, file)
	}
	if len(l.examples) == 0 && !slices.ContainsFunc(among, merchant.seesPhotos) {
		return nil, catalog.Errorf(catalog.CodeInvalid, "None of these merchants can be searched by photo. Describe the item in catalog.query.")
	}
	return l, nil
}

// unseen warns of the merchants that cannot be searched by photo.
func (l *likeness) unseen(merchants []merchant) (warnings []ucp.Message) {
	for _, m := range merchants {
		if l != nil && len(l.photos) > 0 && !m.seesPhotos() {
			warnings = append(warnings, ucp.Warning("like_not_applied", "%s cannot be searched by photo.", m.seller().Domain))
		}
	}
	return warnings
}

func (s *set) example(ctx context.Context, id string, hints ucp.Hints) (ucp.Product, error) {
	merchants, _, err := s.among(ctx, nil, id)
	if err != nil {
		return ucp.Product{}, err
	}
	r := ucp.LookupRequest{IDs: []string{id}, Hints: hints}
	lists, _ := gather(ctx, s, merchants, func(ctx context.Context, m merchant) (*ucp.Listing, error) { return m.lookup(ctx, r) })
	for _, list := range lists {
		if list != nil && len(list.Products) > 0 {
			return list.Products[0], nil
		}
	}
	return ucp.Product{}, catalog.NotFoundf("No merchant that answered has the product %.200q of catalog.like.", id)
}

// kindOf returns a product's type, or "" if its merchant gives none.
func kindOf(p *ucp.Product) string {
	for _, c := range p.Categories {
		if c.Taxonomy == "merchant" {
			return c.Value
		}
	}
	return ""
}

func (m *local) searchAlike(ctx context.Context, r ucp.SearchRequest, l *likeness, skip int) (*ucp.Listing, error) {
	ctx, b := business.WithHints(ctx, r.Hints), m.business()
	filter, messages, err := b.Filter(ctx, r.Filters, r.Context)
	if err != nil {
		return nil, err
	}
	alike, err := l.alike(ctx, m, filter)
	if err != nil {
		return nil, err
	}
	request := catalog.Request{Query: catalog.Query{Text: r.Query, Filter: *filter, Sort: r.Sort, Limit: 5 * maxAlike}}
	var found *catalog.Found
	if strings.TrimSpace(r.Query) == "" {
		found = catalog.Sift(alike, request)
	} else if found, err = narrow(ctx, m, alike, request); err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(found.Matches, func(match catalog.Match) bool { return l.isExample(m, match.Product.ID) })
	all = all[min(skip, len(all)):]
	found.Matches, found.More = toolset.First(all, r.Pagination.Limit), len(all) > r.Pagination.Limit && len(all[r.Pagination.Limit].Lacks) == 0
	return b.Listing(found, messages), nil
}

func (l *likeness) isExample(m *local, id string) bool {
	return slices.ContainsFunc(l.examples, func(p ucp.Product) bool { return p.ID == id && p.Variants[0].Seller.Domain == m.Domain })
}

// alike returns a local merchant's products that resemble any reference, taking
// the best of each in turn.
func (l *likeness) alike(ctx context.Context, m *local, filter *catalog.Filter) ([]*catalog.Product, error) {
	var lists [][]*catalog.Product
	for i := 0; i < len(l.photos) && m.seesPhotos(); i++ {
		list, err := m.matchPhoto(ctx, l.photos[i])
		if err != nil {
			return nil, err
		}
		lists = append(lists, list)
	}
	for i := range l.examples {
		list, err := m.similar(ctx, &l.examples[i], filter)
		if err != nil {
			return nil, err
		}
		lists = append(lists, list)
	}
	var all []*catalog.Product
	for rank := range 2 * maxAlike {
		for _, list := range lists {
			if rank < len(list) && len(all) < maxAlike && indexOf(all, list[rank].ID) < 0 {
				all = append(all, list[rank])
			}
		}
	}
	return all, nil
}

func indexOf(products []*catalog.Product, id string) int {
	return slices.IndexFunc(products, func(p *catalog.Product) bool { return p.ID == id })
}

func (m *local) matchPhoto(ctx context.Context, file []byte) ([]*catalog.Product, error) {
	store := m.store
	ids, err := store.Photos.MatchPhoto(ctx, file, 20)
	var products []*catalog.Product
	for _, id := range ids {
		if p, err := store.Catalog().Product(ctx, id); err == nil {
			products = append(products, p)
		} else if !errors.Is(err, catalog.ErrNotFound) {
			return nil, err
		}
	}
	return products, err
}

// similar returns the merchant's products that are like one of any merchant.
func (m *local) similar(ctx context.Context, example *ucp.Product, filter *catalog.Filter) (_ []*catalog.Product, err error) {
	p, recommender := &catalog.Product{Title: example.Title, Type: kindOf(example)}, catalog.Recommender(nil)
	if example.Variants[0].Seller.Domain == m.Domain {
		if p, err = m.store.Catalog().Product(ctx, example.ID); err != nil {
			return nil, err
		}
		recommender = m.store.Recommendations()
	}
	return catalog.Related(ctx, m.store.Catalog(), recommender, p, catalog.Similar, *filter, maxAlike)
}

// narrow returns the matches of a search that are among alike, and then those of
// the same type as one that is: a photo of a red cap with "blue" finds blue caps.
func narrow(ctx context.Context, m *local, alike []*catalog.Product, r catalog.Request) (*catalog.Found, error) {
	found, err := catalog.Search(ctx, m.store.Catalog(), r)
	if err != nil {
		return nil, err
	}
	place := func(match catalog.Match) int {
		if i := indexOf(alike, match.Product.ID); i >= 0 {
			return i
		}
		return len(alike)
	}
	found.Matches = slices.DeleteFunc(found.Matches, func(match catalog.Match) bool {
		return place(match) == len(alike) && !slices.ContainsFunc(alike, func(p *catalog.Product) bool { return p.Type != "" && p.Type == match.Product.Type })
	})
	if r.Sort == catalog.Relevance {
		slices.SortStableFunc(found.Matches, func(a, b catalog.Match) int { return cmp.Or(len(a.Lacks)-len(b.Lacks), place(a)-place(b)) })
	}
	found.Matches = toolset.First(found.Matches, maxAlike)
	return found, nil
}
