package catalog_test

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
)

func ExampleProduct_Select() {
	jacket := backendtest.Data().Products[0]
	variants, _ := jacket.Select([]catalog.Choice{{Name: "color", Value: "purple"}})
	for _, v := range variants {
		fmt.Println(v.Title, v.Price, v.Available())
	}
	_, err := jacket.Select([]catalog.Choice{{Name: "color", Value: "red"}})
	fmt.Println(err)
	// Output:
	// Purple / M $125.00 true
	// Purple / S $125.00 false
	// Trail Jacket does not come in "color red". Its options are Color (Green, Purple); Size (S, M).
}

func ExampleLibrary_Find() {
	library := catalog.NewLibrary([]catalog.Document{
		{Title: "Refund policy", Text: "Return unused items within 30 days."},
		{Title: "Shipping", Text: "Orders leave us in two days."},
	})
	fmt.Println(library.Find("can I send this back?", 1, nil)[0].Text)
	// Output: Return unused items within 30 days.
}

func withOptions(names []string, rows ...[]string) *catalog.Product {
	p := &catalog.Product{Title: "Shirt"}
	for i, name := range names {
		o := catalog.Option{Name: name}
		for _, row := range rows {
			o.Values = append(o.Values, row[i])
		}
		p.Options = append(p.Options, o)
	}
	for _, row := range rows {
		v := catalog.Variant{Title: strings.Join(row, "/")}
		for i, name := range names {
			v.Choices = append(v.Choices, catalog.Choice{Name: name, Value: row[i]})
		}
		p.Variants = append(p.Variants, v)
	}
	return p
}

func titles(variants []*catalog.Variant) string {
	var list []string
	for _, v := range variants {
		list = append(list, v.Title)
	}
	return strings.Join(list, " ")
}

func TestSelect(t *testing.T) {
	p := withOptions([]string{"Waist", "Leg"}, []string{"30", "32"}, []string{"32", "30"}, []string{"32", "32"})
	for _, c := range []struct {
		reason, want string
		choices      []catalog.Choice
	}{
		{"values alone go to the options in order", "32/30", []catalog.Choice{{Value: "32"}, {Value: "30"}}},
		{"the same value twice", "32/32", []catalog.Choice{{Value: "32"}, {Value: "32"}}},
		{"a blank value is no choice", "30/32 32/32", []catalog.Choice{{Name: "Waist"}, {Name: "LEG", Value: "32"}}},
		{"values that exist, but not together", "together", []catalog.Choice{{Value: "30"}, {Value: "30"}}},
	} {
		variants, err := p.Select(c.choices)
		if got := titles(variants); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v; want %q", c.reason, got, err, c.want)
		}
	}
}

func TestFilterAttributes(t *testing.T) {
	p := withOptions([]string{"Colour", "Size"}, []string{"Navy Blue", "X-Large"}, []string{"Red", "Small"}, []string{"Dark Red", "Small"})
	p.Description = "Soft organic cotton."
	for _, c := range []struct{ reason, name, value, want string }{
		{"part of a color", "color", "blue", "Navy Blue/X-Large"},
		{"the plain value wins", "color", "red", "Red/Small"},
		{"part of a size is another size", "size", "large", ""},
		{"no such option, but the text says so", "material", "Cotton", "Navy Blue/X-Large Red/Small Dark Red/Small"},
		{"nothing says so", "material", "silk", ""},
	} {
		f := catalog.Filter{Attributes: []catalog.Attribute{{Name: c.name, Values: []string{c.value}}}}
		if got := titles(f.Variants(p)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func TestSizesAndShades(t *testing.T) {
	for _, c := range []struct{ reason, option, values, name, value, want string }{
		{"a spelling", "Size", "Large,X Large", "size", "XL", "X Large"},
		{"another", "Size", "XLarge,XXLarge", "size", "2xl", "XXLarge"},
		{"a double size", "Size", "S/M,L/XL", "size", "medium", "S/M"},
		{"the plain size wins", "Size", "M,M/L", "size", "M", "M"},
		{"a system that the store leaves unsaid", "Size", "9,10", "size", "US 10", "10"},
		{"another system", "Size", "UK 10", "size", "US 10", ""},
		{"a half size is not the whole one", "Size", "41 1/2,42", "size", "41", ""},
		{"but is a decimal", "Size", "41 1/2,42", "size", "41.5", "41 1/2"},
		{"under another name", "Volume", "18 oz,32 oz", "size", "32oz", "32 oz"},
		{"a letter in the text is no size", "Grind", "Filter", "size", "M", ""},
		{"a shade", "Color", "Navy,Red", "color", "Blue", "Navy"},
		{"the plain color wins", "Color", "Navy,Blue", "color", "blue", "Blue"},
		{"a shade is not its whole family", "Color", "Blue", "color", "navy", ""},
	} {
		var variants [][]string
		for value := range strings.SplitSeq(c.values, ",") {
			variants = append(variants, []string{value})
		}
		p := withOptions([]string{c.option}, variants...)
		p.Description = "Grown at 1,800 m."
		f := catalog.Filter{Attributes: []catalog.Attribute{{Name: c.name, Values: []string{c.value}}}}
		if got := titles(f.Variants(p)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func FuzzFind(f *testing.F) {
	store, err := memory.New(backendtest.Data())
	if err != nil {
		f.Fatal(err)
	}
	for _, ref := range []string{"wool-hat", "14", "gid://shopify/ProductVariant/", "https://x/products/%zz?variant=1", "/products//", ""} {
		f.Add(ref, "/p/{handle}.html")
	}
	f.Fuzz(func(t *testing.T, ref, pattern string) {
		shop := &catalog.Shop{Paths: catalog.Paths{Product: pattern}}
		p, v, err := catalog.Find(t.Context(), store.Catalog(), shop, ref)
		if err != nil && !errors.Is(err, catalog.ErrNotFound) || v != nil && p.Variant(v.ID) != v {
			t.Errorf("Find(%q) = %v, %v, %v", ref, p, v, err)
		}
		if handle := catalog.Handle(ref); handle != "" {
			u, err := url.Parse(store.Shop.ProductURL(&catalog.Product{Handle: handle}))
			if got, _ := store.Shop.ProductAt(u); err != nil || got != handle {
				t.Errorf("the page of %q gives back %q, %v", handle, got, err)
			}
		}
	})
}
