package translate

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/demo/oracle"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

func (s *scope) call(c *suiteql.Call) value {
	switch {
	case c.Keep != nil || c.Filter != nil || c.Options != "":
		panic(unsupported("KEEP, FILTER or IGNORE NULLS"))
	case c.Over != nil || isAggregate(c):
		return s.aggregate(c)
	case c.Distinct || c.WithinGroup != nil:
		panic(noFunction(c.Name))
	case c.Name == "grouping":
		return s.grouping(c)
	case c.Name == "trim":
		return s.trim(c.Args)
	case strings.HasPrefix(c.Name, "builtin."):
		return builtin(c.Name, s.values(c.Args))
	}
	args := s.values(c.Args)
	switch c.Name {
	case "nvl":
		takes(c.Name, args, 2, 2)
		return native(cmp.Or(args[0].kind, args[1].kind), "coalesce", asFirst(args)...)
	case "coalesce", "nullif":
		takes(c.Name, args, 2, maxList)
		var kind oracle.Kind
		for _, arg := range args {
			kind = sameKind(kind, arg.kind)
		}
		return native(kind, c.Name, args...)
	case "nvl2":
		takes(c.Name, args, 3, 3)
		return firstOf([]string{args[0].sql + " IS NOT NULL"}, asFirst(args[1:]))
	case "greatest", "least":
		takes(c.Name, args, 2, maxList)
		return native(args[0].kind, map[string]string{"greatest": "max", "least": "min"}[c.Name], asFirst(args)...)
	case "decode":
		takes(c.Name, args, 3, maxList)
		return decode(args[0], args[1:])
	}
	return s.scalar(c.Name, args...)
}

func (s *scope) scalar(name string, args ...value) value {
	at := slices.IndexFunc(s.functions, func(f oracle.Function) bool { return f.Name == name })
	if at < 0 || strings.HasPrefix(name, "op_") {
		panic(noFunction(name))
	}
	f := s.functions[at]
	takes(name, args, f.Least, f.Most)
	if f.Result == oracle.Null && args[0].kind == oracle.Date {
		return apply(oracle.Date, name, args...)
	}
	return apply(cmp.Or(f.Result, oracle.Number), name, args...)
}

func noFunction(name string) refusal { return unsupported("the function " + strings.ToUpper(name)) }

func takes(name string, args []value, least, most int) {
	if len(args) < least || len(args) > most {
		panic(invalid("%s cannot take %s", strings.ToUpper(name), table.Count(len(args), "argument")))
	}
}

// asFirst converts values to the kind of the first that has one.
func asFirst(values []value) []value {
	var kind oracle.Kind
	converted := make([]value, len(values))
	for i, v := range values {
		kind = cmp.Or(kind, v.kind)
		converted[i] = v.as(kind)
	}
	return converted
}

// decode differs from CASE in that NULL matches NULL.
func decode(subject value, rest []value) value {
	var tests []string
	var results []value
	for ; len(rest) >= 2; rest = rest[2:] {
		tests, results = append(tests, compare(subject, "IS", rest[0])), append(results, rest[1])
	}
	return firstOf(tests, asFirst(append(results, rest...)))
}

// trim reads TRIM([LEADING | TRAILING | BOTH] [characters] FROM text), and TRIM(text).
func (s *scope) trim(args []suiteql.Expr) value {
	if len(args) == 1 {
		return s.scalar("trim", s.value(args[0]))
	}
	if len(args) == 2 {
		name, characters := "trim", args[0]
		if side, ok := characters.(*suiteql.Phrase); ok {
			name, characters = map[string]string{"leading": "ltrim", "trailing": "rtrim", "both": "trim"}[side.Words], side.X
		}
		if from, ok := args[1].(*suiteql.Phrase); ok && from.Words == "from" {
			if characters == nil {
				return s.scalar(name, s.value(from.X))
			}
			return s.scalar(name, s.value(from.X), s.value(characters))
		}
	}
	panic(invalid("TRIM takes a text, or characters FROM a text"))
}
