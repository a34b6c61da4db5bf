package suiteql

// Expr is a value or a condition.
type Expr interface {
	Node
	expr()
}

// Column is a column reference such as t.id.
type Column struct {
	Span
	Path  []Ident // the qualifiers, if any
	Name  Ident
	Outer bool // followed by (+)
}

// Qualifier returns the table name or alias before the column's name, or "".
func (c *Column) Qualifier() string { return lastName(c.Path) }

// Star is * or t.*, in a select list or as the argument of COUNT.
type Star struct {
	Span
	Path []Ident
}

// Qualifier returns the table name or alias before the star, or "".
func (s *Star) Qualifier() string { return lastName(s.Path) }

func lastName(path []Ident) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Name
}

// Pseudo is a value named by a bare keyword: rownum, level, sysdate, systimestamp,
// current_date, current_timestamp or localtimestamp.
type Pseudo struct {
	Span
	Name string
}

// LiteralKind is the type of a Literal.
type LiteralKind uint8

// The kinds of literal.
const (
	Null LiteralKind = iota
	String
	Number
	Bool // "true" or "false"
	Date
	Timestamp
	Interval
)

// Literal is a constant. A negative number is a Unary minus on one.
type Literal struct {
	Span
	Kind  LiteralKind
	Value string
	Unit  string // of an Interval, in lower case: "day", "year(2) to month"
}

// Param is a placeholder for a value.
type Param struct {
	Span
	Text string
}

// Paren is an expression in brackets.
type Paren struct {
	Span
	X Expr
}

// Tuple is a bracketed list of no expression, or of two or more.
type Tuple struct {
	Span
	Items []Expr
}

// Unary applies "not", "-", "+", "prior" or "connect_by_root".
type Unary struct {
	Span
	Op string
	X  Expr
}

// Logical joins two or more conditions by one operator, "and" or "or".
type Logical struct {
	Span
	Op    string
	Terms []Expr
}

// Arith is a left-to-right chain of operators of one precedence: + - || or
// * / %. Ops[i] follows Terms[i].
type Arith struct {
	Span
	Terms []Expr
	Ops   []string
}

// Compare applies =, <>, <, <=, >, >=, "is distinct from" or "is not distinct
// from". Every spelling of not-equal reads as <>. ANY, SOME and ALL are calls on the right.
type Compare struct {
	Span
	Op          string
	Left, Right Expr
}

// Is tests X IS [NOT] What, where What is "null", "true", "false" or "nan".
type Is struct {
	Span
	X    Expr
	Not  bool
	What string
}

// Between tests X [NOT] BETWEEN Low AND High.
type Between struct {
	Span
	X, Low, High Expr
	Not          bool
}

// In tests X [NOT] IN a Query or, where that is nil, a List.
type In struct {
	Span
	X     Expr
	Not   bool
	List  []Expr
	Query *Query
}

// Like tests X [NOT] LIKE Pattern [ESCAPE Escape]. Op is "like" or a variant of it.
type Like struct {
	Span
	Op                 string
	X, Pattern, Escape Expr
	Not                bool
}

// Exists tests whether a query has rows.
type Exists struct {
	Span
	Query *Query
}

// Subquery is a bracketed query used as a value.
type Subquery struct {
	Span
	Query *Query
}

// Case is a CASE expression. Operand and Else may be nil.
type Case struct {
	Span
	Operand Expr
	Whens   []*When
	Else    Expr
}

// When is one branch of a Case.
type When struct {
	Span
	Cond, Result Expr
}

// Cast is CAST(X AS Type), with Type in lower case: "number(10,2)".
type Cast struct {
	Span
	X    Expr
	Type string
	Rest []Expr // a DEFAULT … ON CONVERSION ERROR phrase, and formats
}

// Extract is EXTRACT(Field FROM X).
type Extract struct {
	Span
	Field string
	X     Expr
}

// AtTimeZone is X AT TIME ZONE Zone, or X AT LOCAL where Zone is nil.
type AtTimeZone struct {
	Span
	X, Zone Expr
}

// Call applies a function.
type Call struct {
	Span
	Name        string // in lower case, with its namespace: "builtin.df"
	Distinct    bool
	Args        []Expr
	Options     string // words after the arguments: "ignore nulls", "from last"
	WithinGroup []*OrderItem
	Keep        *Keep
	Filter      Expr
	Over        *Window
}

// Phrase is an argument that keywords introduce, not a comma: the "leading" and
// "from" parts of TRIM, "default", "on conversion error", "ignore nulls". X may be nil.
type Phrase struct {
	Span
	Words string
	X     Expr
}

// NamedArg is an argument written Name => X.
type NamedArg struct {
	Span
	Name Ident
	X    Expr
}

// Keep is KEEP (DENSE_RANK FIRST|LAST ORDER BY …).
type Keep struct {
	Span
	Last    bool
	OrderBy []*OrderItem
}

// Window is what follows OVER. Frame is "rows", "range", "groups" or "", and has
// one bound, or two after BETWEEN. A bound's Words follow its X: "preceding",
// "following", "unbounded preceding", "unbounded following" or "current row".
type Window struct {
	Span
	PartitionBy []Expr
	OrderBy     []*OrderItem
	Frame       string
	Bounds      []*Phrase
}

func (*Column) expr()     {}
func (*Star) expr()       {}
func (*Pseudo) expr()     {}
func (*Literal) expr()    {}
func (*Param) expr()      {}
func (*Paren) expr()      {}
func (*Tuple) expr()      {}
func (*Unary) expr()      {}
func (*Logical) expr()    {}
func (*Arith) expr()      {}
func (*Compare) expr()    {}
func (*Is) expr()         {}
func (*Between) expr()    {}
func (*In) expr()         {}
func (*Like) expr()       {}
func (*Exists) expr()     {}
func (*Subquery) expr()   {}
func (*Case) expr()       {}
func (*Cast) expr()       {}
func (*Extract) expr()    {}
func (*AtTimeZone) expr() {}
func (*Call) expr()       {}
func (*Phrase) expr()     {}
func (*NamedArg) expr()   {}

// Unparen returns x without the brackets round it.
func Unparen(x Expr) Expr {
	for {
		p, ok := x.(*Paren)
		if !ok {
			return x
		}
		x = p.X
	}
}
