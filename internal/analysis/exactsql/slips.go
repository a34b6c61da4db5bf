package exactsql

import "slices"

// Slips are the forms of a statement that can make a total wrong. Names are in lower case.
type Slips struct {
	// Excluding are the names tested by <> or NOT IN, and nowhere for NULL.
	Excluding []string
	// Unsigned are the names under ABS inside a sum, and Averaged those that AVG reads alone.
	Unsigned, Averaged []string
	// Merges is DISTINCT or UNION if one drops equal amounts before a sum.
	Merges string
	// AveragesAverages is set if AVG reads the statement's own averages or ratios of totals.
	AveragesAverages bool
	// CountsZeros is set for COUNT(CASE … ELSE 0 END).
	CountsZeros bool
}

// Slips looks for them in a statement that totals.
func (s *Statement) Slips() Slips {
	var slips Slips
	whole := item(s.tokens)
	if len(whole.calls("SUM", "TOTAL", "AVG", "COUNT")) == 0 {
		return slips
	}
	slips.Excluding, slips.Merges = whole.excluding(), s.merges()
	for _, sum := range whole.sums() {
		for _, abs := range sum.arguments.calls("ABS") {
			if !sum.arguments.has("CASE") && !whole.has("<", ">", "/") {
				slips.Unsigned = append(slips.Unsigned, abs.arguments.names()...)
			}
		}
	}
	all, _ := s.selects()
	for _, mean := range whole.calls("AVG") {
		names := mean.arguments.names()
		if len(names) != 1 {
			continue
		}
		slips.Averaged = append(slips.Averaged, names[0])
		slips.AveragesAverages = slips.AveragesAverages || slices.ContainsFunc(all, func(it item) bool {
			isOwn := slices.Contains(it.names(), names[0]) // AVG(a) AS a
			return !isOwn && it.alias() == names[0] && (len(it.calls("AVG")) > 0 || it.has("/") && len(it.sums()) > 1)
		})
	}
	for _, count := range whole.calls("COUNT") {
		last := len(count.arguments) - 1
		slips.CountsZeros = slips.CountsZeros || last > 2 && count.arguments[last-2].Is("ELSE") && count.arguments[last-1].Text == "0"
	}
	return slips
}

func (it item) names() (names []string) {
	for _, ref := range it.references() {
		names = append(names, ref.name)
	}
	return names
}

func (it item) excluding() []string {
	var names, tested []string
	for at := 0; at+2 < len(it); at++ {
		name, next := nameOf(it[at]), it[at+1]
		switch {
		case name == "":
		case next.Is("IS", "ISNULL", "NOTNULL"), next.Is("<>", "!=") && it[at+2].Text == "''":
			tested = append(tested, name)
		case next.Is("<>", "!=") && it[at+2].Text != "0", next.Is("NOT") && it[at+2].Is("IN", "LIKE"):
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(tested, name) })
}

// merges takes a UNION of lone columns for one that has no id beside its amounts.
func (s *Statement) merges() string {
	for at := 0; at+2 < len(s.tokens); at++ {
		switch t := s.tokens[at]; {
		case t.Is("SUM", "TOTAL", "AVG") && s.tokens[at+2].Is("DISTINCT"):
			return "DISTINCT"
		case t.Is("UNION") && s.tokens[at+1].Is("SELECT") && len(item(s.tokens[:at]).sums()) > 0:
			if items, _ := list(s.tokens[at+2:]); len(items) == 1 && !items[0].has("*") && len(items[0].sums()) == 0 {
				return "UNION"
			}
		}
	}
	return ""
}

// subtracts reports whether the item takes one value from another, and negates nothing else.
func (it item) subtracts() bool {
	minuses := slices.DeleteFunc(slices.Clone(it), func(t token) bool { return !t.Is("-") })
	return len(minuses) == 1 && !it[0].Is("-") && !it.has("ABS", "+")
}
