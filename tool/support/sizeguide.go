package support

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
)

const sizeGuideDescription = "Get the size chart for one product, as a Markdown table. To learn whether a size is in stock, use product_lookup instead."

type sizeGuideArgs struct {
	ProductID            string         `json:"productId" missing:"No productId provided. Use product_lookup first." jsonschema_description:"A productId from product_lookup, unchanged."`
	Intent               string         `json:"intent,omitempty" jsonschema:"enum=fit_recommendation,enum=show_chart,enum=dimensions" jsonschema_description:"Has no effect: the chart is the same."`
	CustomerMeasurements map[string]any `json:"customerMeasurements,omitempty" jsonschema_description:"The customer's measurements, as strings or numbers, under the keys in measurementFields. They are returned beside the chart."`
}

type measurementField struct {
	Key   string `json:"key"`
	Label string `json:"label,omitempty"`
	Unit  string `json:"unit,omitempty"`
}

type sizeGuideResult struct {
	SizeChart            string             `json:"sizeChart"`
	MeasurementFields    []measurementField `json:"measurementFields,omitempty"`
	CustomerMeasurements map[string]any     `json:"customerMeasurements,omitempty"`
}

func lookUpSizeGuide(ctx context.Context, s *storetools.Store, a sizeGuideArgs) (*sizeGuideResult, error) {
	if strings.TrimSpace(a.ProductID) == "" {
		return nil, tool.Errorf("No productId provided. Use product_lookup first.")
	}
	products, _, err := findProducts(ctx, s, []string{a.ProductID})
	if err != nil {
		return nil, err
	}
	guides, err := s.SizeGuides.SizeGuides(ctx)
	if err != nil {
		return nil, err
	}
	var guide *catalog.SizeGuide
	if len(products) > 0 {
		guide = products[0].SizeGuide(guides)
	}
	if guide == nil {
		return nil, tool.Errorf("Size guide not found for this product.")
	}
	r := &sizeGuideResult{SizeChart: markdownTable(guide.Columns, guide.Rows), CustomerMeasurements: a.CustomerMeasurements}
	for _, m := range guide.Measurements {
		r.MeasurementFields = append(r.MeasurementFields, measurementField(m))
	}
	return r, nil
}

var cellEscaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "\r\n", " ", "\n", " ", "\r", " ")

func markdownTable(columns []string, rows [][]string) string {
	var lines []string
	for _, row := range slices.Concat([][]string{columns, slices.Repeat([]string{"---"}, len(columns))}, rows) {
		cells := make([]string, max(len(columns), len(row)))
		for i, cell := range row {
			cells[i] = cellEscaper.Replace(cell)
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}
