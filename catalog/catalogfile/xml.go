package catalogfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const maxXMLDepth = 100

// A feedReader turns the items of an RSS or Atom feed into the rows that a Google
// Merchant CSV would have.
type feedReader struct {
	*table
	d       *xml.Decoder
	depth   int
	columns map[xml.Name]cell // with no text
}

func readXML(text []byte) (*table, error) {
	x := &feedReader{table: newTable(google), d: xml.NewDecoder(bytes.NewReader(text)), columns: map[xml.Name]cell{}}
	x.usualPoint = true
	x.d.Entity = xml.HTMLEntity
	// The text is UTF-8 by now, whatever its declaration says.
	x.d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }

	rows, err := x.items()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, &RowError{Line: syntax.Line, Problem: "this is not valid XML: " + syntax.Msg}
	} else if err != nil {
		return nil, err
	}
	if len(rows) > 0 && !x.has[fieldPrice] {
		return nil, errors.New("the feed's items have no g:price, so it is not a Google Merchant feed")
	}
	x.groups = google.group(x.table, rows)
	return x.table, nil
}

func (x *feedReader) next() (xml.Token, error) {
	token, err := x.d.Token()
	switch token.(type) {
	case xml.StartElement:
		if x.depth++; x.depth > maxXMLDepth {
			return nil, &RowError{Line: x.line(), Problem: fmt.Sprintf("elements nest deeper than the limit of %d", maxXMLDepth)}
		}
	case xml.EndElement:
		x.depth--
	}
	return token, err
}

func (x *feedReader) line() int {
	line, _ := x.d.InputPos()
	return line
}

func (x *feedReader) items() ([]*row, error) {
	var rows []*row
	for {
		token, err := x.next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		start, ok := token.(xml.StartElement)
		switch name := strings.ToLower(start.Name.Local); {
		case !ok:
		case x.depth == 1 && name == "html":
			return nil, errors.New("the file is a web page, perhaps a sign-in or error page, not " + formatNames)
		case x.depth == 1 && name == "workbook":
			return nil, errors.New(`the file is an Excel workbook in XML; save the sheet as "CSV UTF-8"`)
		case x.depth == 1 && name != "rss" && name != "feed" && name != "rdf":
			return nil, fmt.Errorf("the file is XML that starts with <%.40s>, and a Google Merchant feed starts with <rss> or <feed>", start.Name.Local)
		case name != "item" && name != "entry":
		case len(rows) == maxRows:
			return nil, fmt.Errorf("the file has more than the limit of %d items", maxRows)
		default:
			r, err := x.item(start.Name.Space)
			if err != nil {
				return nil, err
			}
			rows = append(rows, r)
		}
	}
}

// item reads the children of an item, but not theirs: g:shipping has a g:price too.
func (x *feedReader) item(feedSpace string) (*row, error) {
	r := &row{line: x.line()}
	var plain row // RSS's and Atom's own elements, which yield to Google's
	for depth := x.depth; x.depth >= depth; {
		token, err := x.next()
		if err != nil {
			return nil, err
		}
		start, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		line := x.line()
		text, err := x.text()
		if err != nil {
			return nil, err
		}
		if start.Name.Local == "link" && strings.TrimSpace(text) == "" {
			text = atomLink(start)
		}
		if strings.TrimSpace(text) == "" {
			continue
		}
		googles := start.Name.Space == "g" || strings.Contains(start.Name.Space, "base.google.com/ns/")
		c := x.column(start.Name, googles || start.Name.Space == feedSpace)
		c.line, c.text = int32(line), text
		switch {
		case len(x.unknown) > maxUnknown:
			return nil, &RowError{Line: line, Problem: fmt.Sprintf("the feed has more than the limit of %d unknown elements", maxUnknown)}
		case c.field == fieldUnknown:
			x.addUnknown(r, int(c.number), line, text)
		case googles:
			r.add(c)
		default:
			plain.add(c)
		}
	}
	r.cells = slices.Concat(r.cells, plain.cells)
	return r, nil
}

// column returns what an element holds. Only one in Google's namespace or the
// feed's own, which is what "standard" says, can be a known field.
func (x *feedReader) column(name xml.Name, standard bool) cell {
	c, seen := x.columns[name]
	if seen {
		return c
	}
	key, _ := columnKey(name.Local)
	if f, known := fieldsByKey()[google][key]; known && standard {
		c.field, x.has[f] = f, true
	} else {
		u := classify(name.Local)
		if key == "published" { // which in Atom is a date
			u.hint = hintHarmless
		}
		c.field, c.number, x.unknown = fieldUnknown, uint16(len(x.unknown)), append(x.unknown, u)
	}
	x.columns[name] = c
	return c
}

// text returns all the text in the element that has just started.
func (x *feedReader) text() (string, error) {
	var text strings.Builder
	for depth := x.depth; x.depth >= depth; {
		token, err := x.next()
		if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			text.WriteByte(' ')
		}
	}
	return text.String(), nil
}

// atomLink returns the address in a link to the entry's own page.
func atomLink(link xml.StartElement) (href string) {
	for _, a := range link.Attr {
		if a.Name.Local == "rel" && a.Value != "alternate" {
			return ""
		} else if a.Name.Local == "href" {
			href = a.Value
		}
	}
	return href
}
