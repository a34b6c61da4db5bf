package lineage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// outcome is what a condition comes to on a record. The order makes AND a minimum and OR a maximum.
type outcome uint8

const (
	no outcome = iota
	null
	maybe
	yes
)

func outcomeOf(holds bool) outcome {
	if holds {
		return yes
	}
	return no
}

func (o outcome) not(negate bool) outcome {
	if negate && (o == yes || o == no) {
		return yes - o
	}
	return o
}

type (
	attempt func(model.Record) outcome
	reader  func(model.Record) (string, bool)
)

// trial turns conditions into functions of a record.
type trial struct {
	*Rows
	columnOf func(suiteql.Field) string
}

func undecided(model.Record) outcome { return maybe }

func (t trial) compile(x suiteql.Expr) attempt {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Logical:
		parts := make([]attempt, len(x.Terms))
		for i, term := range x.Terms {
			parts[i] = t.compile(term)
		}
		return combined(parts, x.Op == "or", false)
	case *suiteql.Unary:
		if x.Op == "not" {
			return combined([]attempt{t.compile(x.X)}, true, true)
		}
	case *suiteql.Compare:
		if side, op, other, ok := x.Facing(func(side suiteql.Expr) bool { return t.read(side) != nil }); ok {
			return t.comparison(side, op, other)
		}
	case *suiteql.In:
		if x.Query == nil {
			return combined([]attempt{t.comparison(x.X, "=", x.List...)}, true, x.Not)
		}
	case *suiteql.Between:
		return combined([]attempt{t.comparison(x.X, ">=", x.Low), t.comparison(x.X, "<=", x.High)}, false, x.Not)
	case *suiteql.Like:
		if x.Op == "like" && x.Escape == nil {
			return combined([]attempt{t.comparison(x.X, "like", x.Pattern)}, true, x.Not)
		}
	case *suiteql.Is:
		if read := t.read(x.X); read != nil && x.What == "null" {
			return func(record model.Record) outcome {
				if value, known := read(record); known {
					return outcomeOf(value == "").not(x.Not)
				}
				return maybe
			}
		}
	}
	return undecided
}

func combined(parts []attempt, either, negate bool) attempt {
	return func(record model.Record) outcome {
		result := outcomeOf(!either)
		for _, part := range parts {
			if either {
				result = max(result, part(record))
			} else {
				result = min(result, part(record))
			}
		}
		return result.not(negate)
	}
}

// comparison holds if the subject stands in the relation to any of the values.
func (t trial) comparison(subject suiteql.Expr, op string, values ...suiteql.Expr) attempt {
	read, texts := t.read(subject), make([]string, len(values))
	f, _ := t.a.keyField(subject)
	column := t.columnOf(t.source(f))
	numeric := column == "id"
	for i, value := range values {
		var known bool
		if texts[i], known = t.a.constantText(value); !known || read == nil || strings.HasPrefix(op, "is ") {
			return undecided
		}
		literal, _ := suiteql.Unparen(value).(*suiteql.Literal)
		numeric = numeric || literal != nil && literal.Kind == suiteql.Number
	}
	if column == "status" {
		return statusOf(op, texts)
	}
	return func(record model.Record) outcome {
		switch value, known := read(record); {
		case !known:
			return maybe
		case value == "":
			return null
		case op == "=":
			return outcomeOf(slices.Contains(texts, value))
		default:
			return outcomeOf(stands(value, op, texts[0], numeric))
		}
	}
}

// statusOf rules out the types that no status such as VendBill:A names.
func statusOf(op string, statuses []string) attempt {
	return func(record model.Record) outcome {
		if op != "=" || slices.ContainsFunc(statuses, func(status string) bool {
			code, _, hasCode := strings.Cut(status, ":")
			_, isType := model.FindType(code)
			return !hasCode || !isType || code == model.ValueOf(record, "type")
		}) {
			return maybe
		}
		return no
	}
}

func stands(value, op, other string, numeric bool) bool {
	if op == "like" {
		return IsLike(value, other)
	}
	order := strings.Compare(value, other)
	if numeric {
		left, leftErr := strconv.ParseFloat(value, 64)
		right, rightErr := strconv.ParseFloat(other, 64)
		if leftErr == nil && rightErr == nil {
			order = cmp.Compare(left, right)
		}
	}
	return order < 0 && op[0] == '<' || order > 0 && (op[0] == '>' || op == "<>") || order == 0 && strings.HasSuffix(op, "=")
}

// IsLike matches SQL's pattern, going back only as far as the last %.
func IsLike(value, pattern string) bool {
	text, wanted := []rune(value), []rune(pattern)
	at, next, resume, skipped := 0, 0, -1, 0
	for at < len(text) {
		switch {
		case next < len(wanted) && wanted[next] == '%':
			next++
			resume, skipped = next, at
		case next < len(wanted) && (wanted[next] == '_' || wanted[next] == text[at]):
			at++
			next++
		case resume < 0:
			return false
		default:
			skipped++
			at, next = skipped, resume
		}
	}
	return strings.Trim(string(wanted[next:]), "%") == ""
}

// read returns how to get the value of x from a record, or nil if x is about something else.
func (t trial) read(x suiteql.Expr) reader {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Column:
		if column := t.columnOf(t.a.Base(x)); column != "" {
			return func(record model.Record) (string, bool) { return record.Value(column) }
		}
	case *suiteql.Call:
		if len(x.Args) > 0 {
			return t.readCall(x)
		}
	}
	return nil
}

func (t trial) readCall(c *suiteql.Call) reader {
	var change func(string) string
	switch c.Name {
	case "builtin.df":
		if t.columnOf(t.a.Base(c.Args[0])) == "id" {
			return func(record model.Record) (string, bool) { return record.Value(model.Display) }
		}
	case "upper":
		change = strings.ToUpper
	case "lower":
		change = strings.ToLower
	case "trim", "to_number", "builtin.cf":
		change = strings.TrimSpace
	case "nvl", "coalesce":
		if fallback, known := t.a.constantText(c.Args[len(c.Args)-1]); known && len(c.Args) == 2 {
			change = func(value string) string { return cmp.Or(value, fallback) }
		}
	}
	if change == nil {
		return nil
	}
	inner := t.read(c.Args[0])
	if inner == nil {
		return nil
	}
	return func(record model.Record) (string, bool) {
		value, known := inner(record)
		return change(value), known
	}
}

// constantText returns a fixed value as a record would give it. A subquery that reads one known record is fixed.
func (a *Analysis) constantText(x suiteql.Expr) (string, bool) {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Literal:
		return x.Value, x.Kind == suiteql.String || x.Kind == suiteql.Number
	case *suiteql.Unary:
		n, fixed := suiteql.NumberOf(x)
		return strconv.FormatFloat(n, 'f', -1, 64), fixed
	case *suiteql.Subquery:
		return a.lookUp(a.Result(x.Query))
	}
	day := a.DayOf(x)
	return day.Format(time.DateOnly), !day.IsZero()
}

func (a *Analysis) lookUp(result *suiteql.Result) (string, bool) {
	b := result.Branches[0]
	f := a.Base(b.Items[0].X)
	if a.Directory == nil || len(result.Branches) > 1 || len(b.Relations) != 1 || f.Relation != b.Relations[0] || a.Rows(b) == nil {
		return "", false
	}
	if pick := a.Rows(b).Pick(Origin{Field: f}, f.Table()); pick.Sure && len(pick.Records) == 1 {
		return pick.Records[0].Value(f.Name)
	}
	return "", false
}
