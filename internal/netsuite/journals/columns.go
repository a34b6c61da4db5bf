package journals

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nsx/internal/sheet"
	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// field is what a column holds.
type field string

const (
	number        field = "journal number"
	date          field = "date"
	period        field = "period"
	reversal      field = "reversal date"
	subsidiary    field = "subsidiary"
	currency      field = "currency"
	memo          field = "memo"
	lineMemo      field = "line memo"
	account       field = "account"
	accountName   field = "account name"
	debitAccount  field = "debit account"
	debitName     field = "debit account name"
	creditAccount field = "credit account"
	creditName    field = "credit account name"
	debit         field = "debit"
	credit        field = "credit"
	amount        field = "amount"
	side          field = "side"
	department    field = "department"
	class         field = "class"
	location      field = "location"
)

// headings are the names of each field's column, as [headingKey] spells them. Of two columns, the earlier name wins.
func headings() map[field]string {
	return map[field]string{
		number:        "journalno|journal|jeno|je|journalid|jeid|journalref|jeref|journalentryno|journalentry|entryno|entry|jvno|jv|voucherno|voucher|externalid|accrualno|documentno|docno|refno|ref|no|id",
		date:          "postingdate|journaldate|jedate|date|trandate|transactiondate|entrydate|accrualdate|effectivedate|gldate|postdate|documentdate",
		period:        "period|postingperiod|accountingperiod|month",
		reversal:      "reversaldate|reverseon|reverseson|reversedate|reversingdate|revdate|autoreversedate|reversal|reverse|reverses|reversing|autoreverse",
		subsidiary:    "subsidiary|subsidiaryname|sub|company|legalentity|entity",
		currency:      "currency|currencycode|ccy|curr|cur",
		memo:          "memo|journalmemo|headermemo|journaldescription|description|narration|narrative|details|explanation|particulars|text|accrual|comment|comments|note|notes",
		lineMemo:      "linememo|linedescription|linenarration|linetext",
		account:       "accountno|accountcode|account|code",
		accountName:   "accountname|accountdescription|accounttitle",
		debitAccount:  "debitaccountno|debitaccountcode|debitaccount|accountdebit|accounttodebit|debitcode|expenseaccount",
		debitName:     "debitaccountname",
		creditAccount: "creditaccountno|creditaccountcode|creditaccount|accountcredit|accounttocredit|creditcode|offsetaccount|contraaccount|offset|accrualaccount|liabilityaccount",
		creditName:    "creditaccountname",
		debit:         "debit|debitamount|amountdebit",
		credit:        "credit|creditamount|amountcredit",
		amount:        "amount|signedamount|accrualamount|netamount|amountdebitcredit|value|net",
		side:          "debitcredit|debitorcredit|dc|side|postingtype|type",
		department:    "department|costcenter|costcentre",
		class:         "class",
		location:      "location",
	}
}

// headingKey spells "Dr. GL Acct #" as debitaccountno, and returns the currency in "Amount (GBP)".
func headingKey(name string) (key, currencySign string) {
	short := map[string]string{
		"dr": "debit", "debits": "debit", "cr": "credit", "credits": "credit", "amt": "amount", "dept": "department", "desc": "description",
		"acct": "account", "acc": "account", "gl": "account", "nominal": "account", "ledger": "account",
		"number": "no", "num": "no", "nr": "no", "jnl": "journal", "reference": "ref",
	}
	spaced := strings.NewReplacer("#", " no ", "a/c", " account ", "g/l", " account ").Replace(strings.ToLower(name))
	var words []string
	for _, word := range strings.FieldsFunc(spaced, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.Is(unicode.Sc, r) }) {
		long, isShort := short[word]
		switch {
		case isShort:
			words = append(words, long)
		case unicode.Is(unicode.Sc, []rune(word)[0]), words != nil && guess.IsCurrencyCode(strings.ToUpper(word)):
			currencySign = strings.ToUpper(word)
		default:
			words = append(words, word)
		}
	}
	key = strings.Join(slices.Compact(words), "")
	if key == "accountdate" {
		key = "gldate"
	}
	return key, currencySign
}

