package shopify

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
)

var (
	//go:embed storefront.graphql
	storefrontSource string
	//go:embed admin.graphql
	adminSource string

	definitionPattern = regexp.MustCompile(`(?ms)^(query|mutation|fragment) (\w+).*?^}`)
	spreadPattern     = regexp.MustCompile(`\.\.\.(\w+)`)
)

// operations returns, by name, each operation of one of our files together with
// the fragments that it uses.
//
// A line that ends in a comment belongs to the extras that the comment names, and
// is left out unless all of them are given. An extra's value, if it has one, takes
// the place of "[]" in its lines.
//
// To keep a parser out of users' programs, this relies on the files' layout, where
// a definition ends with the first "}" that starts a line.
func operations(source string, extras map[extra]string) map[string]string {
	var kept strings.Builder
	for line := range strings.Lines(source) {
		line, comment, _ := strings.Cut(line, "#")
		for name := range strings.FieldsSeq(comment) {
			if value, ok := extras[extra(name)]; !ok {
				line = ""
			} else if value != "" {
				line = strings.Replace(line, "[]", value, 1)
			}
		}
		kept.WriteString(line + "\n")
	}

	documents, fragments := map[string]string{}, map[string]string{}
	for _, m := range definitionPattern.FindAllStringSubmatch(kept.String(), -1) {
		if text := strings.Join(strings.Fields(m[0]), " "); m[1] == "fragment" {
			fragments[m[2]] = text
		} else {
			documents[m[2]] = text
		}
	}
	for name, text := range documents {
		parts := []string{text}
		for i := 0; i < len(parts); i++ {
			for _, m := range spreadPattern.FindAllStringSubmatch(parts[i], -1) {
				if !slices.Contains(parts, fragments[m[1]]) {
					parts = append(parts, fragments[m[1]])
				}
			}
		}
		documents[name] = strings.Join(parts, "\n")
	}
	return documents
}
