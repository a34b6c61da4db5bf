package oracle

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxText is the length of Oracle's longest VARCHAR2.
const maxText = 4000

func textFunctions() []Function {
	text := func(name string, least, most int, eval func(*Args) any) Function {
		return Function{Name: name, Least: least, Most: most, Result: Text, Eval: eval}
	}
	return []Function{
		text("upper", 1, 1, func(a *Args) any { return strings.ToUpper(a.Text(0)) }),
		text("lower", 1, 1, func(a *Args) any { return strings.ToLower(a.Text(0)) }),
		text("initcap", 1, 1, func(a *Args) any { return initcap(a.Text(0)) }),
		text("trim", 1, 2, func(a *Args) any { return strings.Trim(a.Text(0), a.textOr(1, " ")) }),
		text("ltrim", 1, 2, func(a *Args) any { return strings.TrimLeft(a.Text(0), a.textOr(1, " ")) }),
		text("rtrim", 1, 2, func(a *Args) any { return strings.TrimRight(a.Text(0), a.textOr(1, " ")) }),
		text("chr", 1, 1, func(a *Args) any { return string(rune(a.Int(0))) }),
		text("substr", 2, 3, substr),
		text("lpad", 2, 3, func(a *Args) any { kept, filling := pad(a); return filling + kept }),
		text("rpad", 2, 3, func(a *Args) any { kept, filling := pad(a); return kept + filling }),
		text("to_char", 1, 2, toChar),
		{Name: "concat", Least: 2, Most: 2, Result: Text, TakesNull: true, Eval: func(a *Args) any { return a.fitted(a.Text(0) + a.Text(1)) }},
		{Name: "replace", Least: 2, Most: 3, Result: Text, TakesNull: true, Eval: replace},
		{Name: "length", Least: 1, Most: 1, Result: Number, Eval: func(a *Args) any { return utf8.RuneCountInString(a.Text(0)) }},
		{Name: "instr", Least: 2, Most: 4, Result: Number, Eval: instr},
		{Name: "regexp_like", Least: 2, Most: 3, Result: Number, Eval: regexpLike},
	}
}

func (a *Args) fitted(text string) any {
	if utf8.RuneCountInString(text) > maxText {
		return a.Fail("the result is longer than %d characters", maxText)
	}
	return text
}

func toChar(a *Args) any {
	switch {
	case !a.Has(1):
		return a.Text(0)
	case a.isDate(0):
		return formatDate(a)
	}
	return formatNumber(a)
}

func initcap(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		wasInWord := inWord
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r)
		if wasInWord {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}

func substr(a *Args) any {
	text, start := []rune(a.Text(0)), a.Int(1)
	switch {
	case start > 0:
		start--
	case start < 0:
		start += len(text)
	}
	length := a.intOr(2, len(text))
	if start < 0 || start >= len(text) || length < 1 {
		return nil
	}
	return string(text[start:min(start+length, len(text))])
}

func pad(a *Args) (kept, filling string) {
	text, width := []rune(a.Text(0)), min(max(a.Int(1), 0), maxText)
	if len(text) >= width {
		return string(text[:width]), ""
	}
	return string(text), string([]rune(strings.Repeat(a.textOr(2, " "), width))[:width-len(text)])
}

func replace(a *Args) any {
	if a.Text(1) == "" {
		return a.Text(0)
	}
	return a.fitted(strings.ReplaceAll(a.Text(0), a.Text(1), a.textOr(2, "")))
}

// instr finds the nth match from a position, going backwards if that is negative.
func instr(a *Args) any {
	text, sought, from, nth := []rune(a.Text(0)), []rune(a.Text(1)), a.intOr(2, 1), a.intOr(3, 1)
	at, step := from-1, 1
	if from < 0 {
		at, step = len(text)+from, -1
	}
	for ; at >= 0 && at < len(text); at += step {
		if slices.Equal(text[at:min(at+len(sought), len(text))], sought) {
			nth--
			if nth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

func regexpLike(a *Args) any {
	flags, known := map[string]string{"c": "", "i": "(?i)"}[a.textOr(2, "c")]
	matches, err := regexp.MatchString(flags+a.Text(1), a.Text(0))
	if err != nil || !known {
		return a.Fail("the regular expression '%s' or its flags are not supported", a.Text(1))
	}
	return matches
}
