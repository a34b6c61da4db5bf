package journals

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/quagmt/udecimal"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
)

// Ref is a record of the account. Without an id it is not sent.
type Ref struct {
	ID   string `json:"id"`
	Name string `json:"-"`
}

// IsZero leaves a reference that is only a name out of a record.
func (r Ref) IsZero() bool { return r.ID == "" }

// Journal is one journal entry, of the sheet or of the books.
type Journal struct {
	// Rows and Number are the sheet's.
	Rows       []int
	Number     string
	ExternalID string
	Date       time.Time
	// Currency has no id if it is the subsidiary's own.
	Subsidiary, Currency Ref
	Memo                 string
	Lines                []Line
	// ReverseOn is zero for a journal that stands.
	ReverseOn  time.Time
	IsReversal bool
}

// Line is a line of a journal. Its amount is debit minus credit.
type Line struct {
	Account, Department, Class, Location Ref
	Amount                               udecimal.Decimal
	Memo                                 string
}

// Debits is the journal's control total.
func (j Journal) Debits() (sum udecimal.Decimal) {
	for _, line := range j.Lines {
		if line.Amount.IsPos() {
			sum = sum.Add(line.Amount)
		}
	}
	return sum
}

// Label names the journal by its place in the sheet.
func (j Journal) Label() string {
	label := "row " + spanRows(j.Rows)
	if j.IsReversal {
		return "reversal of " + label
	}
	return label
}

// reversal is a journal of its own, since no field of the record is known to ask NetSuite for one.
func (j Journal) reversal() Journal {
	j.Date, j.ReverseOn, j.IsReversal = j.ReverseOn, time.Time{}, true
	j.ExternalID += reversalEnding
	j.Memo = strings.TrimSuffix("Reversal: "+j.Memo, ": ")
	j.Lines = slices.Clone(j.Lines)
	for i := range j.Lines {
		j.Lines[i].Amount = j.Lines[i].Amount.Neg()
	}
	return j
}

// An externalId is nsx-je-MONTH-NUMBER-CONTENT, where the last two are digests.
// The same journal gets the same one from any file and any machine, so NetSuite refuses a second copy.
const (
	IDOpening      = "nsx-je-"
	reversalEnding = "-r"
	noNumber       = "x"
)

func (j Journal) monthOpening() string { return IDOpening + j.Date.Format("200601") + "-" }

// newID counts copy from 0, among journals that are the same in every way.
func (j Journal) newID(copyNumber int) string {
	const numberLetters, contentLetters = 6, 12
	digestOfNumber := noNumber
	if j.Number != "" {
		digestOfNumber = digest(strings.ToLower(j.Number), numberLetters)
	}
	content := fmt.Sprintf("%s %q %q %q %q %d", j.Date.Format(time.DateOnly), j.Subsidiary.ID, j.Currency.ID, j.Memo, j.lineKeys(Line.key), copyNumber)
	return j.monthOpening() + digestOfNumber + "-" + digest(content, contentLetters)
}

// numberDigest returns the part of the externalId that stands for the sheet's number, or "".
func (j Journal) numberDigest() string {
	_, rest, _ := strings.Cut(strings.TrimPrefix(j.ExternalID, IDOpening), "-")
	found, _, _ := strings.Cut(rest, "-")
	if found == noNumber {
		return ""
	}
	return found
}

// digest has only letters, which no policy takes for an account or a telephone number.
func digest(text string, letters int) string {
	sum := sha256.Sum256([]byte(text))
	for i, b := range sum {
		sum[i] = 'a' + b%26
	}
	return string(sum[:letters])
}

// lineKeys is the same for lines in any order.
func (j Journal) lineKeys(key func(Line) string) []string {
	keys := make([]string, len(j.Lines))
	for i, line := range j.Lines {
		keys[i] = key(line)
	}
	slices.Sort(keys)
	return keys
}

func (l Line) accountKey() string { return l.Account.ID }
func (l Line) amountKey() string  { return l.Amount.String() }
func (l Line) postingKey() string { return l.Account.ID + " " + l.Amount.String() }
func (l Line) key() string {
	return strings.Join([]string{l.postingKey(), l.Department.ID, l.Class.ID, l.Location.ID}, " ")
}

// Call returns the write that creates the journal. It leaves approval to the account's own rules.
func (j Journal) Call() guard.Call {
	type sentLine struct {
		Account    Ref            `json:"account"`
		Debit      jsontext.Value `json:"debit,omitzero"`
		Credit     jsontext.Value `json:"credit,omitzero"`
		Memo       string         `json:"memo,omitzero"`
		Department Ref            `json:"department,omitzero"`
		Class      Ref            `json:"class,omitzero"`
		Location   Ref            `json:"location,omitzero"`
	}
	type sublist struct {
		Items []sentLine `json:"items"`
	}
	record := struct {
		ExternalID string  `json:"externalId"`
		Date       string  `json:"tranDate"`
		Subsidiary Ref     `json:"subsidiary,omitzero"`
		Currency   Ref     `json:"currency,omitzero"`
		Memo       string  `json:"memo,omitzero"`
		Line       sublist `json:"line"`
	}{ExternalID: j.ExternalID, Date: j.Date.Format(time.DateOnly), Subsidiary: j.Subsidiary, Currency: j.Currency, Memo: j.Memo}
	for _, line := range j.Lines {
		sent := sentLine{Account: line.Account, Memo: line.Memo, Department: line.Department, Class: line.Class, Location: line.Location}
		if size := jsontext.Value(line.Amount.Abs().String()); line.Amount.IsPos() {
			sent.Debit = size
		} else {
			sent.Credit = size
		}
		record.Line.Items = append(record.Line.Items, sent)
	}
	data, _ := json.Marshal(record, guard.Lenient()) // it holds only text and decimals
	return guard.Call{Tool: tool.CreateRecord}.With(guard.Args{}.WithText("recordType", "journalentry").WithText("data", string(data)))
}

func (j Journal) money(value udecimal.Decimal) string { return writes.Money(value, j.Currency.Name) }
