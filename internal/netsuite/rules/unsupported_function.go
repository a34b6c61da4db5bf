package rules

import (
	"slices"
	"strings"

	"nsx/internal/suiteql"
)

var unsupportedFunction = Rule{
	Name: "unsupported-function", Action: Deny,
	Summary:  "A function from another dialect of SQL",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Use the Oracle equivalent.",
	Wrong:    "SELECT LEFT(acctnumber, 2), IFNULL(parent, 0) FROM account",
	Right:    "SELECT SUBSTR(acctnumber, 1, 2), NVL(parent, 0) FROM account",
	Evidence: oracleDocs,

	check: func(p *pass) {
		for _, call := range each[*suiteql.Call](p) {
			if use := replacementFor(call.Name); use != "" {
				name := p.src.At(p.src.Index(call.Start))
				p.report(name, lacksFunction(call.Name, use), p.rewriteCall(call, name, use)...)
			}
		}
	},
	scan: func(p *pass) {
		for i := range p.src.Tokens {
			t, before := p.src.At(i), p.src.At(i-1)
			if t.Kind != suiteql.Word || !p.src.At(i+1).Is("(") || p.src.At(i+2).Is("+") || before.Is(".") || before.Is("as") || before.Is("::") {
				continue
			}
			if use := replacementFor(t.Text); use != "" {
				p.report(t, lacksFunction(t.Text, use))
			}
		}
	},
}

func lacksFunction(name, use string) string {
	return "SuiteQL has no " + strings.ToUpper(name) + "; it has " + use + "."
}

func replacementFor(function string) string {
	switch function {
	case "left", "right", "substring":
		return "SUBSTR"
	case "charindex", "locate", "position":
		return "INSTR"
	case "char_length", "character_length":
		return "LENGTH"
	case "ceiling":
		return "CEIL"
	case "lcase":
		return "LOWER"
	case "ucase":
		return "UPPER"
	case "char":
		return "CHR"
	case "datediff":
		return "d1 - d2 for days, and MONTHS_BETWEEN"
	case "convert":
		return "TO_CHAR, TO_NUMBER and TO_DATE"
	case "isnull", "ifnull":
		return "NVL"
	case "now", "getdate":
		return "SYSDATE"
	case "repeat", "cot", "bit_length", "bit_xor_agg":
		return "no function like it"
	}
	return ""
}

func (p *pass) rewriteCall(call *suiteql.Call, name *suiteql.Token, use string) []edit {
	rename := replace(name, use)
	switch n := len(call.Args); {
	case use == "SYSDATE" && n == 0:
		return []edit{replace(call, use)}
	case use == "NVL" && n == 2, n == 1 && slices.Contains([]string{"LENGTH", "CEIL", "LOWER", "UPPER", "CHR"}, use):
		return []edit{rename}
	case call.Name == "substring" && n >= 2:
		return append(phrasesToCommas(call.Args), rename)
	case call.Name == "left" && n == 2:
		return []edit{rename, insert(call.Args[1].Pos().Start, "1, ")}
	case p.hasPlaceholder(call.Start, call.End): // the rest move or repeat arguments
	case call.Name == "right" && n == 2 && as[*suiteql.Column](call.Args[0]) != nil:
		// SUBSTR gives NULL where it is asked for more characters than there are.
		return append(wrap(call.Args[1], "-LEAST(", ", LENGTH("+p.code(call.Args[0])+"))"), rename)
	case use == "INSTR" && n >= 2:
		haystack := call.Args[1]
		if in, ok := haystack.(*suiteql.Phrase); ok {
			haystack = in.X
		}
		if haystack != nil {
			both := suiteql.Span{Start: call.Args[0].Pos().Start, End: haystack.Pos().End}
			return []edit{rename, replace(both, p.code(haystack)+", "+p.code(call.Args[0]))}
		}
	case call.Name == "datediff":
		return p.daysBetween(call)
	}
	return nil
}

// phrasesToCommas turns (a FROM 1 FOR 2) into (a, 1, 2).
func phrasesToCommas(args []suiteql.Expr) []edit {
	var edits []edit
	for i, arg := range args[1:] {
		if phrase, ok := arg.(*suiteql.Phrase); ok && phrase.X != nil {
			words := suiteql.Span{Start: args[i].Pos().End, End: phrase.X.Pos().Start}
			edits = append(edits, replace(words, choose(i == 0 && phrase.Words == "for", ", 1, ", ", ")))
		}
	}
	return edits
}

// daysBetween rewrites MySQL's DATEDIFF(end, start) and SQL Server's DATEDIFF(day, start, end).
func (p *pass) daysBetween(call *suiteql.Call) []edit {
	dates := call.Args
	if len(dates) == 3 {
		unit := strings.ToLower(strings.Trim(p.code(suiteql.Unparen(dates[0])), "'"))
		if unit != "day" && unit != "dd" && unit != "d" {
			return nil
		}
		dates = []suiteql.Expr{dates[2], dates[1]}
	}
	if len(dates) != 2 || as[*suiteql.Literal](dates[0]) != nil || as[*suiteql.Literal](dates[1]) != nil {
		return nil
	}
	return []edit{replace(call, "(TRUNC("+p.code(dates[0])+") - TRUNC("+p.code(dates[1])+"))")}
}
