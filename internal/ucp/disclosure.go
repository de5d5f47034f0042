package ucp

import (
	"fmt"
	"regexp"
	"strconv"
)

// IsDisclosure reports whether the message is a notice, such as of an allergen,
// that must be shown whole beside what it is about.
func (m Message) IsDisclosure() bool { return m.Presentation == "disclosure" }

// subject matches the start of a JSONPath that selects products by position, and
// perhaps one variant, in dot or bracket notation.
var subject = regexp.MustCompile(`^\$(?:(?:\.|\[['"])products(?:['"]\])?\[(\*|-?\d{1,6})\]|\.product\b|\[['"]product['"]\])(?:(?:\.|\[['"])variants(?:['"]\])?\[(\d{1,6})\])?`)

// Attach moves a message to the products or variants that its path selects, so
// that it stays with them when a list is merged, filtered or cut. It reports
// false if the path selects none by position.
func Attach(m Message, products []Product) bool {
	match := subject.FindStringSubmatch(m.Path)
	if match == nil {
		return false
	}
	if match[1] != "*" {
		i, _ := strconv.Atoi(match[1]) // a lone product has no index
		if i < 0 {
			i += len(products)
		}
		if i < 0 || i >= len(products) {
			return false
		}
		products = products[i : i+1]
	}
	for i := range products {
		p := &products[i]
		if j, err := strconv.Atoi(match[2]); err == nil && j < len(p.Variants) {
			p.Variants[j].Notices = append(p.Variants[j].Notices, m)
		} else {
			p.Notices = append(p.Notices, m)
		}
	}
	return true
}

// Attached returns the messages that [Attach] gave to a product and its variants,
// for a response in which the product is at path.
func (p *Product) Attached(path string) (messages []Message) {
	for _, m := range p.Notices {
		m.Path = path
		messages = append(messages, m)
	}
	for j := range p.Variants {
		for _, m := range p.Variants[j].Notices {
			m.Path = fmt.Sprintf("%s.variants[%d]", path, j)
			messages = append(messages, m)
		}
	}
	return messages
}
