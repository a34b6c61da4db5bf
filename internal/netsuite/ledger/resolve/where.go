package resolve

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const whereForms = `Write conditions as in "department=Sales,Marketing; class!=Gear; location=blank"`

// Condition is one test of a where, before its values are looked up.
type Condition struct {
	Dimension Dimension
	Not       bool
	// Values are alternatives. One that was not quoted may itself be a list, since a name can have a comma.
	Values []string
}

// Where reads conditions, all of which must hold. Two that each allow values of one dimension are joined.
func Where(text string, allowed ...Dimension) (conditions []Condition, err error) {
	if err := checkLength("where", text); err != nil {
		return nil, err
	}
	clauses, err := clausesOf(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	for _, clause := range clauses {
		condition, err := conditionOf(clause, allowed)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(conditions, func(c Condition) bool { return c.Dimension == condition.Dimension && c.Not == condition.Not })
		if at < 0 {
			conditions = append(conditions, condition)
		} else {
			conditions[at].Values = append(conditions[at].Values, condition.Values...)
		}
	}
	return conditions, nil
}

// clausesOf splits where a separator is followed by a new condition, so that "customer=Marks and Spencer" stays whole.
func clausesOf(text string) (clauses []string, err error) {
	if object := gjson.Parse(text); object.IsObject() && gjson.Valid(text) {
		for name, values := range object.ForEach {
			for _, value := range values.Array() {
				clauses = append(clauses, name.Str+"="+value.String())
			}
		}
		return clauses, nil
	}
	start, isQuoted := 0, false
	for at, r := range text {
		isQuoted = isQuoted != (r == '"')
		if isQuoted || at < start {
			continue
		}
		if rest, ok := cutPrefix(text[at:], " or "); ok && startsCondition(rest) {
			if !slices.Equal(dimensionsNamed(headOf(rest).name), dimensionsNamed(headOf(text[start:]).name)) {
				return nil, refusef(`where cannot join two dimensions with "or"`).hinting("Ask twice, or use SuiteQL")
			}
		}
		rest, ok := cutPrefix(text[at:], ";", "\n")
		if !ok {
			rest, ok = cutPrefix(text[at:], ", and ", ",", " and ", " or ", "&&", "&")
			ok = ok && startsCondition(rest)
		}
		if ok {
			clauses = append(clauses, text[start:at])
			start = len(text) - len(rest)
		}
	}
	return filter(append(clauses, text[start:]), func(clause string) bool { return strings.TrimSpace(clause) != "" }), nil
}

// head is a clause cut at its operator.
type head struct {
	name, operator, rest string
}

func headOf(clause string) head {
	for at := range clause {
		for _, operator := range []string{"!=", "<>", "==", "<", ">", "~", "=", ":", " is not ", " not in ", " not ", " except ", " is ", " in ", " like ", " contains "} {
			if rest, ok := cutPrefix(clause[at:], operator); ok {
				return head{strings.TrimSpace(clause[:at]), strings.TrimSpace(operator), strings.TrimSpace(rest)}
			}
		}
	}
	return head{}
}

// startsCondition takes any one word before a sign, so that an unknown dimension is refused and not read as a value.
func startsCondition(text string) bool {
	h := headOf(text)
	isWord := h.name != "" && !strings.ContainsFunc(h.name, func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
	return dimensionsNamed(h.name) != nil && !strings.HasPrefix(text[strings.Index(text, h.name)+len(h.name):], " : ") ||
		isWord && strings.ContainsAny(h.operator, "=<>")
}

func conditionOf(clause string, allowed []Dimension) (Condition, error) {
	clause = strings.TrimSpace(clause)
	h := headOf(clause)
	if first, rest, _ := strings.Cut(clause, " "); dimensionsNamed(h.name) == nil && dimensionsNamed(first) != nil && rest != "" {
		h = head{first, "=", rest}
	} else if isOneOf(first, "no|without") && dimensionsNamed(rest) != nil {
		h = head{rest, "=", blankWord}
	}
	if dimension := dimensionOfValue(clause); dimension != "" {
		h = head{string(dimension), "=", clause}
	} else if isOneOf(h.name, "status") && dimensionOfValue(h.rest) == Bucket {
		h.name = string(Bucket)
	} else if h.operator == ">" && slices.Contains(dimensionsNamed(h.name), Bucket) {
		h = head{h.name, "=", "over " + h.rest}
	}
	if h.name == "" {
		return Condition{}, refusef("%s is not a condition", quote(clause)).hinting(whereForms)
	}
	dimension, err := dimensionNamed("where", h.name, allowed)
	if err != nil {
		return Condition{}, err
	}
	if slices.Contains([]string{"<", ">", "~", "like", "contains"}, h.operator) {
		return Condition{}, refusef("where takes = and !=, and not %s", quote(h.operator)).hinting("A clear part of a name will do after =; anything else needs SuiteQL")
	}
	isNot := slices.Contains([]string{"!=", "<>", "is not", "not in", "not", "except"}, h.operator)
	return Condition{Dimension: dimension, Not: isNot, Values: valuesOf(h.rest)}, nil
}

// dimensionOfValue knows the values that are a condition by themselves.
func dimensionOfValue(words string) Dimension {
	days, _ := cutSuffix(words, " days overdue", " days")
	switch {
	case isOneOf(days, "overdue|past due|late|current|not due|not yet due|not overdue|over 30|over 60|over 90"):
		return Bucket
	case isOneOf(words, "open|unpaid|outstanding|paid|pending|pending approval|unapproved"):
		return Status
	}
	return ""
}

func valuesOf(text string) []string {
	for _, brackets := range []string{"()", "[]"} {
		if len(text) > 1 && text[0] == brackets[0] && text[len(text)-1] == brackets[1] && !strings.EqualFold(text, blankWord) {
			text = strings.TrimSpace(text[1 : len(text)-1])
		}
	}
	for _, mark := range []string{`"`, "'"} {
		if len(text) > 2 && strings.HasPrefix(text, mark) && strings.HasSuffix(text, mark) {
			return splitAt(text[1:len(text)-1], mark+","+mark, mark+", "+mark, mark+" or "+mark)
		}
	}
	if strings.Trim(text, `"' `) == "" {
		return []string{blankWord}
	}
	return []string{text}
}