// fieldNamed returns the field of a heading, and how early its name is listed.
func fieldNamed(name string) (found field, rank int) {
	key, _ := headingKey(name)
	for f, names := range headings() {
		if at := slices.Index(strings.Split(names, "|"), key); at >= 0 {
			return f, at
		}
	}
	return "", 0
}

// layout says which column holds which field.
type layout struct {
	header  sheet.FileRow
	columns map[field]int
}

func (l layout) has(f field) bool {
	_, has := l.columns[f]
	return has
}

func (l layout) cell(r sheet.FileRow, f field) sheet.FileCell {
	if at, has := l.columns[f]; has && !r.At(at).IsBlank() {
		return r.At(at)
	}
	return sheet.FileCell{}
}

func layoutUnder(header sheet.FileRow) (l layout, twin field) {
	l = layout{header: header, columns: map[field]int{}}
	ranks := map[field]int{}
	for at, c := range header.Cells {
		f, rank := fieldNamed(c.Text)
		earlier, isTaken := ranks[f]
		switch {
		case f == "":
		case isTaken && rank == earlier:
			twin = f
		case !isTaken || rank < earlier:
			l.columns[f], ranks[f] = at, rank
		}
	}
	// Beside "Account No", a column "Account" has the name.
	named := slices.IndexFunc(header.Cells, func(c sheet.FileCell) bool { return strings.EqualFold(c.Text, "account") })
	if named >= 0 && l.columns[account] != named && !l.has(accountName) {
		l.columns[accountName] = named
	}
	if l.has(debit) && l.has(credit) && l.has(amount) && !l.hasAccounts() {
		l.move(debit, debitAccount)
		l.move(credit, creditAccount)
	}
	if l.has(debit) || l.has(credit) {
		delete(l.columns, amount)
		delete(l.columns, side)
	}
	return l, twin
}

func (l layout) move(from, to field) {
	l.columns[to] = l.columns[from]
	delete(l.columns, from)
}

func (l layout) hasAccounts() bool {
	return slices.ContainsFunc([]field{account, accountName, debitAccount, debitName}, l.has)
}

// isPaired reports whether a row names both of its accounts.
func (l layout) isPaired() bool { return l.has(creditAccount) || l.has(creditName) }

func (l layout) isWhole() bool {
	return l.hasAccounts() && (l.has(amount) || l.has(debit) && l.has(credit))
}

// unused names the columns that are no field.
func (l layout) unused() (names []string) {
	isUsed := map[int]bool{}
	for _, at := range l.columns {
		isUsed[at] = true
	}
	for at, c := range l.header.Cells {
		if c.Text != "" && !isUsed[at] {
			names = append(names, c.Text)
		}
	}
	return names
}

// findLayout returns the place of the first row that names accounts and amounts. With a number, that must be its row.
func findLayout(rows []sheet.FileRow, headerRow int) (layout, int, error) {
	const searched, listed = 100, 12
	var likeliest layout
	for at, r := range rows[:min(len(rows), searched)] {
		if headerRow > 0 && r.Number != headerRow {
			continue
		}
		l, twin := layoutUnder(r)
		switch {
		case l.isWhole() && twin != "":
			return l, at, fmt.Errorf("row %d has two columns for the %s; rename one", r.Number, twin)
		case l.isWhole():
			return l, at, nil
		case len(l.columns) > len(likeliest.columns):
			likeliest = l
		}
	}
	problem := "no row names the columns of a journal: Account with Debit and Credit or a signed Amount, or else Debit account, Credit account and Amount"
	if unused := likeliest.unused(); unused != nil {
		problem += fmt.Sprintf("; in row %d, nsx does not know %s", likeliest.header.Number, table.List(unused, listed))
	}
	return layout{}, 0, errors.New(problem)
}
