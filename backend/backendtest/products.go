package backendtest

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var productChecks = []check{
	{"Product", checkProduct},
	{"Items", checkItems},
	{"Sort", checkSort},
	{"Filter", checkFilter},
	{"Text", checkText},
	{"Paging", checkPaging},
	{"Brief", checkBrief},
	{"Cancellation", checkCancellation},
}

func handles(products []*catalog.Product) []string {
	var list []string
	for _, p := range products {
		list = append(list, p.Handle)
	}
	return list
}

func list(t *testing.T, s *storetools.Store, q catalog.Query) []string {
	t.Helper()
	q.Limit = 20
	return handles(testutil.Must(s.Catalog().ListProducts(t.Context(), q))(t).Products)
}

// variantID returns the store's own id for a product's nth variant.
func variantID(t *testing.T, s *storetools.Store, handle string, n int) string {
	t.Helper()
	return testutil.Must(s.Catalog().Product(t.Context(), handle))(t).Variants[n].ID
}

func checkProduct(t *testing.T, s *storetools.Store) {
	type variant struct {
		Title, SKU, Barcode string
		Choices             []catalog.Choice
		Price, ListPrice    catalog.Money
		Available           bool
	}
	facts := func(p *catalog.Product) []any {
		all := []any{p.Handle, p.Title, p.Description, p.Vendor, p.Type, p.Tags, p.Options, p.Image().URL}
		for _, v := range p.Variants {
			all = append(all, variant{v.Title, v.SKU, v.Barcode, v.Choices, v.Price, v.ListPrice, v.Available()})
		}
		return all
	}
	for _, want := range Data().Products {
		got := testutil.Must(s.Catalog().Product(t.Context(), want.Handle))(t)
		testutil.Equal(t, "product by handle", facts(want), facts(got))
		testutil.Equal(t, "product by id", facts(want), facts(testutil.Must(s.Catalog().Product(t.Context(), got.ID))(t)))
	}
	for _, unknown := range []string{"no-such-thing", "gid://shopify/Product/999", "gid://shopify/Product/x y", `" OR ""="`} {
		_, err := s.Catalog().Product(t.Context(), unknown)
		notFound(t, unknown, err)
	}
	testutil.Equal(t, "currency", "USD", testutil.Must(s.Catalog().Currency(t.Context()))(t))
}

func checkItems(t *testing.T, s *storetools.Store) {
	purple, hat := variantID(t, s, "trail-jacket", 3), catalog.ShortID(variantID(t, s, "wool-hat", 0))
	productID := testutil.Must(s.Catalog().Product(t.Context(), "wool-hat"))(t).ID
	got := map[string]string{}
	for id, it := range testutil.Must(s.Catalog().Items(t.Context(), []string{purple, hat, purple, productID, "gid://shopify/ProductVariant/999", "junk", ""}))(t) {
		got[id] = it.Name() + " " + it.Variant.Price.String()
	}
	testutil.Equal(t, "items", map[string]string{purple: "Trail Jacket (Purple / M) $125.00", hat: "Wool Hat $24.00"}, got)
	testutil.Equal(t, "items for no ids", 0, len(testutil.Must(s.Catalog().Items(t.Context(), nil))(t)))
}

func checkSort(t *testing.T, s *storetools.Store) {
	for _, c := range []struct {
		up, down catalog.Sort
		want     []string
	}{
		{catalog.PriceAscending, catalog.PriceDescending, []string{"cafe-mug", "sun-hat", "wool-hat", "чайник", "iron-pan", "trail-jacket"}},
		{catalog.TitleAscending, catalog.TitleDescending, []string{"iron-pan", "cafe-mug", "sun-hat", "trail-jacket", "wool-hat", "чайник"}},
		{catalog.Oldest, catalog.Newest, []string{"trail-jacket", "wool-hat", "sun-hat", "cafe-mug", "iron-pan", "чайник"}},
	} {
		testutil.Equal(t, "ascending", c.want, list(t, s, catalog.Query{Sort: c.up}))
		slices.Reverse(c.want)
		testutil.Equal(t, "descending", c.want, list(t, s, catalog.Query{Sort: c.down}))
	}
	testutil.Equal(t, "best sellers", []string{"wool-hat", "sun-hat", "trail-jacket", "cafe-mug", "чайник", "iron-pan"}, list(t, s, catalog.Query{Sort: catalog.BestSelling}))
}

