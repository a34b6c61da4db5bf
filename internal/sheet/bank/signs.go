package bank

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nsx/internal/table"
	"nsx/internal/table/guess"
	"nsx/internal/table/nearest"
)

// AsWritten is the value of [Source.MoneyOut] that takes no column for a sign.
const AsWritten = "none"

// A column of signs has at most mostSignValues values, and one that is named as the type of movement mostTypes.
const (
	mostSignValues = 12
	mostTypes      = 200
)

// toldMovement reads --money-out.
func (r *reading) toldMovement() (movement, error) {
	name, values, hasValues := strings.Cut(r.MoneyOut, "=")
	c, err := r.t.Column(strings.TrimSpace(name))
	if err != nil {
		return movement{}, fmt.Errorf("--money-out: %w", err)
	}
	if !hasValues {
		for _, other := range r.figures {
			if other != c && slices.Contains(r.figures, c) && takeTurns(other, c) {
				return difference(other, c), nil
			}
		}
		return movement{}, fmt.Errorf("no column of money in takes turns with %s; for a column of signs, use --money-out COLUMN=VALUE", quote(c.Name))
	}
	amount := r.likeliestAmount()
	if amount == nil {
		return movement{}, fmt.Errorf("there are no amounts for %s to be the sign of; leave out --money-out", quote(c.Name))
	}
	m := movement{amount: amount, sign: c}
	for value := range strings.SplitSeq(values, ",") {
		value = strings.TrimSpace(value)
		if !slices.ContainsFunc(r.t.All(), func(row int) bool { return strings.EqualFold(c.Text(row), value) }) {
			return movement{}, fmt.Errorf("no row has %s in %s; give --money-out the values that mean money out", quote(value), quote(c.Name))
		}
		m.outValues = append(m.outValues, strings.ToLower(value))
	}
	return m, nil
}

// namedPair finds columns such as "Paid in" and "Paid out". A name may settle just one of the two.
func (r *reading) namedPair() (movement, bool) {
	for _, needsBoth := range []bool{true, false} {
		for _, in := range r.figures {
			for _, out := range r.figures {
				inSide, outSide := r.sides[in], r.sides[out]
				if in == out || inSide == moneyOut || outSide == moneyIn || inSide == outSide || in.Kind == table.Blank && out.Kind == table.Blank {
					continue
				}
				bothNamed := inSide != untold && outSide != untold
				isDebitAndCredit := debitWords.isIn(out.Name) && creditWords.isIn(in.Name)
				bothFilled := in.Kind != table.Blank && out.Kind != table.Blank
				if isDebitAndCredit || (bothNamed || !needsBoth && bothFilled && r.areNeighbours(in, out)) && takeTurns(in, out) {
					return difference(in, out), true
				}
			}
		}
	}
	return movement{}, false
}

// unnamedPair finds two columns that look like money in and money out, whichever is which.
func (r *reading) unnamedPair() (first, second *table.Column) {
	for i, a := range r.figures {
		for _, b := range r.figures[i+1:] {
			if a.Kind == table.Number && b.Kind == table.Number && r.areNeighbours(a, b) && takeTurns(a, b) {
				return a, b
			}
		}
	}
	return nil, nil
}

// areNeighbours allows a currency between the two.
func (r *reading) areNeighbours(a, b *table.Column) bool {
	i, j := slices.Index(r.t.Columns, a), slices.Index(r.t.Columns, b)
	return !slices.ContainsFunc(r.t.Columns[min(i, j)+1:max(i, j)], func(c *table.Column) bool { return !guess.HoldsCurrencies(c) })
}

// signColumns are those that could say which way an amount goes.
func (r *reading) signColumns() (columns []*table.Column) {
	const otherSubjects vocabulary = `card method funding account status state currency subsidiary entity country region class department
		location size grade quarter customer vendor supplier payee merchant partner employee name item project`
	for _, c := range r.t.Columns {
		if (holdsWords(c) || c.Kind == table.Bool) && (!otherSubjects.isIn(c.Name) || namesBothSides(c.Name)) && !r.isCurrency[c] {
			columns = append(columns, c)
		}
	}
	return columns
}

// namedSign finds a column whose every value says in or out.
func (r *reading) namedSign(amount *table.Column) (movement, bool) {
	for _, c := range r.signColumns() {
		if out, ok := outValuesOf(c, valuesOf(c, amount, mostSignValues)); ok {
			return movement{amount: amount, sign: c, outValues: out}, true
		}
	}
	return movement{}, false
}

func outValuesOf(c *table.Column, values []string) (out []string, ok bool) {
	isMark := func(value string) bool {
		word := strings.TrimSuffix(nearest.Fold(value), ".")
		return debitWords.has(word) || creditWords.has(word)
	}
	for pair := range strings.FieldsSeq(signLetters) {
		outLetter, inLetter := pair[:1], pair[1:]
		isBoth := len(values) == 2 && slices.Contains(values, outLetter) && slices.Contains(values, inLetter)
		isOne := len(values) == 1 && (values[0] == outLetter || values[0] == inLetter) && namesBothSides(c.Name)
		if isBoth || isOne {
			return []string{outLetter}, true
		}
	}
	var in, others []string
	for _, value := range values {
		switch sideOf(spelledOut(value, c.Name)) {
		case moneyOut:
			out = append(out, value)
		case moneyIn:
			in = append(in, value)
		default:
			others = append(others, value)
		}
	}
	switch {
	case len(values) == 1:
		return out, isMark(values[0])
	case len(values) == 2 && slices.Equal(others, []string{""}) && slices.ContainsFunc(values, isMark):
		// Some card issuers mark only the credits.
		if in != nil {
			return others, true
		}
		return out, true
	}
	return out, in != nil && out != nil && others == nil
}

// spelledOut gives the word that a letter stands for in a name with both sides: B is Borç under "Borç/Alacak".
func spelledOut(value, name string) string {
	if utf8.RuneCountInString(value) != 1 || !namesBothSides(name) {
		return value
	}
	words := slices.DeleteFunc(wordsOf(name), func(word string) bool { return !strings.HasPrefix(word, nearest.Fold(value)) })
	if len(words) != 1 {
		return value
	}
	return words[0]
}

// namesBothSides is true of "D/C" and "Debit or credit".
func namesBothSides(name string) bool {
	letters := strings.Join(wordsOf(name), "")
	return outWords.isIn(name) && inWords.isIn(name) || len(letters) == 2 && (strings.Contains(signLetters, letters) || letters == "cd")
}
