package exactsql

import (
	"strings"

	"nsx/internal/sqltoken"
)

// rewrite turns a statement's arithmetic into calls of the exact functions:
// SQLite lets a program replace SUM, but not the minus in debit - credit. It
// knows operands and operators only, and copies every other token.
func rewrite(tokens []token) string {
	r := rewriter{tokens: tokens}
	var parts []string
	for !r.done() {
		parts = append(parts, r.until(")"), r.take())
	}
	return strings.Join(parts, " ")
}

type rewriter struct {
	tokens []token
	at     int
}

func (r *rewriter) done() bool { return r.at >= len(r.tokens) }

func (r *rewriter) peek(ahead int) token {
	if r.at+ahead >= len(r.tokens) {
		return token{}
	}
	return r.tokens[r.at+ahead]
}

func (r *rewriter) take() string {
	taken := r.peek(0).Text
	r.at++
	return taken
}

// until rewrites everything before a closing token.
func (r *rewriter) until(closer string) string {
	var parts []string
	for !r.done() && !r.peek(0).Is(closer, ")") {
		if r.operandAt(0) {
			parts = append(parts, r.expression(1))
		} else {
			parts = append(parts, r.take())
		}
	}
	return strings.Join(parts, " ")
}

func (r *rewriter) operandAt(ahead int) bool {
	for r.peek(ahead).Is("-", "+", "~") {
		ahead++
	}
	next := r.peek(ahead)
	return next.Is("(") || next.Kind != sqltoken.Symbol && next.Kind != sqltoken.Blank && !startsClause(next)
}

// binding returns how tightly an operator holds its operands, 0 for any other token.
func binding(operator token) int {
	switch {
	case operator.Is("+", "-"):
		return 1
	case operator.Is("*", "/", "%"):
		return 2
	case operator.Is("||", "->", "->>"):
		return 3
	}
	return 0
}

func (r *rewriter) expression(loosest int) string {
	left := r.operand()
	for binding(r.peek(0)) >= loosest && r.operandAt(1) {
		strength, operator := binding(r.peek(0)), r.take()
		right := r.expression(strength + 1)
		if function := operatorFunction(operator); function != "" {
			left = function + "(" + left + ", " + right + ")"
		} else {
			left += " " + operator + " " + right
		}
	}
	return left
}

func (r *rewriter) operand() string {
	var parts []string
	for r.peek(0).Is("-", "+", "~") {
		parts = append(parts, r.take())
	}
	parts = append(parts, r.primary())
	for r.peek(0).Is("COLLATE") {
		parts = append(parts, r.take(), r.take())
	}
	return strings.Join(parts, " ")
}

func (r *rewriter) primary() string {
	switch first := r.peek(0); {
	case first.Is("("):
		return r.enclosed(")")
	case first.Is("CASE"):
		return r.enclosed("END")
	case first.Kind == sqltoken.Literal && isWideLiteral(first.Text):
		return literalFunction + "('" + r.take() + "')"
	case first.Kind == sqltoken.Literal || first.IsText():
		return r.take()
	}
	path := []string{r.take()}
	for r.peek(0).Is(".") {
		path = append(path, r.take(), r.take())
	}
	name := strings.Join(path, "")
	if !r.peek(0).Is("(") {
		return name
	}
	call := name + r.enclosed(")")
	if r.peek(0).Is("FILTER") && r.peek(1).Is("(") {
		call += " " + r.take() + " " + r.enclosed(")")
	}
	if r.peek(0).Is("OVER") && r.operandAt(1) {
		call += " " + r.take() + " " + r.primary()
	}
	return call
}

func (r *rewriter) enclosed(closer string) string {
	return r.take() + " " + r.until(closer) + " " + r.take()
}

// isWideLiteral reports whether SQLite would lose digits in reading a number.
func isWideLiteral(literal string) bool {
	return strings.Contains(literal, ".") && strings.Trim(literal, "0123456789.") == "" && significantDigits(literal) > safeDigits
}
