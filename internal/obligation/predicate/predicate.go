// Package predicate evaluates conditions such as `reviewDecision == 'APPROVED' OR state is null` on a query's result.
package predicate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

const maxLength = 2000

// CountField is the number of results.
const CountField = "result_count"

var errCut = errors.New("the answer was cut off at the limit; narrow the query, or give it --limit")

// Predicate is a parsed condition.
type Predicate struct {
	Source   string
	Fields   []string // dotted paths, without CountField
	literals []string // the quoted texts
	counts   bool     // it uses CountField
	largest  float64  // the largest of its numbers
	test     test
}

// Parse reads a predicate.
func Parse(source string) (*Predicate, error) {
	p, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("cannot read the predicate %q: %w", text.Shorten(source, 100), err)
	}
	return p, nil
}

// Quote writes a text as a literal of a predicate, or of JQL.
func Quote(s string) string {
	return "'" + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "'", `\'`) + "'"
}

// Mentions reports whether the predicate holds this text in quotes, in any letter case.
func (p *Predicate) Mentions(literal string) bool {
	return slices.ContainsFunc(p.literals, func(s string) bool { return strings.EqualFold(s, literal) })
}

// Match reports whether any row satisfies the predicate, and returns the first that does. A field that the rows do
// not have is an error, and so is an answer that rows which were cut off could change.
func (p *Predicate) Match(result Result) (row Row, holds bool, err error) {
	if err := result.require(p.Fields); err != nil {
		return nil, false, err
	}
	if result.Cut && p.counts && p.largest >= float64(result.Count) {
		return nil, false, errCut
	}
	rows := result.Rows
	if len(rows) == 0 && (p.counts || len(p.Fields) == 0) {
		rows = []Row{nil} // in which every comparison of a field is false
	}
	for _, row := range rows {
		holds, err := p.test.holds(scope{row: row, count: result.Count})
		if err != nil {
			return nil, false, err
		}
		if holds {
			return row, true, nil
		}
	}
	if result.Cut && !result.History && len(p.Fields) > 0 {
		return nil, false, errCut
	}
	return nil, false, nil
}
