package rows

import (
	"slices"
	"strings"
	"unicode"

	"nsx/internal/table"
)

// words splits a label such as "Amount (Foreign Currency)" or "tranId" in lower case.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || r == '%' || r == '#' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '%' && r != '#'
	})
}

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func hasWord(name, list string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return isAmong(word, list) })
}

// isNamed reports whether a name is one of a list, whatever its case and spacing.
func isNamed(name, list string) bool { return isAmong(strings.Join(words(name), ""), list) }

// hasPart also looks inside words, since a database column is several run together.
func hasPart(name, list string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(strings.Fields(list), func(part string) bool { return strings.Contains(name, part) })
}

// isCodeName reports whether a column holds references, document numbers or other codes.
func isCodeName(name string) bool {
	const references = `entity customer vendor employee partner contact job project item account expenseaccount subsidiary
		department class location currency parent terms category period postingperiod accountingperiod accountingbook book
		transaction transactionline previousdoc nextdoc previousline nextline createdfrom createdby lastmodifiedby salesrep
		supervisor nextapprover approvalstatus status entitystatus type nexus taxcode taxitem units budget uniquekey customform
		paymentmethod shipmethod pricelevel role year fiscalyear quarter month phone fax zip postcode iban sku rownum
		invoice cheque document glaccount reversal recordtype`
	all := words(name)
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	switch {
	case isNamed(name, references), isAmong(last, "id no nr ref reference code key #"):
		return true
	case isAmong(last, "paid unpaid prepaid overpaid underpaid repaid void bid"), strings.HasSuffix(last, "paid"):
		return false
	}
	return strings.HasSuffix(last, "id") || strings.HasSuffix(last, "number") || strings.HasSuffix(last, "num")
}

func isRateName(name string) bool {
	if hasPart(name, "% percent exchangerate fxrate taxrate unitprice unitcost averagecost probability") {
		return true
	}
	return !hasWord(name, "total amount extended") &&
		(hasWord(name, "rate pct ratio price") || isNamed(name, "currentrate averagerate historicalrate baseprice lastpurchaseprice"))
}

func isCountName(name string) bool {
	return hasPart(name, "quantity qty") || hasWord(name, "count hours units") && !isNamed(name, "units")
}

func isMoneyName(name string) bool {
	return !isCountName(name) && (hasPart(name, "amount total balance debit credit cost revenue") ||
		hasWord(name, "amt net gross tax paid remaining value sales budget actual profit income expense deposit deposits withdrawal withdrawals money"))
}

func roleByName(name string) table.Role {
	switch {
	case isRateName(name):
		return table.Rate
	case hasWord(name, "average avg mean median minimum maximum min max running cumulative age days"):
		return table.Statistic
	case isMoneyName(name):
		return table.Money
	}
	return ""
}

// HintFor returns what a column's name says of its kind, for a file that has nothing else to go by.
func HintFor(name string) table.Hint {
	// "Budget" and "Month" head amounts and dates in a file, though they are references in NetSuite.
	if isCodeName(name) && !isNamed(name, "budget month period units") {
		return table.Hint{Kind: table.ID}
	}
	return table.Hint{}
}

// typed infers a column's kind. Whole numbers are codes in a column of codes, and where they came as strings.
func typed(text *table.Column, isCode, isQuoted bool) *table.Column {
	c := text.Infer(table.Hint{})
	switch {
	case c.Kind == table.Bool && isCode:
		return text.Infer(table.Hint{Kind: table.Text}) // the status F
	case c.Kind == table.Number && (isCode && isQuoted || (isCode || isQuoted) && isWhole(c)):
		return text.Infer(table.Hint{Kind: table.ID})
	}
	return c
}

func isWhole(c *table.Column) bool {
	for row := range c.Len() {
		if strings.Contains(c.Text(row), ".") {
			return false
		}
	}
	return true
}

// typeByName types columns of which only the labels are known.
func typeByName(text *table.Table, quoted []bool) *table.Table {
	columns := make([]*table.Column, len(text.Columns))
	for i, c := range text.Columns {
		isMeasure := roleByName(c.Name) != "" || isCountName(c.Name)
		columns[i] = typed(c, HintFor(c.Name).Kind == table.ID, quoted[i] && !isMeasure)
	}
	return table.New(columns...)
}
