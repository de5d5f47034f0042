package docs

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// code returns the lines of Go source that are code, without their spacing and comments.
func code(source string) (lines []string) {
	for line := range strings.Lines(source) {
		line, _, _ = strings.Cut(" "+strings.Join(strings.Fields(line), " "), " //")
		if line != "" && line != " " {
			lines = append(lines, line[1:])
		}
	}
	return lines
}

// found returns how many of a snippet's lines are in a file, in order.
func found(snippet, file []string) int {
	for n, line := range snippet {
		i := slices.Index(file, line)
		if i < 0 {
			return n
		}
		file = file[i+1:]
	}
	return len(snippet)
}

// Each snippet of the manual is taken from an example, a test or a program, which
// the compiler checks. It may leave lines out, such as those that handle errors.
func TestSnippetsAreCompiled(t *testing.T) {
	var files [][]string
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err == nil && filepath.Ext(path) == ".go" {
			files = append(files, code(read(t, path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md")) // the pattern is well formed
	for _, page := range append(pages, filepath.Join(root, "CHANGELOG.md")) {
		for _, block := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			snippet, most := code(block[1]), 0
			for _, file := range files {
				most = max(most, found(snippet, file))
			}
			if most < len(snippet) {
				t.Errorf("%s: no Go file has the snippet that starts with %q as far as %q", filepath.Base(page), snippet[0], snippet[most])
			}
		}
	}
}
