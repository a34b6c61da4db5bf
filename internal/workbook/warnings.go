package workbook

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/results"
	"nsx/internal/table"
)

// shared is what concerns several sheets, and stands once, on the cover.
type shared struct {
	cautions []caution
	notes    []string
}

// sharedNotes returns those that most sheets have, such as one on the role. A proof is each sheet's own.
func sharedNotes(sheets []Sheet) (notes []string) {
	counts := map[string]int{}
	for _, s := range sheets {
		for _, note := range table.AppendNew(nil, s.Notes...) {
			isProof := slices.Contains(s.Result.Proofs, note)
			if isProof || s.Table == nil || slices.Contains(s.Table.Doubts, note) || forReader(note) != note {
				continue
			}
			counts[note]++
			if counts[note] > max(len(sheets)/2, 1) {
				notes = table.AppendNew(notes, note)
			}
		}
	}
	return notes
}

// caution is a warning, with the tabs that it concerns.
type caution struct {
	text string
	tabs []string
}

// cautionsOf returns those that concern several sheets.
func cautionsOf(sheets []Sheet) (cautions []caution) {
	for _, s := range sheets {
		for _, warning := range s.warnings() {
			at := slices.IndexFunc(cautions, func(c caution) bool { return c.text == warning })
			if at < 0 {
				at, cautions = len(cautions), append(cautions, caution{text: warning})
			}
			cautions[at].tabs = append(cautions[at].tabs, s.Name)
		}
	}
	return slices.DeleteFunc(cautions, func(c caution) bool { return len(c.tabs) == 1 })
}

// splitWarnings returns those that are the sheet's alone, and a reference to those on the cover, or "".
func (s Sheet) splitWarnings(onCover []caution) (own []string, reference string) {
	var numbers []string
	for _, warning := range s.warnings() {
		if at := slices.IndexFunc(onCover, func(c caution) bool { return c.text == warning }); at >= 0 {
			numbers = append(numbers, fmt.Sprintf("note %d", at+1))
		} else {
			own = append(own, warning)
		}
	}
	if numbers == nil {
		return own, ""
	}
	return own, "See " + strings.Join(numbers, " and ") + " on the cover."
}

func (s Sheet) warnings() (warnings []string) {
	if s.Table == nil {
		return nil
	}
	for _, warning := range s.Table.Warnings() {
		switch {
		case warning != s.Table.Status():
			warning = forReader(warning)
		case s.isTop():
			continue
		default:
			warning = strings.Replace(warning, moreRows, "", 1)
		}
		if warning != "" {
			warnings = table.AppendNew(warnings, warning)
		}
	}
	return warnings
}

// moreRows is how the ledger offers the rest of a list.
const moreRows = ", and limit gives more"

func (s Sheet) isTop() bool { return s.Result.Caption.IsTop && s.Table.Completeness == table.Partial }

// flag says in a few words why a sheet's figures must not be relied on, or is "".
func (s Sheet) flag() string {
	switch {
	case s.Table == nil:
		return "Not available"
	case s.Result.Stale != "":
		return "Out of date"
	case s.Table.Completeness == table.Partial && !s.isTop():
		return "Incomplete"
	case s.Table.Completeness == table.Unknown:
		return "May be incomplete"
	}
	return ""
}

// notes explain a sheet, under its rows.
func (s Sheet) notes(b body) (notes []string) {
	if s.Table != nil && s.isTop() {
		shown := strings.NewReplacer("a limit kept ", "", moreRows, "").Replace(s.Table.Missing)
		notes = append(notes, "This shows "+shown+".")
	}
	warnings := s.warnings()
	for _, note := range slices.Concat(b.notes, s.Result.Proofs, s.Notes) {
		isPointer := s.Table != nil && citesResult(note)
		isTotal := slices.ContainsFunc(s.Result.Totals, func(total results.Total) bool { return strings.HasPrefix(note, total.Label+":") })
		note = forReader(note)
		if note != "" && !isTotal && !isPointer && !slices.Contains(warnings, note) {
			notes = table.AppendNew(notes, withoutScope(note))
		}
	}
	return notes
}