func checkFilter(t *testing.T, s *storetools.Store) {
	attribute := func(name string, values ...string) catalog.Attribute {
		return catalog.Attribute{Name: name, Values: values}
	}
	purpleS := []catalog.Attribute{attribute("colour", "purple"), attribute("size", "s")}
	for _, c := range []struct {
		reason string
		filter catalog.Filter
		want   []string
	}{
		{"a SKU, in any case", catalog.Filter{SKU: "ac-12"}, []string{"trail-jacket"}},
		{"part of a SKU is none", catalog.Filter{SKU: "AC-1"}, nil},
		{"a barcode", catalog.Filter{Barcode: "0012345678905"}, []string{"trail-jacket"}},
		{"price bounds are inclusive", catalog.Filter{MinPrice: new(int64(1900)), MaxPrice: new(int64(2400))}, []string{"sun-hat", "wool-hat"}},
		{"any variant may be in the bounds", catalog.Filter{MinPrice: new(int64(12100))}, []string{"trail-jacket"}},
		{"a backorder is in stock", catalog.Filter{Availability: catalog.InStock, MaxPrice: new(int64(2400))}, []string{"cafe-mug", "wool-hat"}},
		{"sold out", catalog.Filter{Availability: catalog.OutOfStock, MaxPrice: new(int64(5000))}, []string{"sun-hat"}},
		{"a category, in the singular", catalog.Filter{Categories: []string{"hat"}}, []string{"sun-hat", "wool-hat"}},
		{"a brand", catalog.Filter{Attributes: []catalog.Attribute{attribute("brand", "kiln")}}, []string{"cafe-mug"}},
		{"option values", catalog.Filter{Attributes: purpleS}, []string{"trail-jacket"}},
		{"one variant must meet every condition", catalog.Filter{Attributes: purpleS, Availability: catalog.InStock}, nil},
	} {
		testutil.Equal(t, c.reason, c.want, list(t, s, catalog.Query{Filter: c.filter, Sort: catalog.PriceAscending}))
	}
}

func checkText(t *testing.T, s *storetools.Store) {
	for text, want := range map[string][]string{
		"hat":      {"sun-hat", "wool-hat"},
		"JACKET":   {"trail-jacket"},
		"чайник":   {"чайник"},
		`12" pan`:  {"iron-pan"},
		"zzyzxqua": nil,
	} {
		testutil.Equal(t, "search for "+text, want, list(t, s, catalog.Query{Text: text, Sort: catalog.PriceAscending}))
	}
	if got := list(t, s, catalog.Query{Text: "wool hat"}); len(got) == 0 || got[0] != "wool-hat" {
		t.Errorf("a search for wool hat gave %q, want wool-hat first", got)
	}
	if got := list(t, s, catalog.Query{Text: "-hat"}); slices.Contains(got, "iron-pan") {
		t.Errorf("a search for -hat gave %q, so it was read as query syntax", got)
	}
	testutil.Equal(t, "text with a filter", []string{"wool-hat"}, list(t, s, catalog.Query{Text: "hat", Filter: catalog.Filter{Availability: catalog.InStock}}))
}

func checkPaging(t *testing.T, s *storetools.Store) {
	for _, filter := range []catalog.Filter{{}, {Availability: catalog.InStock}} {
		q := catalog.Query{Sort: catalog.PriceAscending, Filter: filter, Limit: 2}
		want := list(t, s, q)
		for ; q.Offset <= len(want)+2; q.Offset += q.Limit {
			page := testutil.Must(s.Catalog().ListProducts(t.Context(), q))(t)
			testutil.Equal(t, "page", want[min(q.Offset, len(want)):min(q.Offset+q.Limit, len(want))], handles(page.Products))
			testutil.Equal(t, "more", q.Offset+q.Limit < len(want), page.More)
		}
	}
}

func checkBrief(t *testing.T, s *storetools.Store) {
	card := func(p *catalog.Product) []any {
		low, high := p.PriceRange()
		return []any{p.ID, p.Title, p.Options, p.Image().URL, low, high, p.VariantCount(), p.Available(), p.DefaultVariant().ID}
	}
	page := testutil.Must(s.Catalog().ListProducts(t.Context(), catalog.Query{Limit: 20, Brief: true}))(t)
	testutil.Equal(t, "products", len(Data().Products), len(page.Products))
	for _, p := range page.Products {
		testutil.Equal(t, "a brief product against the whole one", card(testutil.Must(s.Catalog().Product(t.Context(), p.ID))(t)), card(p))
	}
}

func checkCancellation(t *testing.T, s *storetools.Store) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Catalog().ListProducts(ctx, catalog.Query{Limit: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("with a canceled context, got error %v", err)
	}
}
