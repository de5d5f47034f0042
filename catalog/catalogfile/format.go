package catalogfile

import (
	"github.com/storetools/storetools/catalog"
)

// A field is something that a file can say, whatever it calls it.
type field uint8

const (
	fieldHandle field = iota
	fieldTitle
	fieldDescription
	fieldVendor
	fieldCategory
	fieldType
	fieldTags
	fieldPublished
	fieldStatus
	fieldProductID
	fieldCreated
	fieldOptionName // and the next two
	_
	_
	fieldImage
	fieldImageAlt
	fieldImagePosition

	// A row with any of these is a variant.
	fieldOptionValue // and the next two
	_
	_
	fieldVariantID
	fieldPrice
	fieldListPrice
	fieldSKU
	fieldBarcode
	fieldBarcodes // a list

	// Spreadsheet users fill these down, over the rows of images too.
	fieldQuantity
	fieldTracker
	fieldBackorder
	fieldAvailable
	fieldGrams
	fieldShipped
	fieldTaxed
	fieldVariantImage
	fieldCurrency

	// Only feeds have these.
	fieldParent
	fieldKind
	fieldVisibility
	fieldSummary
	fieldLink
	fieldMoreImages
	fieldSalePrice
	fieldSaleDates
	fieldSaleStart
	fieldSaleEnd
	fieldAvailableFrom
	fieldExpires
	fieldColor
	fieldSize
	fieldMaterial
	fieldPattern
	fieldGender
	fieldAgeGroup
	fieldCondition
	fieldAttributeName
	fieldAttributeValue
	fieldAttributeShown
	fieldSubscription

	fieldUnknown
	fieldCount
	maxOptions = 3
)

// currencyColumns are the names that any format may give the currency.
var currencyColumns = []string{"Currency", "Currency code", "Price currency", "Währung", "Devise", "Moneda", "Moeda", "Valuta"}

// A format maps one kind of file to products.
type format struct {
	columns    [fieldCount][]string // the names of each field, the usual one first
	required   []field
	repeatable []field // may be in several columns

	// group sorts rows into products. Then product makes each, or returns nil if
	// it is not for sale.
	group   func(t *table, rows []*row) [][]*row
	product func(b *builder, rows []*row) *catalog.Product
}
