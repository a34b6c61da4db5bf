package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/op"
	"nsx/internal/table"
	"nsx/internal/workbook"
)

// findings are the outcomes of a check's parts.
type findings struct {
	failed, notRun []string
	// compared counts the parts that passed.
	compared int
	results  []string
}

// judge passes a check only if every part of it was compared, and held.
func (r *Run) judge(c check) workbook.Check {
	var f findings
	for _, ref := range slices.Concat(c.tied, c.empty) {
		for _, m := range r.made[ref.name] {
			switch {
			case m.Err != nil:
				f.notRun = table.AppendNew(f.notRun, reasonOf(m.Err))
			case c.tied != nil:
				f.addProofs(m, c.against)
			default:
				f.addRows(m)
			}
		}
	}
	if c.equal != nil {
		f.addEquality(r, c)
	}
	outcome := workbook.Check{Name: c.name, State: workbook.Passed, Results: f.results}
	switch {
	case f.failed != nil:
		outcome.State, outcome.Detail = workbook.Failed, strings.Join(f.failed, " ")
	case f.notRun != nil:
		outcome.State, outcome.Detail = workbook.NotRun, strings.Join(f.notRun, " ")
	case f.compared == 0:
		outcome.State, outcome.Detail = workbook.NotRun, fmt.Sprintf("Nothing was given as %s.", r.Recipe.step(slices.Concat(c.tied, c.empty)[0].name).each)
	}
	return outcome
}

// reasonOf words an error as a sentence.
func reasonOf(err error) string {
	text := table.Line(strings.Join(strings.Fields(err.Error()), " "), 0)
	first := len(text) - len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz"))
	return strings.TrimSuffix(strings.ToUpper(text[:min(first, 1)])+text[min(first, 1):], ".") + "."
}

// addProofs fails on any difference, even against another source than the check names.
func (f *findings) addProofs(m *made, against string) {
	subject := strings.Trim(cmp.Or(m.result.Caption.Title, m.ID)+", "+m.result.Caption.Entity, ", ") + ": "
	isWanted := func(p op.Proof) bool { return strings.Contains(strings.ToLower(p.Against), strings.ToLower(against)) }
	hasWanted := slices.ContainsFunc(m.Proofs, isWanted)
	before := *f
	for _, proof := range m.Proofs {
		switch {
		case proof.Made && !proof.Holds:
			f.failed = append(f.failed, subject+proof.Text)
		case hasWanted && !isWanted(proof):
		case !proof.Made:
			f.notRun = table.AppendNew(f.notRun, subject+proof.Text)
		case hasWanted:
			f.compared++
		}
	}
	if len(f.failed) > len(before.failed) {
		f.results = append(f.results, m.ID)
	} else if !hasWanted && len(f.notRun) == len(before.notRun) {
		f.notRun = append(f.notRun, subject+"it was not compared with "+cmp.Or(against, "anything")+".")
	}
}

func (f *findings) addRows(m *made) {
	switch {
	case m.table.Len() > 0:
		f.failed = append(f.failed, fmt.Sprintf("%s; the first is %s.", table.Count(m.table.Len(), "row"), firstRow(m.table)))
		f.results = append(f.results, m.ID)
	case m.isCut():
		f.notRun = append(f.notRun, m.table.Status())
	default:
		f.compared++
	}
}

func firstRow(t *table.Table) string {
	const mostCells, width = 10, 40
	var cells []string
	for _, c := range t.Columns[:min(len(t.Columns), mostCells)] {
		if !c.IsBlank(0) {
			cells = append(cells, table.Line(c.Text(0), width))
		}
	}
	return strings.TrimSuffix(strings.Join(cells, " | "), ".")
}

func (f *findings) addEquality(r *Run, c check) {
	left, leftErr := r.number(c.equal[0])
	right, rightErr := r.number(c.equal[1])
	tolerance, _ := table.ParseNumber(c.within) // none is zero
	switch gap := left.Sub(right); {
	case leftErr != nil || rightErr != nil:
		f.notRun = append(f.notRun, reasonOf(cmp.Or(leftErr, rightErr)))
	case gap.Abs().GreaterThan(tolerance):
		f.failed = append(f.failed, fmt.Sprintf("%s against %s, a difference of %s.", amountText(left), amountText(right), amountText(gap)))
		for _, m := range slices.Concat(r.made[c.equal[0].name], r.made[c.equal[1].name]) {
			f.results = table.AppendNew(f.results, m.ID)
		}
	default:
		f.compared++
	}
}

func (r *Run) number(ref reference) (udecimal.Decimal, error) {
	found, err := scope{Run: r}.find(ref)
	number, isNumber := table.ParseNumber(found.text)
	if err == nil && !isNumber {
		err = fmt.Errorf("%s is %s, which is no number", ref.written, table.Quote(found.text, nameWidth))
	}
	return number, err
}

func amountText(number udecimal.Decimal) string { return table.WithDecimals(number.String(), 2) }
