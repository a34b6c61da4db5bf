package bankfile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"nsx/internal/table"
)

// ofxReader follows OFX by its tags alone, since version 1 does not close those that hold a value.
type ofxReader struct {
	file
	statement *statement
	// fields are those of the open transaction, or nil.
	fields map[string]string
	// within is the open balance or currency, whose tags others have too.
	within string
}

func readOFX(text string) (file, error) {
	// Banks leave a "<" in a memo as it is.
	markup := regexp.MustCompile(`<(/?[A-Za-z][\w.]*\s*/?>|(?i:OFX)\s|[!?])?`)
	decoder := NewDecoder(markup.ReplaceAllStringFunc(text, func(found string) string {
		if found == "<" {
			return "&lt;"
		}
		return found
	}))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	var r ofxReader
	var tag string
	var value strings.Builder
	isWhole := false
	for {
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && isWhole:
			r.signDebits()
			return r.file, nil
		case errors.Is(err, io.EOF):
			return file{}, errors.New("it is cut short")
		case err != nil:
			return file{}, err
		}
		switch token := token.(type) {
		case xml.CharData:
			value.Write(token)
			continue
		case xml.StartElement:
			err = r.set(tag, value.String())
			tag, isWhole = strings.ToUpper(token.Name.Local), false
			err = errors.Join(err, r.open(tag))
		case xml.EndElement:
			closed := strings.ToUpper(token.Name.Local)
			err = errors.Join(r.set(tag, value.String()), r.close(closed))
			tag, isWhole = "", closed == "OFX"
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return file{}, fmt.Errorf("by line %d, %w", line, err)
		}
		value.Reset()
	}
}

func (r *ofxReader) open(tag string) error {
	switch tag {
	case "STMTRS", "CCSTMTRS", "INVSTMTRS":
		r.statement = &statement{}
		r.statements = append(r.statements, r.statement)
	case "STMTTRN":
		err := r.close(tag)
		r.fields = map[string]string{}
		return err
	case "LEDGERBAL", "AVAILBAL", "CURRENCY", "ORIGCURRENCY":
		r.within = tag
	case "STMTTRNP":
		r.notes = table.AppendNew(r.notes, "Pending transactions are left out.")
	case "INVTRAN":
		return errors.New("it lists trades in securities, and nsx reads only bank and card statements")
	}
	return nil
}

func (r *ofxReader) set(tag, value string) error {
	value = strings.TrimSpace(value)
	switch {
	case value == "" || r.statement == nil || tag == "CURSYM" && r.within != "CURRENCY":
	case r.fields != nil:
		r.fields[tag] = value
	case tag == "CURDEF":
		r.statement.currency = value
	case tag == "ACCTID" && r.statement.account == "":
		r.statement.account = value
	case tag == "BALAMT" && r.within == "LEDGERBAL":
		balance, err := parseAmount(value)
		r.statement.closing = &balance
		return err
	}
	return nil
}

func (r *ofxReader) close(tag string) error {
	if tag == r.within {
		r.within = ""
	}
	if r.fields == nil || !slices.Contains([]string{"STMTTRN", "BANKTRANLIST", "OFX"}, tag) {
		return nil
	}
	fields := r.fields
	r.fields = nil
	if r.statement == nil {
		return errors.New("a transaction stands outside any statement")
	}
	const layout = "20060102"
	amount, amountErr := parseAmount(fields["TRNAMT"])
	date, dateErr := parseDay(layout, strings.ReplaceAll(fields["DTPOSTED"], "-", ""))
	valueDate, _ := parseDay(layout, fields["DTAVAIL"]) // nothing depends on it
	r.statement.entries = append(r.statement.entries, &entry{
		date: date, valueDate: valueDate, amount: amount, currency: fields["CURSYM"],
		party: firstOf(fields["EXTDNAME"], fields["NAME"]), description: fields["MEMO"], kind: strings.ToUpper(fields["TRNTYPE"]),
		reference: firstOf(withoutZero(fields["CHECKNUM"]), fields["REFNUM"]), bankReference: fields["FITID"],
	})
	return errors.Join(amountErr, dateErr)
}

// withoutZero drops the cheque number that banks give to what is no cheque.
func withoutZero(number string) string {
	if strings.Trim(number, "0") == "" {
		return ""
	}
	return number
}

// signDebits mends a statement that, against the standard, shows direction by type alone.
func (r *ofxReader) signDebits() {
	for _, s := range r.statements {
		if slices.ContainsFunc(s.entries, func(e *entry) bool { return e.amount.IsNeg() }) {
			continue
		}
		for _, e := range s.entries {
			if e.amount.IsPos() && slices.Contains([]string{"DEBIT", "CHECK", "FEE", "SRVCHG", "DIRECTDEBIT", "CASH"}, e.kind) {
				e.amount = e.amount.Neg()
				r.doubts = table.AppendNew(r.doubts, "No amount in the file has a minus sign, so debits, cheques and fees were made negative by their Type; check the other types.")
			}
		}
	}
}
