package guess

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

// IsCode reports whether a column holds references, document numbers or other codes.
func IsCode(name string) bool {
	const references = `entity customer vendor employee partner contact job project item account expenseaccount subsidiary
		department class location currency parent terms category period postingperiod accountingperiod accountingbook book
		transaction transactionline previousdoc nextdoc previousline nextline createdfrom createdby lastmodifiedby salesrep
		supervisor nextapprover approvalstatus status entitystatus type nexus taxcode taxitem units budget uniquekey customform
		paymentmethod shipmethod pricelevel role year fiscalyear quarter month phone fax zip postcode iban sku rownum
		invoice cheque document glaccount reversal recordtype`
	all := words(name)
	if len(all) == 0 || isSummary(name) {
		return false
	}
	last := all[len(all)-1]
	switch {
	case isNamed(name, references), isAmong(last, "id no nr ref reference code key #"):
		return true
	case isAmong(last, "void bid annum"), strings.HasSuffix(last, "paid"):
		return false
	}
	return strings.HasSuffix(last, "id") || strings.HasSuffix(last, "number") || strings.HasSuffix(last, "num")
}

// IsFreeText reports whether a column holds what people typed, in no set format.
func IsFreeText(name string) bool {
	return !IsDate(name) && (hasPart(name, "memo description comment message oldvalue newvalue") || hasWord(name, "note notes name title text"))
}

// IsDate reports whether a column's name speaks of a date.
func IsDate(name string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return strings.HasSuffix(word, "date") || strings.HasPrefix(word, "date") })
}

// IsRate reports whether a column holds rates, prices or percentages.
func IsRate(name string) bool {
	if hasPart(name, "% percent exchangerate fxrate taxrate unitprice unitcost averagecost probability") {
		return true
	}
	return !hasWord(name, "total amount extended") &&
		(hasWord(name, "rate pct ratio price") || isNamed(name, "currentrate averagerate historicalrate baseprice lastpurchaseprice"))
}

// isSummary reports whether a label is that of a summary search's sum or count, such as "Count of Internal ID".
func isSummary(name string) bool {
	all := words(name)
	return len(all) > 2 && isAmong(all[0], "sum count number") && all[1] == "of"
}

// IsMeasure reports whether a column's whole numbers are figures. Those of
// "Income Account" and "Sales Order" are references, whatever the first word says.
func IsMeasure(name string) bool {
	all := words(name)
	if len(all) > 1 && !isSummary(name) && !hasWord(name, "per by for this last") &&
		isAmong(all[len(all)-1], "account order period center centre category type item rep team channel group schedule method card memo agency territory template") {
		return false
	}
	return isSummary(name) || isCount(name) || Role(name) != ""
}

func isCount(name string) bool {
	return hasPart(name, "quantity qty headcount") || hasWord(name, "count cnt n hours units") && !isNamed(name, "units")
}

// IsMoney reports whether a column holds amounts.
func IsMoney(name string) bool {
	return !isCount(name) && (hasPart(name, "amount total balance debit credit cost revenue") ||
		hasWord(name, "amt net gross tax paid remaining value sales budget actual profit income expense deposit deposits withdrawal withdrawals money"))
}

// Role returns what a number column with this name measures.
func Role(name string) table.Role {
	// "Days Overdue" is an age, but "31-60 Days" heads the amounts of that age.
	isAge := hasWord(name, "age days")
	isBucket := isAge && strings.ContainsAny(name, "0123456789")
	switch {
	case IsRate(name):
		return table.Rate
	case hasWord(name, "average avg mean median minimum maximum min max running cumulative"), isAge && !isBucket && !hasPart(name, "amount"):
		return table.Statistic
	case IsMoney(name), isBucket:
		return table.Money
	}
	return ""
}

// Hint returns what a column's name says of its kind, for a file that has nothing else to go by.
func Hint(name string) table.Hint {
	// "Budget" and "Month" head amounts and dates in a file, though they are references in NetSuite.
	if IsCode(name) && !isNamed(name, "budget month period units") {
		return table.Hint{Kind: table.ID}
	}
	return table.Hint{}
}
