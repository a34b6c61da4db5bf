package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/netsuite/ledger"
	"nsx/internal/table"
)

// Choice is a person's word on some lines. It is stored, so its names never change.
type Choice struct {
	Kind ChoiceKind `json:"kind"`
	IDs  []string   `json:"ids"`
}

// ChoiceKind is what a person said.
type ChoiceKind string

const (
	// Pair matches lines. What their amounts differ by is not in the books.
	Pair ChoiceKind = "pair"
	// Confirm keeps a match, or makes one of lines that were suggested.
	Confirm ChoiceKind = "confirm"
	// Undo takes a match or a suggestion apart for good, or withdraws [StillOutstanding].
	Undo ChoiceKind = "undo"
	// StillOutstanding says that a line from before the first reconciliation has not cleared.
	StillOutstanding ChoiceKind = "outstanding"
)

// apart has, for each id, the numbers of the choices that undid its matches.
type apart map[string][]int

func (a apart) refuses(lines [2][]Line) bool {
	undone := map[int]bool{}
	for _, line := range lines[Bank] {
		for _, choice := range a[line.ID] {
			undone[choice] = true
		}
	}
	return slices.ContainsFunc(lines[Books], func(line Line) bool {
		return slices.ContainsFunc(a[line.ID], func(choice int) bool { return undone[choice] })
	})
}

func (w *work) allChoices() []Choice {
	if w.Previous == nil {
		return w.Input.Choices
	}
	return slices.Concat(w.Previous.Undone, w.Input.Choices)
}

// applyChoices makes the matches of a person, and returns the lines that they took apart.
func (w *work) applyChoices() apart {
	undone, choices := apart{}, w.allChoices()
	if len(choices) == 0 {
		return undone
	}
	type place struct{ side, at int }
	places := map[string]place{}
	for side, lines := range w.lines {
		for at, line := range lines {
			places[line.ID] = place{side, at}
		}
	}
	for number, choice := range choices {
		var lines [2][]Line
		for _, id := range choice.IDs {
			p, isThere := places[id]
			switch {
			case choice.Kind == Undo:
				undone[id] = append(undone[id], number)
			case !isThere || w.isPlaced[id]:
			case choice.Kind == StillOutstanding:
				w.lines[p.side][p.at].IsPresumed = false
			default:
				lines[p.side] = append(lines[p.side], w.lines[p.side][p.at])
			}
		}
		if choice.Kind == Pair || choice.Kind == Confirm {
			w.pair(choice, lines)
		}
	}
	return undone
}

// differenceType marks the part of a pair that the books lack.
const differenceType = "difference"

func (w *work) pair(choice Choice, lines [2][]Line) {
	difference := total(lines[Bank]).Sub(total(lines[Books]))
	if len(lines[Bank])+len(lines[Books]) < len(choice.IDs) || !difference.IsZero() && len(lines[Bank]) == 0 {
		w.cautionf("The pairing of %s is not applied, since a line of it has changed or gone.", table.List(choice.IDs, listed))
		return
	}
	match := Match{Pass: Paired, Lines: lines}
	if choice.Kind == Confirm {
		match.Pass = Confirmed
	}
	w.Matches = append(w.Matches, match)
	w.place(lines)
	if !difference.IsZero() {
		first := lines[Bank][0]
		w.lines[Bank] = append(w.lines[Bank], Line{ID: first.ID + "d", Date: first.Date, Amount: difference, Type: differenceType, Text: "Difference on " + first.Text})
	}
}

// Choose returns the result's choices with one more. A name is a line's id, or the number of a document that has one line.
// For [Pair] the names are one match; for the other kinds, any line stands for its whole match.
func (r *Result) Choose(choices []Choice, kind ChoiceKind, names []string) ([]Choice, error) {
	lines, err := r.find(names)
	if err != nil {
		return nil, err
	}
	if kind == Pair {
		difference := total(lines[Bank]).Sub(total(lines[Books]))
		if (len(lines[Bank]) == 0 || len(lines[Books]) == 0) && !difference.IsZero() {
			return nil, fmt.Errorf("pair needs lines of both the bank and the books, or lines that cancel out; these leave %s", ledger.AmountText(difference.Abs()))
		}
		return withChoice(choices, Choice{Kind: Pair, IDs: idsOf(lines[Bank], lines[Books])})
	}
	for _, line := range slices.Concat(lines[Bank], lines[Books]) {
		if choices, err = r.chooseFor(choices, kind, line); err != nil {
			return nil, err
		}
	}
	return choices, nil
}

