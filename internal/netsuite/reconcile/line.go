package reconcile

import (
	"strings"
	"time"
	"unicode"

	"github.com/quagmt/udecimal"

	"nsx/internal/analysis/matching"
	"nsx/internal/netsuite/ledger"
)

// Line is a movement at the bank or in the books. It is stored, so its names never change.
type Line struct {
	// ID is the same in every run: b and a digest for the bank, t and the transaction's id for the books.
	ID        string           `json:"id"`
	Date      time.Time        `json:"date"`
	Amount    udecimal.Decimal `json:"amount"`
	Reference string           `json:"reference,omitzero"`
	Text      string           `json:"text,omitzero"`
	Party     string           `json:"party,omitzero"`
	Type      string           `json:"type,omitzero"`
	// IsPresumed marks a line of the books from before the first reconciliation, which is taken to have cleared unless the bank shows it.
	IsPresumed bool `json:"presumed,omitzero"`
}

func lineOf(posting ledger.CashLine) Line {
	id := "t" + posting.Transaction
	if posting.Line != "0" && posting.Line != "" {
		id += "." + posting.Line
	}
	return Line{ID: id, Date: posting.Date, Amount: posting.Amount, Reference: posting.Document, Text: posting.Memo, Party: posting.Party, Type: posting.Type}
}

func (l Line) item(side int) matching.Item {
	item := matching.Item{
		Amount: l.Amount, Day: dayNumber(l.Date), Reference: l.Reference, Text: l.Text, Party: l.Party, Kind: l.Type,
		IsCharge: isCharge(l.Text), IsOptional: l.IsPresumed,
	}
	// A fee may be booked with the bank as its vendor, whom no statement names.
	if side == Books && strings.Contains(strings.ToLower(l.Party+" "+l.Text), "bank") && item.IsCharge {
		item.Party = ""
	}
	return item
}

// isCharge reports whether a text speaks of fees or interest.
func isCharge(text string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "fee", "fees", "charge", "charges", "chg", "interest", "commission", "gebühr", "gebühren", "entgelt", "zinsen", "frais", "kosten", "comisión":
			return true
		}
	}
	return false
}

func total(lines []Line) (sum udecimal.Decimal) {
	for _, line := range lines {
		sum = sum.Add(line.Amount)
	}
	return sum
}

func idsOf(lines ...[]Line) (ids []string) {
	for _, some := range lines {
		for _, line := range some {
			ids = append(ids, line.ID)
		}
	}
	return ids
}
