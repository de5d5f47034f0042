package catalogfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

var jsonNames = [fieldCount]string{
	fieldHandle: "handle", fieldTitle: "title", fieldStatus: "status", fieldProductID: "id", fieldCreated: "created_at",
	fieldOptionName: "options[0].name", "options[1].name", "options[2].name",
	fieldImagePosition: "position",
	fieldOptionValue:   "option1", "option2", "option3",
	fieldVariantID: "id", fieldPrice: "price", fieldListPrice: "compare_at_price", fieldSKU: "sku", fieldBarcode: "barcode",
	fieldQuantity: "inventory_quantity", fieldBackorder: "inventory_policy", fieldAvailable: "available",
	fieldCurrency: "price_currency", fieldGrams: "grams", fieldShipped: "requires_shipping", fieldTaxed: "taxable",
}

type jsonProduct struct {
	ID, Handle, Title, Vendor, Status, Tags value

	Description value `json:"body_html"`
	Type        value `json:"product_type"`
	Created     value `json:"created_at"`
	Published   value `json:"published_at"`
	Options     []struct{ Name value }
	Images      []jsonImage
	Variants    []jsonVariant
}

type jsonImage struct{ ID, Src, Alt, Position value }

type jsonVariant struct {
	ID, Title, Option1, Option2, Option3, Price, SKU, Barcode, Grams, Available, Taxable value

	ListPrice value     `json:"compare_at_price"`
	Currency  value     `json:"price_currency"`
	Shipped   value     `json:"requires_shipping"`
	Tracker   value     `json:"inventory_management"`
	Quantity  value     `json:"inventory_quantity"`
	Backorder value     `json:"inventory_policy"`
	ImageID   value     `json:"image_id"`
	Image     jsonImage `json:"featured_image"`
}

// A value is a JSON scalar as a CSV would have it. A list, as tags may be, has
// commas between its items.
type value struct {
	text    string
	present bool // if only as null
}

var errObject = errors.New("an object stands where text or a number belongs")

func (v *value) UnmarshalJSON(data []byte) error {
	v.present = true
	switch data[0] {
	case 'n':
	case '{':
		return errObject
	case '"':
		return json.Unmarshal(data, &v.text)
	case '[':
		var items []string
		err := json.Unmarshal(data, &items)
		v.text = strings.Join(items, ", ")
		return err
	default:
		v.text = string(data)
	}
	return nil
}

func readJSON(text []byte) (*table, error) {
	if !json.Valid(text) {
		err := json.Unmarshal(text, new(struct{})) // only to learn where and why
		problem := &RowError{Line: 1, Problem: "this is not valid JSON: " + err.Error()}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			problem.Line += bytes.Count(text[:max(0, syntax.Offset-1)], newline)
		}
		return nil, problem
	}
	d := json.NewDecoder(bytes.NewReader(text))
	if !enterProducts(d) {
		return nil, errors.New(`the JSON is neither {"products": [...]} nor a list of products`)
	}
	t := &table{format: shopify, names: jsonNames, mark: "."}
	t.has[fieldTracker] = true
	line, counted := 1, 0
	for i := 0; d.More(); i++ {
		if i == maxRows {
			return nil, fmt.Errorf("the file has more than the limit of %d products", maxRows)
		}
		start := len(text) - len(bytes.TrimLeft(text[d.InputOffset():], ", \t\n"))
		line, counted = line+bytes.Count(text[counted:start], newline), start
		path := "products[" + strconv.Itoa(i) + "]"

		var p jsonProduct
		err := d.Decode(&p)
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			t.report(&RowError{line, strings.TrimSuffix(path+"."+strings.ToLower(mistyped.Field), "."), "a JSON " + mistyped.Value + " does not belong here"})
		} else if err != nil {
			t.report(&RowError{line, path, err.Error()})
		} else {
			t.groups = append(t.groups, p.rows(line, path+"."))
		}
	}
	return t, nil
}

// enterProducts moves d, whose text is valid, into the list of products.
func enterProducts(d *json.Decoder) bool {
	token, _ := d.Token()
	if token == json.Delim('{') {
		for d.More() {
			if key, _ := d.Token(); key == "products" {
				token, _ = d.Token()
				break
			}
			if d.Decode(new(json.RawMessage)) != nil {
				return false
			}
		}
	}
	return token == json.Delim('[')
}

func (p *jsonProduct) rows(line int, path string) []*row {
	var rows []*row
	add := func(path string, values *[fieldCount]string) {
		r := &row{line: line, path: path}
		for f, text := range values {
			if text != "" {
				r.add(cell{field: field(f), line: int32(line), text: text})
			}
		}
		rows = append(rows, r)
	}

	head := [fieldCount]string{
		fieldProductID: p.ID.text, fieldHandle: p.Handle.text, fieldTitle: p.Title.text, fieldDescription: p.Description.text,
		fieldVendor: p.Vendor.text, fieldType: p.Type.text, fieldTags: p.Tags.text, fieldStatus: p.Status.text, fieldCreated: p.Created.text,
		fieldOptionName: "Title",
	}
	if p.Published.present && p.Published.text == "" {
		head[fieldPublished] = "false"
	}
	for i, option := range p.Options[:min(len(p.Options), maxOptions)] {
		head[fieldOptionName+field(i)] = option.Name.text
	}
	add(path, &head)

	images := map[string]string{}
	for i, image := range p.Images {
		if image.ID.text != "" {
			images[image.ID.text] = image.Src.text
		}
		add(path+"images["+strconv.Itoa(i)+"].", &[fieldCount]string{
			fieldImage: image.Src.text, fieldImageAlt: image.Alt.text, fieldImagePosition: image.Position.text,
		})
	}
	for i, v := range p.Variants {
		if !v.Tracker.present { // any quantity then counts as tracked
			v.Tracker.text = "shopify"
		}
		add(path+"variants["+strconv.Itoa(i)+"].", &[fieldCount]string{
			fieldOptionValue: cmp.Or(v.Option1.text, v.Title.text, defaultTitle), v.Option2.text, v.Option3.text,
			fieldVariantID: v.ID.text, fieldPrice: v.Price.text, fieldListPrice: v.ListPrice.text,
			fieldSKU: v.SKU.text, fieldBarcode: v.Barcode.text, fieldGrams: v.Grams.text,
			fieldQuantity: v.Quantity.text, fieldTracker: v.Tracker.text, fieldBackorder: v.Backorder.text, fieldAvailable: v.Available.text,
			fieldCurrency: v.Currency.text, fieldShipped: v.Shipped.text, fieldTaxed: v.Taxable.text,
			fieldVariantImage: cmp.Or(v.Image.Src.text, images[v.ImageID.text]),
		})
	}
	return rows
}
