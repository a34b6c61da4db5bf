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

// doubtSigns reports whether the direction of the amounts is open, and if so says how to settle it.
func (r *reading) doubtSigns(amount *table.Column) bool {
	if first, second := r.unnamedPair(); first != nil && r.date != nil && (amount == first || amount == second) {
		r.notef("If %s and %s are money in and money out, name the one for money out with --money-out COLUMN to get one signed amount.", quote(first.Name), quote(second.Name))
		return true
	}
	signed, isNamed := r.namedSign(amount)
	switch {
	case !isUnsigned(amount):
		isNamed = isNamed && isUnsignedDespite(signed)
	case r.date == nil:
		// Without dates, "Income" and "Expense" are kinds of account.
		isNamed = isNamed && (len(signed.outValues) == 1 && (len(signed.outValues[0]) == 1 || debitWords.has(signed.outValues[0])))
	}
	if !isNamed && isUnsigned(amount) {
		signed.sign = r.likelySign(amount)
		isNamed = signed.sign != nil
	}
	if isNamed {
		r.refuseTotal(amount, signed.sign)
	} else if isUnsigned(amount) && r.date != nil {
		r.doubtTypes(amount)
	}
	return isNamed
}

// doubtTypes warns of unsigned amounts beside a bank's types of movement, none of which is known for money in.
func (r *reading) doubtTypes(amount *table.Column) {
	const longestCode = 4
	isWord := func(value string) bool { return utf8.RuneCountInString(value) > longestCode }
	mayBeIn := func(value string) bool { return sideOf(value) != moneyOut }
	for _, c := range r.signColumns() {
		values := valuesOf(c, amount, mostTypes)
		if !typeWords.isIn(c.Name) || len(values) < 2 || !slices.ContainsFunc(values, mayBeIn) {
			continue
		}
		if movementWords.isIn(c.Name) || slices.ContainsFunc(values, channelWords.isIn) || !slices.ContainsFunc(values, isWord) {
			r.doubtf("%s has no signs, and a total adds every %s. If some are money out, import again with --money-out %s; if not, with --money-out %s.",
				quote(amount.Name), quote(c.Name), quote(c.Name+"=VALUE"), AsWritten)
			return
		}
	}
}

// likelySign finds a column that may be the sign of unsigned amounts, in words that do not settle it.
func (r *reading) likelySign(amount *table.Column) *table.Column {
	const signNames vocabulary = "sign direction indicator flow vorzeichen richtung sens signo segno sinal"
	const answers vocabulary = "y n yes no true false ja nein oui non si"
	columns := r.signColumns()
	for _, c := range columns {
		isType, most := typeWords.isIn(c.Name), mostSignValues
		if isType {
			most = mostTypes
		}
		values := valuesOf(c, amount, most)
		if len(values) < 2 {
			continue
		}
		all := func(holds func(string) bool) bool {
			return !slices.ContainsFunc(values, func(value string) bool { return !holds(value) })
		}
		isWord := func(value string) bool { return len(wordsOf(value)) <= 2 && !strings.ContainsAny(value, "0123456789") }
		isPair := len(values) == 2 && all(isWord) && !all(answers.has)
		isShort := all(func(value string) bool { return value != "" && utf8.RuneCountInString(value) <= 2 })
		isNamedByValues := all(func(value string) bool {
			return value != "" && strings.Contains(nearest.Fold(c.Name), nearest.Fold(value))
		})
		// The words of an English file would have been known.
		isForeign := !guess.IsMoney(amount.Name) && len(columns) > 1 && amount.Len() > 2 && r.areNeighbours(c, amount)
		mayComeIn := func(value string) bool {
			isIn := sideOf(value) == moneyIn && (len(wordsOf(value)) == 1 || isType)
			return isIn || value == "payment" || value == "return" || isType && inTypeWords.isIn(value)
		}
		isMixed := !guess.IsFreeText(c.Name) && (all(isWord) || isType) && slices.ContainsFunc(values, mayComeIn) && !all(mayComeIn)
		switch {
		case namesBothSides(c.Name), len(values) == 2 && signNames.isIn(c.Name), isPair && isNamedByValues:
			return c
		case r.date != nil && (isMixed || isPair && (isForeign || isShort && r.areNeighbours(c, amount))):
			return c
		}
	}
	return nil
}

// isUnsignedDespite reports whether amounts with some minus signs still look unsigned,
// because most on the side of money out and most on the other are positive.
func isUnsignedDespite(m movement) bool {
	leaning := map[bool]int{}
	for row := range m.amount.Len() {
		leaning[m.isOut(m.sign.Text(row))] += signOf(m.amount, row)
	}
	return leaning[true] > 0 && leaning[false] > 0
}

// movesEitherWay finds a column that moves by each unsigned amount, but up for some and down for others.
func (r *reading) movesEitherWay(amount *table.Column) *table.Column {
	for _, balance := range r.numbers {
		steps := map[int]int{}
		for row := 1; row < min(amount.Len(), sampleRows) && balance != amount; row++ {
			older, newer := row-1, row
			if r.newestFirst {
				older, newer = newer, older
			}
			before, _ := balance.Number(older)
			after, _ := balance.Number(newer)
			if value, _ := amount.Number(newer); after.Sub(before).Abs().Equal(value) {
				steps[after.Cmp(before)]++
			}
		}
		if steps[1] > 0 && steps[-1] > 0 && 2*(steps[1]+steps[-1]) >= min(amount.Len(), sampleRows) {
			return balance
		}
	}
	return nil
}

// refuseUnsigned makes every total n/a, where only a balance shows that amounts go both ways.
func (r *reading) refuseUnsigned(amount, balance *table.Column) {
	meaning := amount.Meaning
	wayOut := fmt.Sprintf("import again with --money-out COLUMN=VALUE, giving the values that mean money out, or with --money-out %s", AsWritten)
	meaning.Checks = append(slices.Clip(meaning.Checks), table.Check{Hazard: table.Signs, Requery: wayOut})
	meaning.Doubt = fmt.Sprintf("it has no signs, though %s moves both ways by it; %s", quote(balance.Name), wayOut)
	r.replace(amount, amount.Means(meaning))
	r.markBalance(balance)
}

// refuseTotal makes a total n/a unless its rows agree in the column that may be their sign.
func (r *reading) refuseTotal(amount, sign *table.Column) {
	meaning := amount.Meaning
	meaning.Checks = append(slices.Clip(meaning.Checks), table.Check{Hazard: table.Signs, By: []string{sign.Name}}.Seeing(sign))
	meaning.Doubt = fmt.Sprintf("%s may be its sign; import again with --money-out %s, giving the values that mean money out, or with --money-out %s",
		quote(sign.Name), quote(sign.Name+"=VALUE"), AsWritten)
	r.replace(amount, amount.Means(meaning))
}
