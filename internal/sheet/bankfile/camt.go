package bankfile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// camtStatement is a statement (camt.053), a report (052) or a notification (054), of any version.
type camtStatement struct {
	IBAN     string `xml:"Acct>Id>IBAN"`
	OtherID  string `xml:"Acct>Id>Othr>Id"`
	Balances []struct {
		camtAmount
		Code string `xml:"Tp>CdOrPrtry>Cd"`
	} `xml:"Bal"`
	Entries []camtEntry `xml:"Ntry"`
}

type camtAmount struct {
	Amount struct {
		Currency string `xml:"Ccy,attr"`
		Value    string `xml:",chardata"`
	} `xml:"Amt"`
	Side string `xml:"CdtDbtInd"`
}

type camtEntry struct {
	camtAmount
	Status struct {
		Text string `xml:",chardata"`
		Code string `xml:"Cd"`
	} `xml:"Sts"`
	Booked        camtDate `xml:"BookgDt"`
	Value         camtDate `xml:"ValDt"`
	Reference     string   `xml:"NtryRef"`
	BankReference string   `xml:"AcctSvcrRef"`
	Family        string   `xml:"BkTxCd>Domn>Fmly>Cd"`
	OwnCode       string   `xml:"BkTxCd>Prtry>Cd"`
	Information   string   `xml:"AddtlNtryInf"`
	Details       []struct {
		EndToEnd    string    `xml:"Refs>EndToEndId"`
		Cheque      string    `xml:"Refs>ChqNb"`
		Debtor      camtParty `xml:"RltdPties>Dbtr"`
		Creditor    camtParty `xml:"RltdPties>Cdtr"`
		Remittance  []string  `xml:"RmtInf>Ustrd"`
		References  []string  `xml:"RmtInf>Strd>CdtrRefInf>Ref"`
		Information string    `xml:"AddtlTxInf"`
	} `xml:"NtryDtls>TxDtls"`
}

type camtDate struct {
	Day    string `xml:"Dt"`
	Moment string `xml:"DtTm"`
}

type camtParty struct {
	Name      string `xml:"Nm"`
	PartyName string `xml:"Pty>Nm"`
}

func readCAMT(text string) (found file, err error) {
	for decoder := NewDecoder(text); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if err != nil {
			return file{}, err
		}
		start, isStart := token.(xml.StartElement)
		if !isStart || !slices.Contains([]string{"Stmt", "Rpt", "Ntfctn"}, start.Name.Local) {
			continue
		}
		var written camtStatement
		if err := decoder.DecodeElement(&written, &start); err != nil {
			return file{}, err
		}
		if err := found.addCAMT(written); err != nil {
			return file{}, fmt.Errorf("in statement %d, %w", len(found.statements)+1, err)
		}
	}
}

func (f *file) addCAMT(written camtStatement) error {
	s := &statement{account: firstOf(written.IBAN, written.OtherID)}
	for _, balance := range written.Balances {
		value, err := balance.signed()
		switch code := firstOf(balance.Code); {
		case err != nil:
			return err
		case code == "OPBD", s.opening == nil && (code == "PRCD" || code == "ITBD"):
			s.opening = &value
		case code == "CLBD", s.closing == nil && code == "ITBD":
			s.closing = &value
		}
	}
	for i, w := range written.Entries {
		if status := firstOf(w.Status.Code, w.Status.Text); status != "" && status != "BOOK" {
			f.notes = table.AppendNew(f.notes, "Entries that are not booked yet are left out.")
			continue
		}
		e, err := w.entry()
		if err != nil {
			return fmt.Errorf("entry %d: %w", i+1, err)
		}
		s.entries = append(s.entries, e)
	}
	f.statements = append(f.statements, s)
	return nil
}

func (a camtAmount) signed() (udecimal.Decimal, error) {
	value, err := parseAmount(a.Amount.Value)
	switch firstOf(a.Side) {
	case "CRDT":
		return value, err
	case "DBIT":
		return value.Abs().Neg(), err
	}
	return value, fmt.Errorf("%s is neither CRDT nor DBIT", quote(a.Side))
}

// entry makes one line of a batch too, since that is what moved the balance.
func (w camtEntry) entry() (*entry, error) {
	amount, amountErr := w.signed()
	booked, bookedErr := parseDay(time.DateOnly, firstOf(w.Booked.Day, w.Booked.Moment))
	valued, valuedErr := parseDay(time.DateOnly, firstOf(w.Value.Day, w.Value.Moment))
	var parties, references []string
	texts := []string{w.Information}
	for _, detail := range w.Details {
		party := detail.Debtor
		if amount.IsNeg() {
			party = detail.Creditor
		}
		parties = append(parties, firstOf(party.Name, party.PartyName))
		texts = append(append(texts, detail.Remittance...), detail.Information)
		references = append(append(references, detail.References...), detail.Cheque, strings.TrimSuffix(firstOf(detail.EndToEnd), "NOTPROVIDED"))
	}
	return &entry{
		date: firstOf(booked, valued), valueDate: valued, amount: amount, currency: w.Amount.Currency,
		party: strings.Join(slices.Compact(parties), " "), description: strings.Join(slices.Compact(texts), " "),
		reference:     firstOf(strings.Join(slices.Compact(references), " "), w.Reference),
		bankReference: w.BankReference, kind: firstOf(w.Family, w.OwnCode),
	}, errors.Join(amountErr, bookedErr, valuedErr)
}
