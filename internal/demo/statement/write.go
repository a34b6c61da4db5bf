package statement

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"strconv"
	"strings"
	"time"

	"nsx/internal/demo/company"
)

// Formats names what [Statement.Write] can write.
func Formats() []string { return []string{"csv", "ofx", "camt"} }

// Write returns the statement as a file, or nil for a format that it does not know.
func (s Statement) Write(format string) []byte {
	switch format {
	case "csv":
		return s.csv()
	case "ofx":
		return s.ofx()
	case "camt":
		return s.camt()
	}
	return nil
}

func csvOf(rows [][]string) []byte {
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(rows) // a buffer takes anything
	return file.Bytes()
}

func (s Statement) csv() []byte {
	rows, balance := [][]string{{"Date", "Description", "Reference", "Amount", "Currency", "Balance"}}, s.Opening
	for _, line := range s.Lines {
		balance += line.Amount
		rows = append(rows, []string{line.Date.Format(time.DateOnly), line.Text, line.Reference, line.Amount.String(), s.Currency, balance.String()})
	}
	return csvOf(rows)
}

// Truth returns a CSV file that says, for each line in order, which documents it stands for.
func (s Statement) Truth() []byte {
	rows := [][]string{{"line", "date", "amount", "description", "documents", "error"}}
	for i, line := range s.Lines {
		var documents []string
		for _, p := range line.Books {
			documents = append(documents, p.Number)
		}
		rows = append(rows, []string{
			strconv.Itoa(i + 1), line.Date.Format(time.DateOnly), line.Amount.String(), line.Text, strings.Join(documents, " "), strconv.FormatBool(line.IsError),
		})
	}
	return csvOf(rows)
}

func (s Statement) ofx() []byte {
	const day = "20060102"
	var file bytes.Buffer
	fmt.Fprintf(&file, `<?xml version="1.0" encoding="UTF-8"?>
<?OFX OFXHEADER="200" VERSION="220" SECURITY="NONE" OLDFILEUID="NONE" NEWFILEUID="NONE"?>
<OFX>
<SIGNONMSGSRSV1><SONRS><STATUS><CODE>0</CODE><SEVERITY>INFO</SEVERITY></STATUS><DTSERVER>%[4]s</DTSERVER><LANGUAGE>ENG</LANGUAGE></SONRS></SIGNONMSGSRSV1>
<BANKMSGSRSV1><STMTTRNRS><TRNUID>1</TRNUID><STATUS><CODE>0</CODE><SEVERITY>INFO</SEVERITY></STATUS>
<STMTRS><CURDEF>%[1]s</CURDEF><BANKACCTFROM><BANKID>000000000</BANKID><ACCTID>%[2]s</ACCTID><ACCTTYPE>CHECKING</ACCTTYPE></BANKACCTFROM>
<BANKTRANLIST><DTSTART>%[3]s</DTSTART><DTEND>%[4]s</DTEND>
`, s.Currency, s.Account, s.From.Format(day), s.To.Format(day))
	for i, line := range s.Lines {
		kind := "CREDIT"
		if line.Amount < 0 {
			kind = "DEBIT"
		}
		fmt.Fprintf(&file, "<STMTTRN><TRNTYPE>%s</TRNTYPE><DTPOSTED>%s</DTPOSTED><TRNAMT>%s</TRNAMT><FITID>%[2]s-%[4]d</FITID>%s%s</STMTTRN>\n",
			kind, line.Date.Format(day), line.Amount, i+1, element("REFNUM", line.Reference), element("MEMO", line.Text))
	}
	fmt.Fprintf(&file, "</BANKTRANLIST>\n<LEDGERBAL><BALAMT>%s</BALAMT><DTASOF>%s</DTASOF></LEDGERBAL>\n</STMTRS></STMTTRNRS></BANKMSGSRSV1>\n</OFX>\n", s.Closing, s.To.Format(day))
	return file.Bytes()
}

// element is "" for no text.
func element(name, text string) string {
	if text == "" {
		return ""
	}
	return "<" + name + ">" + html.EscapeString(text) + "</" + name + ">"
}

func (s Statement) camt() []byte {
	amount := func(value company.Cents) string {
		side := "CRDT"
		if value < 0 {
			side = "DBIT"
		}
		return fmt.Sprintf(`<Amt Ccy="%s">%s</Amt><CdtDbtInd>%s</CdtDbtInd>`, s.Currency, value.Abs(), side)
	}
	const balance = "<Bal><Tp><CdOrPrtry><Cd>%s</Cd></CdOrPrtry></Tp>%s<Dt><Dt>%s</Dt></Dt></Bal>\n"
	var file bytes.Buffer
	fmt.Fprintf(&file, `<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt>
<GrpHdr><MsgId>%[1]s-%[2]s</MsgId><CreDtTm>%[2]sT23:00:00</CreDtTm></GrpHdr>
<Stmt><Id>%[1]s-%[2]s</Id><CreDtTm>%[2]sT23:00:00</CreDtTm><Acct><Id><Othr><Id>%[1]s</Id></Othr></Id></Acct>
`, s.Account, s.To.Format(time.DateOnly))
	fmt.Fprintf(&file, balance, "OPBD", amount(s.Opening), s.From.Format(time.DateOnly))
	fmt.Fprintf(&file, balance, "CLBD", amount(s.Closing), s.To.Format(time.DateOnly))
	for _, line := range s.Lines {
		details := ""
		if line.Reference != "" {
			details = "<NtryDtls><TxDtls><Refs>" + element("EndToEndId", line.Reference) + "</Refs></TxDtls></NtryDtls>"
		}
		fmt.Fprintf(&file, "<Ntry>%s<Sts>BOOK</Sts><BookgDt><Dt>%s</Dt></BookgDt><BkTxCd/>%s%s</Ntry>\n",
			amount(line.Amount), line.Date.Format(time.DateOnly), details, element("AddtlNtryInf", line.Text))
	}
	file.WriteString("</Stmt></BkToCstmrStmt></Document>\n")
	return file.Bytes()
}
