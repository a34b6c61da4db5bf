package mutations

import (
	"strconv"
	"strings"

	"nsx/internal/suiteql"
)

// mutant is a right query with one change.
type mutant struct{ kind, change, query string }

// lookAlikes pairs each column with those that could be taken for it.
var lookAlikes = map[string][]string{
	"amount": {"debit", "credit"}, "debit": {"amount"}, "credit": {"amount"},
	"foreigntotal": {"total", "foreignamountunpaid"}, "foreignamountunpaid": {"foreigntotal", "foreignamountpaid"},
	"foreignamount": {"amount"}, "openbalance": {"transactionamounttransactioncurrency"},
	"trandate": {"duedate", "createddate"}, "duedate": {"transactiondate"},
	"averagerate": {"currentrate", "historicalrate"}, "fromsubsidiary": {"tosubsidiary"},
	"mainline": {"taxline"}, "department": {"class", "location"}, "previousdoc": {"nextdoc"}, "entity": {"id"},
}

type mutator struct {
	query   string
	mutants []mutant
}

func (m *mutator) text(n suiteql.Node) string { return m.query[n.Pos().Start:n.Pos().End] }

func (m *mutator) replace(kind string, at suiteql.Node, text string) {
	span := at.Pos()
	m.mutants = append(m.mutants, mutant{kind, m.text(at) + " → " + text, m.query[:span.Start] + text + m.query[span.End:]})
}

// mutate makes every change that it knows, one at a time, whatever the checker can see.
func mutate(query string) ([]mutant, error) {
	tree, err := suiteql.Parse(query)
	if err != nil {
		return nil, err
	}
	m := &mutator{query: query}
	suiteql.Walk(tree, func(n suiteql.Node) bool {
		m.changeClause(n)
		m.changeExpression(n)
		return true
	})
	return m.mutants, nil
}

func (m *mutator) changeClause(n suiteql.Node) {
	switch n := n.(type) {
	case *suiteql.Select:
		if n.Where != nil {
			m.dropTerms("drop a filter", n.Where)
		}
		if len(n.GroupBy) == 1 && len(n.Items) == 2 && n.End == len(m.query) {
			ungrouped := "SELECT " + m.query[n.Items[1].Start:strings.LastIndex(m.query, " GROUP BY")]
			m.mutants = append(m.mutants, mutant{"drop the grouping", m.text(n.GroupBy[0]), ungrouped})
		}
	case *suiteql.JoinStep:
		if len(suiteql.Conjuncts(n.On)) > 1 {
			m.dropTerms("drop a key", n.On)
		}
		other := map[suiteql.JoinKind]string{suiteql.InnerJoin: "LEFT JOIN ", suiteql.LeftJoin: "JOIN "}[n.Kind]
		m.replace("swap a join", suiteql.Span{Start: n.Start, End: n.Table.Pos().Start}, other)
	case *suiteql.SetOp:
		m.replace("merge rows", suiteql.Span{Start: n.Operands[0].Pos().End, End: n.Operands[1].Pos().Start}, " UNION ")
	}
}

func (m *mutator) dropTerms(kind string, filter suiteql.Expr) {
	for _, term := range suiteql.Conjuncts(filter) {
		m.replace(kind, term, "1 = 1")
	}
}

func (m *mutator) changeExpression(n suiteql.Node) {
	switch n := n.(type) {
	case *suiteql.Column:
		for _, other := range lookAlikes[n.Name.Name] {
			m.replace("swap a column", n.Name, other)
		}
	case *suiteql.Unary:
		m.replace("swap a sign", n, m.text(n.X))
	case *suiteql.Arith:
		other := map[string]string{"-": " + ", "+": " - ", "*": " / ", "/": " * "}[n.Ops[0]]
		m.replace("swap a sign", n, m.text(n.Terms[0])+other+m.query[n.Terms[1].Pos().Start:n.End])
	case *suiteql.Paren:
		m.replace("drop brackets", n, m.text(n.X))
	case *suiteql.Compare:
		m.changeComparison(n)
	case *suiteql.In:
		if len(n.List) > 1 {
			m.replace("change a value", suiteql.Span{Start: n.List[0].Pos().Start, End: n.List[1].Pos().Start}, "")
		}
	case *suiteql.Call:
		m.changeCall(n)
	}
}

func (m *mutator) changeComparison(c *suiteql.Compare) {
	if other, ok := map[string]string{"<": " <= ", "<=": " < ", ">=": " > "}[c.Op]; ok {
		m.replace("move a bound", c, m.text(c.Left)+other+m.text(c.Right))
	}
	literal, ok := c.Right.(*suiteql.Literal)
	if !ok {
		return
	}
	if id, err := strconv.Atoi(literal.Value); err == nil {
		m.replace("change a value", c, m.text(c.Left)+" "+c.Op+" "+strconv.Itoa(id+1))
	} else if other, ok := map[string]string{"T": "'F'", "F": "'T'", "CustInvc": "'SalesOrd'", "VendBill": "'PurchOrd'"}[literal.Value]; ok {
		m.replace("change a value", c, m.text(c.Left)+" "+c.Op+" "+other)
	}
}

func (m *mutator) changeCall(c *suiteql.Call) {
	switch {
	case c.Name == "nvl":
		m.replace("drop NVL", c, m.text(c.Args[0]))
	case c.Distinct:
		m.replace("drop DISTINCT", c, c.Name+"("+m.text(c.Args[0])+")")
	case c.Name == "sum":
		m.replace("merge rows", c, "SUM(DISTINCT "+m.text(c.Args[0])+")")
		m.replace("swap a sign", c, "SUM(ABS("+m.text(c.Args[0])+"))")
	}
}
