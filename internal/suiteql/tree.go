package suiteql

// Node is any part of the syntax tree. Chains of AND, OR, arithmetic, joins and
// set operators are flat lists, so a tree is only as deep as its query's nesting.
type Node interface{ Pos() Span }

// Ident is a name. The zero value stands for a name that is absent.
type Ident struct {
	Span
	Name   string // in lower case: SuiteQL ignores the case of names, quoted or not
	Text   string // as written, without its quotes
	Quoted bool
}

// Body is what yields a query's rows: a *Select, a *SetOp or a bracketed *Query.
type Body interface {
	Node
	body()
}

// Query is a body with the clauses that stand round it.
type Query struct {
	Span
	With     []*CTE
	Body     Body
	OrderBy  []*OrderItem
	Siblings bool // ORDER SIBLINGS BY
	Offset   *RowCount
	Fetch    *RowCount
	Limit    *RowCount
}

// CTE is one named query of a WITH clause.
type CTE struct {
	Span
	Name    Ident
	Columns []Ident
	Query   *Query
}

// RowCount is a whole TOP, OFFSET, FETCH or LIMIT clause.
type RowCount struct {
	Span
	Count    Expr // nil in FETCH FIRST ROW ONLY and LIMIT ALL
	Percent  bool
	WithTies bool
}

// OrderItem is one sort key.
type OrderItem struct {
	Span
	X     Expr
	Desc  bool
	Nulls string // "first", "last" or ""
}

// SetOp joins two or more bodies, left to right. Ops[i] follows Operands[i] and is
// "union", "intersect", "minus" or "except", each with or without " all".
type SetOp struct {
	Span
	Operands []Body
	Ops      []string
}

// Select is one SELECT block.
type Select struct {
	Span
	Distinct  bool
	Top       *RowCount
	Items     []*Item
	From      []TableExpr // separated by commas; empty without FROM
	Where     Expr
	StartWith Expr
	ConnectBy Expr
	NoCycle   bool
	GroupBy   []Expr // ROLLUP, CUBE and GROUPING SETS are calls
	Having    Expr
}

// Item is an entry of a select list.
type Item struct {
	Span
	X     Expr
	Alias Ident
}

// TableExpr is a source of rows: a *Table, *Derived, *Join, *ParenTable or *Pivot.
type TableExpr interface {
	Node
	tableExpr()
}

// Table names a table or CTE.
type Table struct {
	Span
	Schema []Ident
	Name   Ident
	Alias  Ident
}

// Derived is a subquery in FROM, or a table function (then Call is set, not Query).
type Derived struct {
	Span
	Lateral bool
	Query   *Query
	Call    *Call
	Alias   Ident
	Columns []Ident
}

// ParenTable is a table or join in brackets.
type ParenTable struct {
	Span
	X     TableExpr
	Alias Ident
}

// Join is a table followed by one or more joins, left to right.
type Join struct {
	Span
	First TableExpr
	Steps []*JoinStep
}

// JoinKind says how a JoinStep joins. Its value is the SQL for it.
type JoinKind string

// The kinds of join.
const (
	InnerJoin  JoinKind = "JOIN"
	LeftJoin   JoinKind = "LEFT JOIN"
	RightJoin  JoinKind = "RIGHT JOIN"
	FullJoin   JoinKind = "FULL JOIN"
	CrossJoin  JoinKind = "CROSS JOIN"
	CrossApply JoinKind = "CROSS APPLY"
	OuterApply JoinKind = "OUTER APPLY"
)

// JoinStep joins one more table to all that precede it.
type JoinStep struct {
	Span
	Kind    JoinKind
	Natural bool
	Table   TableExpr
	On      Expr
	Using   []Ident
}

// Pivot is X PIVOT (Values FOR For IN (In)), or the same with UNPIVOT.
type Pivot struct {
	Span
	X      TableExpr
	Op     string // "pivot", "unpivot", "unpivot include nulls" or "unpivot exclude nulls"
	Values []*Item
	For    Expr
	In     []*Item
	Alias  Ident
}

func (*Query) body()  {}
func (*SetOp) body()  {}
func (*Select) body() {}

func (*Table) tableExpr()      {}
func (*Derived) tableExpr()    {}
func (*ParenTable) tableExpr() {}
func (*Join) tableExpr()       {}
func (*Pivot) tableExpr()      {}
