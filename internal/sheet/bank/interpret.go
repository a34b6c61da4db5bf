package bank

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// SignedAmount names the column that is added where no one column has the signed amounts.
const SignedAmount = "Signed amount"

// mostNumbers bounds the search, which tries number columns against each other.
const mostNumbers = 12

// Source is what a file says beyond its table, and what its user says of it.
type Source struct {
	// Rows has each row's number in the file. It may be nil.
	Rows []int
	// Balances are in the file's order.
	Balances []Balance
	// IsExact is set for a format that fixes the signs and the order of balances, so that nothing is guessed.
	IsExact bool
	// MoneyOut is "COLUMN=VALUE,…" for a column of signs, "COLUMN" for the column of money out, or [AsWritten].
	MoneyOut string
	// KeepRows keeps rows that turn out to be balances.
	KeepRows bool
}

// reading is a table while it is interpreted.
type reading struct {
	Source
	t *table.Table
	// changed has the columns that the result has in place of the table's.
	changed map[*table.Column]*table.Column

	date                  *table.Column
	newestFirst, hasOrder bool
	// numbers may be balances, and figures are those of them that may be amounts.
	numbers, figures, balances []*table.Column
	sides                      map[*table.Column]side
	isCurrency                 map[*table.Column]bool

	notes, doubts []string
}

// Interpret returns the table with its amounts signed, its balances checked and kept
// from totals, and its [table.Statement] set. Any other table comes back as it is.
func Interpret(t *table.Table, source Source) (*table.Table, error) {
	r := newReading(t, source)
	m, isSettled, err := r.namedMovement()
	if err != nil {
		return nil, err
	}
	if m.amount == nil {
		return t, nil
	}
	var run running
	if r.date != nil && !r.IsExact {
		run = r.findRunning(m, isSettled)
	}
	var w walk
	if run.balance != nil {
		w = run.follow(run.movement.values(t.Len()))
	}
	if !isSettled && r.date != nil && (w.held == 0 || w.failed > 0) && isUnsigned(m.amount) {
		if balance := r.movesEitherWay(m.amount); balance != nil && (w.held == 0 || run.movement.sign == nil && run.movement.less == nil) {
			r.markOthers(m)
			r.refuseUnsigned(m.amount, balance)
			return r.result(), nil
		}
	}
	if w.held > 0 {
		m, isSettled = run.movement, true
	}
	r.markOthers(m)
	if !isSettled && r.doubtSigns(m.amount) || r.date == nil && r.MoneyOut == "" {
		return r.result(), nil
	}
	return r.statement(m, run, isSettled), nil
}

// statement signs and proves the amounts, once it is known how they are made.
func (r *reading) statement(m movement, run running, isSettled bool) *table.Table {
	t := r.t
	amounts := m.values(t.Len())
	notMovements := r.findBalanceRows(m, run, amounts)
	var e ends
	holds := false
	if run.balance != nil {
		e, holds = r.proveRunning(run, amounts)
	}
	e = r.proveStated(m, amounts, e)
	name, added := r.sign(m, holds)
	if run.balance != nil || !isUnsigned(m.amount) || isSettled {
		r.doubtVoided()
		r.doubtUndated(amounts)
	}

	result := r.result(added...)
	if len(added) > 0 {
		name = result.Columns[len(t.Columns)].Name
	}
	if len(notMovements) > 0 {
		notes := result.Notes
		result = result.Take(slices.DeleteFunc(t.All(), func(row int) bool {
			_, isBalance := slices.BinarySearch(notMovements, row)
			return isBalance
		}))
		result.Notes = notes
	}
	if r.date != nil {
		result.Statement = r.layout(name, m.sign, run.per)
		result.Statement.Opening, result.Statement.Closing = spell(e.opening), spell(e.closing)
	}
	return result
}

func newReading(t *table.Table, source Source) *reading {
	r := &reading{
		Source: source, t: t, date: bookingDate(t),
		changed: map[*table.Column]*table.Column{}, sides: map[*table.Column]side{}, isCurrency: map[*table.Column]bool{},
	}
	if r.date != nil {
		r.newestFirst, r.hasOrder = dateOrder(r.date)
	}
	for _, c := range t.Columns {
		r.sides[c], r.isCurrency[c] = sideOf(c.Name), guess.HoldsCurrencies(c)
		isEmptySide := c.Kind == table.Blank && r.sides[c] != untold
		if c.Kind != table.Number && !isEmptySide || c.Meaning.Role == table.Rate || len(r.numbers) == mostNumbers {
			continue
		}
		r.numbers = append(r.numbers, c)
		if !isBalanceName(c.Name) && c.Meaning.Role != table.Statistic && !isCode(c) {
			r.figures = append(r.figures, c)
		}
	}
	// Long whole numbers with nothing beside them are the amounts.
	if len(r.figures) == 0 {
		r.figures = slices.DeleteFunc(slices.Clone(r.numbers), func(c *table.Column) bool {
			return !isCode(c) || codeWords.isIn(c.Name) || namesAccountOfSide(c.Name)
		})
	}
	return r
}

