// Package bankfile reads the formats that banks have for statements: OFX, CAMT, MT940 and BAI2.
package bankfile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/sheet/bank"
	"nsx/internal/table"
)

// file is what each format is read into.
type file struct {
	statements    []*statement
	notes, doubts []string
}

// statement is one account's entries over one period.
type statement struct {
	account, currency string
	opening, closing  *udecimal.Decimal
	entries           []*entry
}

type entry struct {
	// The dates are in a cell's spelling.
	date, valueDate string
	amount          udecimal.Decimal
	// currency is set where the entry has its own.
	currency                                           string
	party, description, reference, bankReference, kind string
}

// Format is one way to write statements.
type Format struct {
	name string
	read func(text string) (file, error)
}

// Recognise returns the format of a text, if it has one of these.
func Recognise(text string) (Format, bool) {
	const headBytes = 4096
	head := strings.TrimSpace(text[:min(len(text), headBytes)])
	isMarkup := strings.HasPrefix(head, "<")
	switch {
	case strings.HasPrefix(head, "OFXHEADER"), isMarkup && strings.Contains(strings.ToUpper(head), "<OFX"):
		return Format{"OFX", readOFX}, true
	case isMarkup && strings.Contains(head, "BkToCstmr"):
		return Format{"CAMT", readCAMT}, true
	case isMT940(head):
		return Format{"MT940", readMT940}, true
	case isBAI2(head):
		return Format{"BAI2", readBAI2}, true
	}
	return Format{}, false
}

// Read returns the entries of all the text's statements, checked against their balances.
func (f Format) Read(text string) (*table.Table, error) {
	found, err := f.read(text)
	if err == nil && len(found.statements) == 0 {
		err = errors.New("it holds no statement")
	}
	if err != nil {
		return nil, fmt.Errorf("this %s file cannot be read: %w; download it again, or as CSV", f.name, err)
	}
	t, balances := found.table()
	if err := table.CheckSize(t.Len(), len(t.Columns)); err != nil {
		return nil, err
	}
	t.Notes = append([]string{fmt.Sprintf("Read as %s; money in is positive.", f.name)}, t.Notes...)
	if t, err = bank.Interpret(t, bank.Source{Balances: balances, IsExact: true}); err != nil {
		return nil, err
	}
	layout := t.Statement
	layout.Date, layout.Description, layout.Reference, layout.Account = "Date", []string{"Party", "Description"}, "Reference", "Account"
	return t, nil
}

func (f file) table() (*table.Table, []bank.Balance) {
	var dates, valueDates, amounts, currencies, parties, descriptions, references, bankReferences, kinds, accounts table.Builder
	var balances []bank.Balance
	var names []string
	unproved := 0
	for i, s := range f.statements {
		first := amounts.Len()
		for _, e := range s.entries {
			dates.Add(e.date)
			valueDates.Add(e.valueDate)
			amounts.AddNumber(e.amount)
			currencies.Add(firstOf(e.currency, s.currency))
			parties.Add(firstOf(e.party))
			descriptions.Add(firstOf(e.description))
			references.Add(firstOf(e.reference))
			bankReferences.Add(firstOf(e.bankReference))
			kinds.Add(firstOf(e.kind))
			accounts.Add(firstOf(s.account))
		}
		if len(s.entries) > 0 && len(names) < 2 {
			names = table.AppendNew(names, s.account)
		}
		hasBoth, place := s.opening != nil && s.closing != nil, fmt.Sprint("statement ", i+1)
		if !hasBoth {
			unproved++
		}
		if s.opening != nil && (hasBoth || len(f.statements) == 1) {
			balances = append(balances, bank.Balance{Kind: bank.Opening, Value: *s.opening, After: first, Place: place})
		}
		if s.closing != nil && (hasBoth || len(f.statements) == 1) {
			balances = append(balances, bank.Balance{Kind: bank.Closing, Value: *s.closing, After: amounts.Len(), Place: place})
		}
	}
	currency := currencies.Build("Currency", table.Text)
	inOneCurrency := table.Check{Hazard: table.Currencies, By: []string{currency.Name}}.Seeing(currency)
	t := table.New(
		dates.Build("Date", table.Date),
		amounts.Build("Amount", table.Number).Means(table.Meaning{Role: table.Money, Checks: []table.Check{inOneCurrency}}),
		currency, parties.Build("Party", table.Text), descriptions.Build("Description", table.Text),
		references.Build("Reference", table.ID), bankReferences.Build("Bank reference", table.ID),
		kinds.Build("Type", table.Text), valueDates.Build("Value date", table.Date), accounts.Build("Account", table.ID),
	)
	t.Completeness, t.Notes, t.Doubts = table.Complete, f.notes, f.doubts
	if len(names) > 1 {
		t.Doubts = append(t.Doubts, "The file holds several accounts; the column Account tells them apart.")
	}
	if unproved > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("For want of an opening or a closing balance, %s could not be proved.", table.Count(unproved, "statement")))
	}
	return t, balances
}

// firstOf returns the first text that is not blank, on one line.
func firstOf(texts ...string) string {
	for _, text := range texts {
		if words := strings.Fields(text); len(words) > 0 {
			return strings.Join(words, " ")
		}
	}
	return ""
}

// parseAmount reads a number whose last point or comma is its decimal mark.
func parseAmount(text string) (udecimal.Decimal, error) {
	plain := strings.TrimPrefix(strings.Join(strings.Fields(text), ""), "+")
	digits, isNegative := strings.CutPrefix(plain, "-")
	whole, fraction := digits, ""
	if at := strings.LastIndexAny(digits, ".,"); at >= 0 {
		whole, fraction = strings.ReplaceAll(digits[:at], map[byte]string{'.': ",", ',': "."}[digits[at]], ""), digits[at+1:]
	}
	number, err := udecimal.Parse(strings.TrimSuffix("0"+whole+"."+fraction, "."))
	if err != nil || whole+fraction == "" {
		return number, fmt.Errorf("%s is not an amount", quote(text))
	}
	if isNegative {
		number = number.Neg()
	}
	return number, nil
}

// parseDay reads the day that a text starts with, as the bank's own clock had it. No text is no day.
func parseDay(layout, text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", nil
	}
	day, err := time.Parse(layout, text[:min(len(text), len(layout))])
	if err != nil {
		return "", fmt.Errorf("%s is not a date", quote(text))
	}
	return day.Format(time.DateOnly), nil
}

func quote(text string) string {
	const width = 40
	return table.Quote(text, width)
}

// NewDecoder reads XML that is text already, whatever encoding it declares.
func NewDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder
}
