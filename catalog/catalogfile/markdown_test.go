package catalogfile_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/testutil"
)

func folder(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

var pages = map[string]string{
	"About Us.MD":          "\ufeffOur story\r\n===\r\nWe make [hats](/hats)\r\nby hand.<script>x()</script>\r\n",
	"blog/returns.md":      "---\ntitle: \"The Parka Returns\"\ntags: [coats]\n---\n## Back in stock\nAt last.",
	"care_guide.markdown":  "- Wash cold\n- Dry flat",
	"faq/gifts.md":         "# Gift wrap\nIt is free.",
	"returns.md":           "# Sending things back\n## Fees\n| Region | Fee |\n|--|--|\n| US | $0 |\n",
	"sizes.md":             "# Do hats run small?\nNo.",
	"draft.md":             "---\ndraft: true\n---\n# Secret sale",
	"notes.txt":            "# Not Markdown",
	"._returns.md":         "\xff a Mac's resource fork",
	".obsidian/scratch.md": "# Hidden",
}

func TestDocuments(t *testing.T) {
	got, err := catalogfile.Documents(folder(pages))
	if err != nil {
		t.Fatal(err)
	}
	testutil.Equal(t, "documents", []catalog.Document{
		{Kind: catalog.KindPage, Handle: "about-us", Title: "Our story", Text: "We make hats by hand."},
		{Kind: catalog.KindArticle, Handle: "returns", Title: "The Parka Returns", Text: "# Back in stock\nAt last."},
		{Kind: catalog.KindPage, Handle: "care-guide", Title: "care guide", Text: "Wash cold\nDry flat"},
		{Kind: catalog.KindFAQ, Handle: "gifts", Title: "Gift wrap", Text: "It is free."},
		{Kind: catalog.KindPolicy, Handle: "returns-2", Title: "Sending things back", Text: "# Fees\nRegion | Fee\nUS | $0"},
		{Kind: catalog.KindFAQ, Handle: "sizes", Title: "Do hats run small?", Text: "No."},
	}, got)
}

func TestDocumentsRefuses(t *testing.T) {
	for says, files := range map[string]map[string]string{
		"no Markdown":                     {"returns.txt": "# Returns"},
		"a.md: line 2: this is not UTF-8": {"a.md": "# Hours\nCaf\xe9"},
		"line 2: quotes or lists":         {"a.md": "# Deep\n" + strings.Repeat(">", 1e6)},
		"nested over 100 deep":            {"a.md": strings.Repeat("- 1. > ", 1e5)},
		"limit of 1 MiB":                  {"a.md": strings.Repeat("a", 1<<20+1)},
	} {
		if _, err := catalogfile.Documents(folder(files)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error with %q", err, says)
		}
	}
}

func FuzzDocuments(f *testing.F) {
	for _, text := range pages {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := catalogfile.Documents(folder(map[string]string{"page.md": text}))
		if err == nil && (documents[0].Title == "" || strings.Contains(documents[0].Title, "\n")) {
			t.Errorf("the title is %q", documents[0].Title)
		}
	})
}