func (r *Result) chooseFor(choices []Choice, kind ChoiceKind, line Line) ([]Choice, error) {
	with, status := r.companyOf(line.ID)
	isNamed := func(c Choice) bool { return c.Kind != Undo && slices.Contains(c.IDs, line.ID) }
	switch {
	case kind == StillOutstanding && !line.IsPresumed:
		return choices, nil // it counts already
	case kind == StillOutstanding:
		return append(slices.Clip(choices), Choice{Kind: kind, IDs: []string{line.ID}}), nil
	case with == nil && kind == Undo && slices.ContainsFunc(choices, func(c Choice) bool { return slices.Contains(c.IDs, line.ID) }):
		return slices.DeleteFunc(slices.Clone(choices), isNamed), nil
	case with == nil:
		return nil, fmt.Errorf("%s has no match to %s; pair names the lines that belong together", line.ID, kind)
	case kind == Confirm && (status == Ambiguous || status == Duplicate):
		return nil, fmt.Errorf("%s has no one match to confirm; pair names the lines that belong together", line.ID)
	case kind == Confirm:
		return withChoice(choices, Choice{Kind: kind, IDs: with})
	}
	choices = slices.DeleteFunc(slices.Clone(choices), func(c Choice) bool { return isNamed(c) && c.Kind != StillOutstanding })
	if status == Ambiguous {
		// The others may still match each other.
		isBank := func(id string) bool { return id[0] == 'b' }
		with = slices.DeleteFunc(with, func(id string) bool { return id != line.ID && isBank(id) == isBank(line.ID) })
	}
	return append(choices, Choice{Kind: Undo, IDs: with}), nil
}

// withChoice adds a match, unless a person has put one of its lines into another.
func withChoice(choices []Choice, added Choice) ([]Choice, error) {
	slices.Sort(added.IDs)
	for _, c := range choices {
		at := slices.IndexFunc(c.IDs, func(id string) bool { return slices.Contains(added.IDs, id) })
		switch {
		case at < 0 || c.Kind != Pair && c.Kind != Confirm:
		case slices.Equal(c.IDs, added.IDs):
			return choices, nil
		default:
			return nil, fmt.Errorf("%s is already paired, among %s; undo that first", c.IDs[at], table.List(c.IDs, listed))
		}
	}
	return append(slices.Clip(choices), added), nil
}

// companyOf returns the ids of a line's match or, with its status, of what it may belong with.
func (r *Result) companyOf(id string) ([]string, Status) {
	has := func(line Line) bool { return line.ID == id }
	for _, match := range r.Matches {
		if slices.ContainsFunc(match.Lines[Bank], has) || slices.ContainsFunc(match.Lines[Books], has) {
			return idsOf(match.Lines[Bank], match.Lines[Books]), ""
		}
	}
	for _, item := range r.Open {
		if item.ID == id {
			return idsOf(item.with[Bank], item.with[Books]), item.Status
		}
	}
	return nil, ""
}

func (r *Result) find(names []string) (lines [2][]Line, err error) {
	const width = 40
	for _, name := range names {
		name = strings.TrimSpace(name)
		var found [2][]Line
		for side := range found {
			for _, line := range r.lines[side] {
				if strings.EqualFold(line.ID, name) || side == Books && name != "" && strings.EqualFold(line.Reference, name) {
					found[side] = append(found[side], line)
				}
			}
		}
		switch ids := idsOf(found[Bank], found[Books]); {
		case len(ids) == 0:
			return lines, fmt.Errorf("no line of this reconciliation is %s; give an id from its answer or its matches", table.Quote(name, width))
		case len(ids) > 1:
			return lines, fmt.Errorf("%s has several lines; give one of %s", table.Quote(name, width), table.List(ids, listed))
		case !slices.Contains(idsOf(lines[Bank], lines[Books]), ids[0]):
			lines[Bank], lines[Books] = append(lines[Bank], found[Bank]...), append(lines[Books], found[Books]...)
		}
	}
	return lines, nil
}
