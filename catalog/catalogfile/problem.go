package catalogfile

import (
	"errors"
	"fmt"
	"slices"
)

const maxProblems = 20

// A RowError is a fault at one place in a file. The error that [Read] returns
// joins the first 20.
type RowError struct {
	Line    int    // counted from 1, as a text editor does
	Column  string // a CSV's column, an XML element or a JSON path; empty if no one value is at fault
	Problem string
}

// Error gives the line, the column and the problem.
func (e *RowError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("line %d: %s", e.Line, e.Problem)
	}
	return fmt.Sprintf("line %d, column %q: %s", e.Line, e.Column, e.Problem)
}

func (t *table) reject(r *row, f field, format string, args ...any) {
	t.report(&RowError{Line: int(r.cell(f).line), Column: r.path + t.names[f], Problem: fmt.Sprintf(format, args...)})
}

// rejectOnce is for a fault of the whole file, which every row would repeat.
func (t *table) rejectOnce(r *row, f field, problem string) {
	t.reportOnce(problem, &RowError{Line: int(r.cell(f).line), Column: r.path + t.names[f], Problem: problem})
}

func (t *table) reportOnce(key string, problem *RowError) {
	if t.said == nil {
		t.said = map[string]bool{}
	}
	if !t.said[key] {
		t.said[key] = true
		t.report(problem)
	}
}

func (t *table) report(problem *RowError) {
	if len(t.problems) == maxProblems {
		t.unlisted++
	} else {
		t.problems = append(t.problems, problem)
	}
}

func (t *table) err() error {
	slices.SortStableFunc(t.problems, func(a, b *RowError) int { return a.Line - b.Line })
	var errs []error
	for _, problem := range t.problems {
		errs = append(errs, problem)
	}
	if t.unlisted > 0 {
		errs = append(errs, fmt.Errorf("and %d more faults", t.unlisted))
	}
	return errors.Join(errs...)
}