// namedMovement returns the movement that flags or words settle, or else the likeliest amount as it stands.
func (r *reading) namedMovement() (m movement, isSettled bool, err error) {
	amount := r.likeliestAmount()
	switch {
	case r.IsExact, strings.EqualFold(r.MoneyOut, AsWritten):
		return movement{amount: amount}, true, nil
	case r.MoneyOut != "":
		m, err = r.toldMovement()
		return m, true, err
	case r.date == nil || amount == nil:
		return movement{amount: amount}, false, nil
	}
	if pair, ok := r.namedPair(); ok {
		return pair, true, nil
	}
	if signed, ok := r.namedSign(amount); ok && isUnsigned(amount) {
		return signed, true, nil
	}
	return movement{amount: amount}, false, nil
}

// markOthers keeps balances and account numbers from being totalled.
func (r *reading) markOthers(m movement) {
	for _, c := range r.t.Columns {
		switch {
		case r.date == nil || m.uses(c):
		case slices.Contains(r.balances, c):
			r.markBalance(c)
		case isCode(c):
			r.replace(c, c.Means(table.Meaning{}).Infer(table.Hint{Kind: table.ID}))
		}
	}
}

func (r *reading) markBalance(c *table.Column) {
	meaning := c.Meaning
	meaning.Role = table.Statistic
	r.replace(c, c.Means(meaning))
}

// sign returns the name of the column of signed amounts, and that column if it is a new one.
// isOneCurrency is set if a balance has shown that the amounts add up, whatever currencies stand beside them.
func (r *reading) sign(m movement, isOneCurrency bool) (name string, added []*table.Column) {
	signed := m.amount
	switch {
	case m.less != nil:
		signed = m.column(SignedAmount)
		for _, c := range r.figures {
			if !m.uses(c) && !slices.ContainsFunc(r.t.All(), func(row int) bool { return c.Key(row) != signed.Key(row) }) {
				return c.Name, nil
			}
		}
		r.notef("%s is %s minus %s.", SignedAmount, quote(m.amount.Name), quote(m.less.Name))
		return signed.Name, []*table.Column{signed}
	case m.sign != nil:
		signed = m.column(m.amount.Name)
		// The same amount in another currency has the same sign.
		for _, c := range r.figures {
			if c != m.amount && amountWords.isIn(c.Name) && isUnsigned(c) && !feeWords.isIn(c.Name) {
				r.replace(c, movement{amount: c, sign: m.sign, outValues: m.outValues}.column(c.Name))
				r.notef("%s is signed as %s is.", quote(c.Name), quote(signed.Name))
			}
		}
		var values []string
		for _, value := range m.outValues {
			values = append(values, quote(strings.ToUpper(value)))
		}
		if values != nil {
			r.notef("%s is made negative where %s is %s; --money-out %s leaves it as written.", quote(signed.Name), quote(m.sign.Name), strings.Join(values, " or "), AsWritten)
		}
	}
	if isOneCurrency && r.t.CheckTotal(signed, r.t.All()) != nil {
		meaning := signed.Meaning
		meaning.Checks = slices.DeleteFunc(slices.Clone(meaning.Checks), func(check table.Check) bool { return check.Hazard == table.Currencies })
		signed = signed.Means(meaning)
	}
	r.replace(m.amount, signed)
	return signed.Name, nil
}

func (r *reading) replace(old, changed *table.Column) { r.changed[old] = changed }

func (r *reading) result(added ...*table.Column) *table.Table {
	columns := slices.Clone(r.t.Columns)
	for i, c := range columns {
		if changed := r.changed[c]; changed != nil {
			columns[i] = changed
		}
	}
	result := r.t.With(append(columns, added...)...)
	result.Doubts, result.Notes = table.AppendNew(result.Doubts, r.doubts...), table.AppendNew(r.t.Notes, r.notes...)
	return result
}

func (r *reading) rowNumber(row int) int {
	if r.Rows == nil {
		return row + 1
	}
	return r.Rows[row]
}

func (r *reading) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *reading) doubtf(format string, args ...any) {
	r.doubts = append(r.doubts, fmt.Sprintf(format, args...))
}

func spell(number *udecimal.Decimal) string {
	if number == nil {
		return ""
	}
	return table.FormatNumber(*number)
}
