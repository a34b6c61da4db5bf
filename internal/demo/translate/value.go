package translate

import (
	"cmp"
	"strconv"
	"strings"

	"nsx/internal/demo/oracle"
	"nsx/internal/suiteql"
)

func (s *scope) value(x suiteql.Expr) value {
	return s.grouped(func() value { return s.expression(suiteql.Unparen(x)) })
}

func (s *scope) values(list []suiteql.Expr) []value {
	values := make([]value, len(list))
	for i, x := range list {
		values[i] = s.value(x)
	}
	return values
}

func (s *scope) expression(x suiteql.Expr) value {
	switch x := x.(type) {
	case *suiteql.Column:
		return s.column(x)
	case *suiteql.Literal:
		return s.literal(x)
	case *suiteql.Pseudo:
		if x.Name == "rownum" {
			return value{sql: s.rownum(), kind: oracle.Number}
		}
		if x.Name != "level" {
			return apply(oracle.Date, today)
		}
	case *suiteql.Unary:
		if name, ok := map[string]string{"-": "op_negate", "+": "to_number"}[x.Op]; ok {
			return apply(oracle.Number, name, s.value(x.X))
		}
	case *suiteql.Arith:
		result := s.value(x.Terms[0])
		for i, op := range x.Ops {
			result = arithmetic(result, op, s.value(x.Terms[i+1]))
		}
		return result
	case *suiteql.Case:
		return s.choice(x)
	case *suiteql.Cast:
		return s.cast(x)
	case *suiteql.Extract:
		return apply(oracle.Number, "op_extract", text(x.Field), s.value(x.X))
	case *suiteql.Subquery:
		return s.single(x.Query)
	case *suiteql.Call:
		return s.call(x)
	}
	panic(unsupported(s.src.Code(x) + " as a value"))
}

// apply calls one of the functions that the database was given.
func apply(result oracle.Kind, name string, args ...value) value {
	return native(result, oracle.Prefix+name, args...)
}

// native calls one of SQLite's own.
func native(result oracle.Kind, name string, args ...value) value {
	return value{sql: name + "(" + joined(args) + ")", kind: result}
}

func joined(values []value) string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = v.sql
	}
	return strings.Join(list, ", ")
}

func null() value { return value{sql: "NULL"} }

func text(content string) value {
	if content == "" {
		return null()
	}
	return value{sql: suiteql.Quote(content), kind: oracle.Text}
}

func (s *scope) literal(x *suiteql.Literal) value {
	switch number, isNumber := constant(x); {
	case x.Kind == suiteql.Null:
		return null()
	case x.Kind == suiteql.String:
		return text(x.Value)
	case isNumber:
		return value{sql: strconv.FormatFloat(number, 'f', -1, 64), kind: oracle.Number}
	case x.Kind == suiteql.Interval:
		panic(unsupported("INTERVAL"))
	}
	panic(invalid("%s is not a literal of SuiteQL", s.src.Code(x)))
}

// as converts a value as Oracle does when it is given one kind and needs another.
func (v value) as(kind oracle.Kind) value {
	switch {
	case v.kind == kind || v.kind == oracle.Null || kind == oracle.Null:
		return v
	case kind == oracle.Text:
		return apply(kind, "to_char", v)
	case v.kind == oracle.Text && kind == oracle.Number:
		return apply(kind, "to_number", v)
	case v.kind == oracle.Text:
		return apply(kind, "to_date", v)
	}
	panic(inconsistent(kind, v.kind))
}

func inconsistent(expected, got oracle.Kind) refusal {
	return invalid("inconsistent datatypes: expected %s, got %s", expected, got)
}

// sameKind returns the kind of two values that must agree without conversion.
func sameKind(a, b oracle.Kind) oracle.Kind {
	if a != b && a != oracle.Null && b != oracle.Null {
		panic(inconsistent(a, b))
	}
	return cmp.Or(a, b)
}

func arithmetic(left value, op string, right value) value {
	leftDate, rightDate := left.kind == oracle.Date, right.kind == oracle.Date
	name, known := map[string]string{"+": "op_add", "-": "op_subtract", "*": "op_multiply", "/": "op_divide"}[op]
	switch {
	case op == "||":
		return apply(oracle.Text, "concat", left, right)
	case !known:
		panic(invalid("there is no operator %s; use MOD", op))
	case op == "+" && leftDate != rightDate, op == "-" && leftDate && !rightDate:
		return apply(oracle.Date, name, left, right)
	case op == "-" && leftDate, !leftDate && !rightDate:
		return apply(oracle.Number, name, left, right)
	}
	panic(inconsistent(oracle.Number, oracle.Date))
}

func (s *scope) choice(c *suiteql.Case) value {
	var tests []string
	var results []value
	for _, when := range c.Whens {
		if c.Operand == nil {
			tests = append(tests, s.condition(when.Cond))
		} else {
			tests = append(tests, compare(s.value(c.Operand), "=", s.value(when.Cond)))
		}
		results = append(results, s.value(when.Result))
	}
	if c.Else != nil {
		results = append(results, s.value(c.Else))
	}
	return firstOf(tests, results)
}

// firstOf gives the result of the first test that holds. One more result than tests is the default.
func firstOf(tests []string, results []value) value {
	var kind oracle.Kind
	parts := []string{"CASE"}
	for i, result := range results {
		kind = sameKind(kind, result.kind)
		if i < len(tests) {
			parts = append(parts, "WHEN", tests[i], "THEN", result.sql)
		} else {
			parts = append(parts, "ELSE", result.sql)
		}
	}
	return value{sql: strings.Join(parts, " ") + " END", kind: kind}
}

func (s *scope) cast(c *suiteql.Cast) value {
	v := s.value(c.X)
	name, size, sized := strings.Cut(strings.TrimSuffix(c.Type, ")"), "(")
	length, scale, _ := strings.Cut(size, ",")
	if c.Rest == nil {
		switch name {
		case "number", "numeric", "decimal", "integer", "int":
			if name == "number" && !sized {
				return v.as(oracle.Number)
			}
			return apply(oracle.Number, "round", v, text(cmp.Or(scale, "0")))
		case "varchar", "varchar2", "nvarchar2":
			length, _, _ = strings.Cut(length, " ")
			return apply(oracle.Text, "substr", v, text("1"), text(cmp.Or(length, "4000")))
		case "date", "timestamp":
			return v.as(oracle.Date)
		}
	}
	panic(unsupported(s.src.Code(c)))
}

// single is a subquery used as a value. A second row is an error, where SQLite would take the first.
func (s *scope) single(q *suiteql.Query) value {
	rows := s.query(q, uncapped)
	if len(rows.columns) != 1 {
		panic(invalid("a subquery that is used as a value has %d columns", len(rows.columns)))
	}
	only := rows.columns[0]
	return value{sql: "(SELECT " + oracle.Prefix + onlyRow + "(max(c0), count(*)) FROM (" + rows.sql + "))", kind: only.kind, origin: only.origin}
}
