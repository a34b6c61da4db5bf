package connector

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/demo/query"
	"nsx/internal/suiteql"
)

// runQuery answers a query as the options have it. They change ROWNUM and OFFSET in its outermost block only.
func (c *Connector) runQuery(ctx context.Context, text string) (*query.Result, error) {
	if len(c.options.Falsify) == 0 {
		return c.engine.Run(ctx, text)
	}
	tree, err := suiteql.Parse(text)
	if err != nil {
		return c.engine.Run(ctx, text)
	}
	if tree.With != nil && c.options.falsifies(withRuns) {
		return nil, errors.New("Search error occurred: Invalid or unsupported search") //nolint:staticcheck // they are NetSuite's words
	}
	text, first, end := c.options.cutLast(text, tree)
	result, err := c.engine.Run(ctx, text)
	if err != nil {
		return nil, c.options.reword(err)
	}
	cut := *result
	cut.Rows = result.Rows[min(first, len(result.Rows)):min(end, len(result.Rows))]
	return &cut, nil
}

// cutLast takes a ROWNUM filter or an OFFSET out of NetSuite's hands. It returns the query to run, and which of its rows to keep.
func (o Options) cutLast(text string, tree *suiteql.Query) (rewritten string, first, end int) {
	replace := func(node suiteql.Node, with string) string {
		return text[:node.Pos().Start] + with + text[node.Pos().End:]
	}
	if tree.Offset != nil && o.falsifies(offsetIgnored) {
		skipped, _ := suiteql.NumberOf(tree.Offset.Count)
		if tree.Fetch != nil && tree.Fetch.Count != nil {
			count, _ := suiteql.NumberOf(tree.Fetch.Count)
			text = replace(tree.Fetch.Count, fmt.Sprint(int(skipped)+int(count)))
		}
		return text, max(int(skipped), 0), query.MaxRows + max(int(skipped), 0)
	}
	block, isBlock := tree.Body.(*suiteql.Select)
	if !isBlock || block.Where == nil || !o.falsifies(rownumAssumption(tree, block)) {
		return text, 0, query.MaxRows
	}
	terms := []suiteql.Expr{block.Where}
	if all, isLogical := suiteql.Unparen(block.Where).(*suiteql.Logical); isLogical && all.Op == "and" {
		terms = all.Terms
	}
	for _, term := range terms {
		if rows, isCap := suiteql.RownumLimit(term); isCap {
			return replace(term, "1 = 1"), 0, max(rows, 0)
		}
	}
	return text, 0, query.MaxRows
}

// rownumAssumption names the assumption that says what ROWNUM does in a block.
func rownumAssumption(tree *suiteql.Query, block *suiteql.Select) string {
	totals := block.GroupBy != nil
	suiteql.WalkBlock(&suiteql.Select{Items: block.Items}, func(node suiteql.Node) bool {
		call, isCall := node.(*suiteql.Call)
		totals = totals || isCall && slices.Contains([]string{"count", "sum", "avg", "min", "max"}, call.Name)
		return !totals
	})
	switch {
	case totals:
		return rownumBeforeTotals
	case tree.OrderBy != nil:
		return rownumBeforeSort
	}
	return rownumIntoSubquery
}

func (o Options) reword(err error) error {
	isOfField := strings.Contains(err.Error(), "Unknown identifier") || strings.Contains(err.Error(), "Field '")
	if isOfField && o.falsifies(errorEnvelope) {
		return errors.New("Die Abfrage nennt ein Feld, das es nicht gibt") //nolint:staticcheck // it is the connector's sentence
	}
	return err
}
