package writes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/table"
)

// promptLine is a sublist line as a prompt shows it.
type promptLine struct {
	*sentLine
	changes []change
	// base is the line that this one changes or, in a transform, is made from.
	base *node
	// subject words the account, item or document that the line is about.
	subject string
	amounts []lineAmount
}

// change returns the change of one of the line's own fields.
func (l promptLine) change(field string) (change, bool) {
	at := slices.IndexFunc(l.changes, func(c change) bool { return strings.EqualFold(c.name, field) && c.path == member(l.path, c.name) })
	if at < 0 {
		return change{}, false
	}
	return l.changes[at], true
}

// sublist is the lines that a write sends under one field.
type sublist struct {
	path  string
	lines []promptLine
	// subjectField and amountFields are its columns. One that has neither is shown as a plain list.
	subjectField string
	amountFields []string
}

func (p *plan) sublists(onLines []change) []*sublist {
	var lists []*sublist
	for _, c := range onLines {
		if len(lists) == 0 || lists[len(lists)-1].path != c.line.list {
			lists = append(lists, &sublist{path: c.line.list})
		}
		list := lists[len(lists)-1]
		if len(list.lines) == 0 || list.lines[len(list.lines)-1].sentLine != c.line {
			list.lines = append(list.lines, promptLine{sentLine: c.line, base: c.line.old})
		}
		line := &list.lines[len(list.lines)-1]
		line.changes = append(line.changes, c)
	}
	for _, list := range lists {
		p.findOrderLines(list)
		list.chooseColumns()
		for i := range list.lines {
			p.fillColumns(list, &list.lines[i])
		}
	}
	return lists
}

func (p *plan) findOrderLines(list *sublist) {
	ordered, _ := within(p.origin, list.path).lines()
	index := indexLines(ordered)
	for i, line := range list.lines {
		if at, found := index["line="+line.new.get("orderLine").id()]; found {
			list.lines[i].base = ordered[at]
		}
	}
}

func (s *sublist) chooseColumns() {
	has := func(field string) bool {
		return slices.ContainsFunc(s.lines, func(line promptLine) bool { return line.new.find(field) != nil || line.base.find(field) != nil })
	}
	subjects := []string{"doc", "item", "account", "category"}
	if at := slices.IndexFunc(subjects, has); at >= 0 {
		s.subjectField = subjects[at]
	}
	switch {
	case has("debit") || has("credit"):
		s.amountFields = []string{"debit", "credit"}
	case has("amount") || has("rate") || s.subjectField == "doc" || s.subjectField == "item":
		s.amountFields = []string{"amount"}
	}
}

func (p *plan) fillColumns(list *sublist, line *promptLine) {
	if sent, isSent := line.change(list.subjectField); isSent && list.subjectField != "" {
		sent.replaces = sent.replaces && (sent.old == nil || compareValue(sent.new, sent.old) != kept)
		line.subject = p.transition(sent)
	} else if read := line.base.find(list.subjectField); read != nil {
		line.subject = p.readValue(list.subjectField, read)
	}
	for _, field := range list.amountFields {
		line.amounts = append(line.amounts, p.amountIn(*line, field))
	}
}

func (s *sublist) isTable() bool { return s.subjectField != "" || s.amountFields != nil }

// details returns a line's changes that have no column.
func (s *sublist) details(line promptLine) []change {
	return slices.DeleteFunc(slices.Clone(line.changes), func(c change) bool {
		if !s.isTable() || c.path != member(line.path, c.name) {
			return false
		}
		name := strings.ToLower(c.name)
		inColumn := name == s.subjectField || slices.Contains(s.amountFields, name) && !isUnapplied(line.new)
		goesWithoutSaying := c.name == "apply" && c.new.is('t') && line.old == nil
		return inColumn || goesWithoutSaying || c.name == "line" && line.isNumbered()
	})
}

// isNumbered reports whether the line is known by the record's own number for it.
func (l promptLine) isNumbered() bool { return l.edits && lineKey(l.new) == "line" }

func (p *plan) detailWords(list *sublist, line promptLine) string {
	const mostDetails = 12
	shown, rest := pickValues(list.details(line), mostDetails)
	var parts []string
	for _, c := range shown {
		name := strings.TrimPrefix(strings.TrimPrefix(c.path, line.path), ".")
		parts = append(parts, strings.TrimSpace(name+" "+p.transition(c)))
	}
	if len(rest) > 0 {
		parts = append(parts, "and, not shown, "+p.tallyValues(rest))
	}
	return strings.Join(parts, ", ")
}

// listRows words a sublist, with at most most of its lines one by one.
func (p *plan) listRows(list *sublist, most int, writeID string) []string {
	var cells [][]string
	room := linesChars * most / promptLines
	for _, line := range list.lines[:min(len(list.lines), most)] {
		if room <= 0 {
			break
		}
		row := p.lineCells(list, line)
		cells = append(cells, row)
		room -= len(strings.Join(row, ""))
	}
	rest := list.lines[len(cells):]
	var rows []string
	if list.isTable() {
		rows = p.tableRows(list, cells, rest)
	} else {
		for _, row := range cells {
			rows = append(rows, "- "+strings.Join(row, ": "))
		}
	}
	if slices.ContainsFunc(list.lines, promptLine.isComputed) {
		rows = append(rows, "* Quantity times rate. NetSuite works the amount out, and the total includes it.")
	}
	if len(rest) > 0 {
		rows = append(rows, fmt.Sprintf("Not shown one by one: %s `nsx writes show %s` lists every line.", p.leftOutLines(list, rest), writeID))
	}
	return rows
}

func (p *plan) lineCells(list *sublist, line promptLine) []string {
	details := p.detailWords(list, line)
	if !list.isTable() {
		if line.effect.addsLine() {
			return []string{line.path + " (" + string(line.effect) + ")", details}
		}
		return []string{line.path, details}
	}
	label := strconv.Itoa(line.position)
	switch {
	case line.effect == appends:
		label, details = "new", strings.TrimSpace(details+" ("+string(appends)+")")
	case line.isNumbered():
		label = "line " + plain(line.new.get("line").id())
	}
	cells := []string{label, line.subject}
	for _, amount := range line.amounts {
		cells = append(cells, amount.words)
	}
	return append(cells, details)
}

func (p *plan) tableRows(list *sublist, cells [][]string, rest []promptLine) []string {
	sumRow := func(label, subject string, lines []promptLine) []string {
		row := []string{label, subject}
		for column := range list.amountFields {
			row = append(row, totalOf(lines, column).words(p.currency))
		}
		return append(row, "")
	}
	head := slices.Concat([]string{"#", list.subjectField}, list.amountFields, []string{"also"})
	cells = slices.Insert(cells, 0, head)
	for _, group := range groupBySubject(rest) {
		cells = append(cells, sumRow(table.Count(len(group.lines), "more line"), group.subject, group.lines))
	}
	if list.amountFields != nil {
		cells = append(cells, sumRow("Total", "", list.lines))
	}
	caption := fmt.Sprintf("- %s, %s:", list.path, table.Count(len(list.lines), "line"))
	return append([]string{caption}, align(cells)...)
}
