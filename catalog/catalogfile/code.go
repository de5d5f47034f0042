package catalogfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

var (
	roundedCode      = regexp.MustCompile(`^\d([.,]\d+)?E\+\d\d$`)
	formattedBarcode = regexp.MustCompile(`^(\d{8,}|\d{1,3}(?:[,. ]\d{3}){2,})(?:[.,]00?)?$`)
)

// code reads an id, a SKU or a barcode, less the apostrophe that keeps a spreadsheet
// from taking it for a number.
func (b *builder) code(r *row, f field) string { return b.checkCode(r, f, r.get(f)) }

func (b *builder) checkCode(r *row, f field, text string) string {
	if strings.Contains(text, "E+") && roundedCode.MatchString(text) {
		b.reject(r, f, "a spreadsheet has rounded this code to %s; restore its digits in a column formatted as text, or clear it", text)
	}
	return strings.TrimLeft(text, "'’")
}

// setBarcodes gives v the row's first barcode, and keeps any others as a field.
func (b *builder) setBarcodes(v *catalog.Variant, r *row) {
	var all []string
	for _, f := range []field{fieldBarcode, fieldBarcodes} {
		for _, text := range r.all(f) {
			for _, code := range splitBarcodes(strings.TrimLeft(text, "'’"), f == fieldBarcodes) {
				all = append(all, b.checkCode(r, f, strings.TrimSpace(code)))
			}
		}
	}
	if all = distinct(all); len(all) > 0 {
		v.Barcode = all[0]
		setField(&v.Fields, "other_barcodes", strings.Join(all[1:], ", "))
	}
}

// splitBarcodes also undoes a spreadsheet's number format, which is left alone
// in a SKU because it may be meant. Shopify does not say what separates the
// barcodes of a list, so any of the usual marks does.
func splitBarcodes(text string, list bool) []string {
	if strings.ContainsAny(text, ",. ") {
		if match := formattedBarcode.FindStringSubmatch(text); match != nil {
			return []string{keyword(match[1])}
		}
	}
	if !list || roundedCode.MatchString(text) {
		return []string{text}
	}
	var codes []string
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;|", r) }) {
		// Spaces also stand within one code, as it is printed: 4 006381 333931.
		if words := strings.Fields(part); slices.ContainsFunc(words, func(w string) bool { return len(w) < 8 }) {
			codes = append(codes, part)
		} else {
			codes = append(codes, words...)
		}
	}
	return codes
}
