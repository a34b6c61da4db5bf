package suiteql

// Walk calls visit on n and then, unless visit returns false, on everything
// inside n, subqueries included. A nil n is skipped.
func Walk(n Node, visit func(Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	if x, ok := n.(Expr); ok {
		walkExpr(x, visit)
	} else {
		walkClause(n, visit)
	}
}

func walkAll[T Node](nodes []T, visit func(Node) bool) {
	for _, n := range nodes {
		Walk(n, visit)
	}
}

// walkEach spares expressions the slow conversion that a generic walk needs.
func walkEach(visit func(Node) bool, xs ...Expr) {
	for _, x := range xs {
		Walk(x, visit)
	}
}

// walkOptional skips a nil pointer, which would not be a nil Node.
func walkOptional[T any, P interface {
	*T
	Node
}](n P, visit func(Node) bool) {
	if n != nil {
		Walk(n, visit)
	}
}

func walkClause(n Node, visit func(Node) bool) {
	switch n := n.(type) {
	case *Query:
		walkAll(n.With, visit)
		Walk(n.Body, visit)
		walkAll(n.OrderBy, visit)
		walkOptional(n.Offset, visit)
		walkOptional(n.Fetch, visit)
		walkOptional(n.Limit, visit)
	case *CTE:
		Walk(n.Query, visit)
	case *RowCount:
		Walk(n.Count, visit)
	case *OrderItem:
		Walk(n.X, visit)
	case *SetOp:
		walkAll(n.Operands, visit)
	case *Select:
		walkOptional(n.Top, visit)
		walkAll(n.Items, visit)
		walkAll(n.From, visit)
		walkEach(visit, n.Where, n.StartWith, n.ConnectBy)
		walkEach(visit, n.GroupBy...)
		Walk(n.Having, visit)
	case *Item:
		Walk(n.X, visit)
	case *Derived:
		walkOptional(n.Query, visit)
		walkOptional(n.Call, visit)
	case *ParenTable:
		Walk(n.X, visit)
	case *Join:
		Walk(n.First, visit)
		walkAll(n.Steps, visit)
	case *JoinStep:
		Walk(n.Table, visit)
		Walk(n.On, visit)
	case *Pivot:
		Walk(n.X, visit)
		walkAll(n.Values, visit)
		Walk(n.For, visit)
		walkAll(n.In, visit)
	case *When:
		walkEach(visit, n.Cond, n.Result)
	case *Keep:
		walkAll(n.OrderBy, visit)
	case *Window:
		walkAll(n.PartitionBy, visit)
		walkAll(n.OrderBy, visit)
		walkAll(n.Bounds, visit)
	}
}

func walkExpr(x Expr, visit func(Node) bool) {
	switch x := x.(type) {
	case *Paren:
		Walk(x.X, visit)
	case *Tuple:
		walkEach(visit, x.Items...)
	case *Unary:
		Walk(x.X, visit)
	case *Logical:
		walkEach(visit, x.Terms...)
	case *Arith:
		walkEach(visit, x.Terms...)
	case *Compare:
		walkEach(visit, x.Left, x.Right)
	case *Is:
		Walk(x.X, visit)
	case *Between:
		walkEach(visit, x.X, x.Low, x.High)
	case *In:
		Walk(x.X, visit)
		walkEach(visit, x.List...)
		walkOptional(x.Query, visit)
	case *Like:
		walkEach(visit, x.X, x.Pattern, x.Escape)
	case *Exists:
		Walk(x.Query, visit)
	case *Subquery:
		Walk(x.Query, visit)
	case *Case:
		Walk(x.Operand, visit)
		walkAll(x.Whens, visit)
		Walk(x.Else, visit)
	case *Cast:
		Walk(x.X, visit)
		walkAll(x.Rest, visit)
	case *Extract:
		Walk(x.X, visit)
	case *AtTimeZone:
		walkEach(visit, x.X, x.Zone)
	case *Call:
		walkEach(visit, x.Args...)
		walkAll(x.WithinGroup, visit)
		walkOptional(x.Keep, visit)
		Walk(x.Filter, visit)
		walkOptional(x.Over, visit)
	case *Phrase:
		Walk(x.X, visit)
	case *NamedArg:
		Walk(x.X, visit)
	}
}

// WalkBlock is Walk without entering subqueries.
func WalkBlock(n Node, visit func(Node) bool) {
	Walk(n, func(n Node) bool {
		_, nested := n.(*Query)
		return !nested && visit(n)
	})
}
