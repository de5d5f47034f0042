// Package catalogfile reads a store's products from a Shopify export, a Google
// Merchant feed or a WooCommerce export, and its knowledge from Markdown.
//
//	products, err := catalogfile.Load("products_export.csv", "USD")
//	if err != nil {
//		return err
//	}
//	documents, err := catalogfile.Documents(os.DirFS("knowledge"))
//	if err != nil {
//		return err
//	}
//	store, err := memory.New(memory.Data{Products: products, Documents: documents})
//
// A file loads whole or not at all: the error lists each bad row as a
// [RowError]. To follow a file or a feed's URL while the store serves, use a
// [Source].
package catalogfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/storetools/storetools/catalog"
)

const (
	maxFileSize = 512 << 20
	maxRows     = 5_000_000
	maxVariants = 2048 // of one product, as on Shopify
)

// Load is [Read] for the file at path.
func Load(path, currency string) ([]*catalog.Product, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	products, err := Read(f, currency)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return products, nil
}

// Read returns the products that are for sale in a file, in the file's order.
// The currency is the ISO 4217 code of its prices. Read tells these formats apart
// by their content, and takes any of them compressed with gzip:
//
//   - Shopify's product CSV, with the older or the newer column names
//   - Shopify's products.json, from a storefront or the Admin API
//   - a Google Merchant feed, as CSV, TSV, RSS or Atom
//   - WooCommerce's product CSV, with English column names
//
// A CSV may have been saved by a spreadsheet: with semicolons or tabs, decimal
// commas, blank rows, or lines above the header.
//
// Products that are unpublished, hidden, drafts or archived are left out, and their
// values are not checked. The others keep the ids that the file gives them. A Shopify
// CSV has no ids, so [catalog.StableID] derives them from the handle and the option
// values. They stay the same when the rest of the file changes.
//
// Prices are those that hold when Read is called, and a time with no zone is in
// UTC. A [Source] also starts and ends sales as their dates come.
//
// Read refuses:
//
//   - a file of another kind, or with no products
//   - a file with more than 512 MiB, 5 million rows, or 2,048 variants of one product
//   - text that is neither UTF-8 nor UTF-16 with a byte order mark
//   - a price in another currency
//   - a number such as 1.234, if the file's other numbers do not show whether the
//     point separates decimals or thousands
//   - tracked stock with no quantities
//   - an unknown column whose name or values suggest that a variant costs less, is
//     out of stock or is not for sale; other unknown columns are ignored, and so
//     is any whose name starts with "Meta:"
func Read(r io.Reader, currency string) ([]*catalog.Product, error) {
	c, err := parse(r, currency, time.UTC)
	if err != nil {
		return nil, err
	}
	products, _ := c.at(time.Now())
	return products, nil
}

func parse(r io.Reader, currency string, zone *time.Location) (*contents, error) {
	currency, err := catalog.ParseCurrency(currency)
	if err != nil {
		return nil, err
	}
	if r, err = unpack(r); err != nil {
		return nil, err
	}
	text, err := readText(r, maxFileSize)
	if err != nil {
		return nil, err
	}
	read := readCSV
	if looksLikeJSON(text) {
		read = readJSON
	} else if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		read = readXML
	}
	t, err := read(text)
	if err != nil {
		return nil, err
	}
	c := build(t, currency, zone)
	if err := t.err(); err != nil {
		return nil, err
	}
	if len(t.groups) == 0 {
		return nil, errors.New("the file has no products")
	}
	return c, nil
}

// unpack undoes gzip, and names the binary files that people take for a table.
func unpack(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch string(start) {
	case "PK\x03\x04":
		return nil, errors.New(`the file is a workbook (.xlsx, .ods or .numbers) or a ZIP archive; save the sheet as "CSV UTF-8", or unpack the archive`)
	case "\xd0\xcf\x11\xe0":
		return nil, errors.New(`the file is an Excel workbook (.xls) or another Office document; save the sheet as "CSV UTF-8"`)
	case "%PDF":
		return nil, errors.New("the file is a PDF document, not " + formatNames)
	}
	if bytes.HasPrefix(start, []byte("\x1f\x8b")) {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

const formatNames = "a Shopify product export, a Google Merchant feed or a WooCommerce product export"

func looksLikeJSON(text []byte) bool {
	text = bytes.TrimSpace(text)
	if rest, ok := bytes.CutPrefix(text, []byte("[")); ok { // or a CSV's title, such as "[Export]"
		text = bytes.TrimSpace(rest)
	}
	return len(text) > 0 && (text[0] == '{' || text[0] == ']')
}
