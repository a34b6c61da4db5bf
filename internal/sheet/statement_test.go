package sheet

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/quagmt/udecimal"
	"github.com/rogpeppe/go-internal/txtar"

	"nsx/internal/sheet/bank"
	"nsx/internal/table"
)

type statementCase struct{ want, note, file string }

func caseOf(file txtar.File) (c statementCase) {
	c.want, c.file, _ = strings.Cut(string(file.Data), "\n")
	c.note, c.file, _ = strings.Cut(c.file, "\n")
	return c
}

func stored(t *table.Table) *table.Table {
	var encoded strings.Builder
	must(0, t.Encode(&encoded))
	return must(table.Decode(encoded.String()))
}

func summary(s bank.Statement) string {
	if s.Lines == nil {
		return "no statement"
	}
	var total udecimal.Decimal
	for _, line := range s.Lines {
		total = total.Add(line.Amount)
	}
	spell := func(balance *udecimal.Decimal) string {
		if balance == nil {
			return "?"
		}
		return table.FormatNumber(*balance)
	}
	return fmt.Sprintf("%d lines of %s, from %s to %s", len(s.Lines), spell(&total), spell(s.Opening), spell(s.Closing))
}

func (c statementCase) check(t *testing.T, options Options) {
	t.Helper()
	got, err := Read([]byte(c.file), options)
	if err != nil {
		t.Fatal(err)
	}
	s, _ := bank.Of(stored(got))
	if notes := strings.Join(got.AllNotes(), "\n"); summary(s) != c.want || !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") {
		t.Errorf("got %s, with the notes\n%s\nwant %s, with %q", summary(s), notes, c.want, c.note)
	}
}

func TestStatementsOfManyBanks(t *testing.T) {
	for _, file := range must(txtar.ParseFile("testdata/statements.txtar")).Files {
		t.Run(file.Name, func(t *testing.T) { caseOf(file).check(t, Options{}) })
	}
}

func TestBanksOwnFormats(t *testing.T) {
	with := func(name string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample(name)) }
	const ofx, camt, mt940 = "3 lines of 1320.25, from ? to 1000.00", "3 lines of 1772.50, from 5000.00 to 6772.50", "3 lines of 3011.50, from 900.00 to 3911.50"
	for name, c := range map[string]statementCase{
		"OFX":                  {ofx, "could not be proved", sample("statement.ofx")},
		"OFX on one line":      {ofx, "OFX", with("statement.ofx", "\r\n<", "<", "-64.20", "-64,20", "Party 1", "Caf\xe9 A&B <3", "<FITID>F2", "<FITID>F2</FITID>")},
		"OFX with no minus":    {ofx, "made negative", with("statement.ofx", ">-", ">")},
		"CAMT":                 {camt, "proves itself", sample("camt053.xml")},
		"a later CAMT":         {camt, "proves itself", with("camt053.xml", "<Sts>BOOK", "<Sts><Cd>BOOK</Cd>", "OPBD", "PRCD")},
		"CAMT with a gap":      {"3 lines of 1773.50, from 5000.00 to 6772.50", "does not prove", with("camt053.xml", "350.00", "349.00")},
		"CAMT, not booked":     {camt, "not booked", with("camt053.xml", "</Stmt>", "<Ntry><Amt>1</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>PDNG</Sts></Ntry></Stmt>")},
		"MT940":                {mt940, "proves itself", sample("mt940.sta")},
		"MT940 with reversals": {mt940, "proves itself", with("mt940.sta", "0505D89", "0505RCR89", "0512C", "0512RD")},
		"two days of MT940": {"4 lines of 3000.00, from 900.00 to 3900.00", "proves itself",
			sample("mt940.sta") + ":20:2\n:25:00000000/77770000\n:60F:C260527EUR3911,50\n:61:260528D11,5NCHG\n:62F:C260528EUR3900,00\n-"},
		"BAI2":            {"3 lines of 2106.58, from 1000.00 to ?", "BAI2", sample("bai2.txt")},
		"BAI2 in yen":     {"3 lines of 210658, from 100000 to ?", "BAI2", with("bai2.txt", "USD", "JPY", "Z,B2,", "S,1,2,3/\n88,B2,")},
		"BAI2 with a gap": {"2 lines of 2181.58, from 1000.00 to ?", "control total", with("bai2.txt", "16,475,7500,Z,B3,C3,Item 3\n", "")},
		"SpreadsheetML":   {"3 lines of 1079.25, from ? to ?", "", with("netsuite-search.xls", "<Cell><Data ss:Type=\"String\">Oak Metals</Data></Cell>\n<Cell>", `<Cell ss:Index="3">`)},
	} {
		t.Run(name, func(t *testing.T) { c.check(t, Options{}) })
	}
}

func TestALineHasWhatAReconciliationNeeds(t *testing.T) {
	const want = `2027-01-02 -5.00 EUR "Rent May" "R7"`
	for _, file := range []string{
		":20:1\n:25:A\n:60F:C261231EUR9,00\n:61:2612310102D5,00NTRFR7//B\n:86:?20Re\nnt?21May\n:62F:C270102EUR4,00\n",
		"Valuta;Buchungstag;Referenz;Text;Betrag;Währung\n31.12.2026;02.01.2027;R7;Rent;-5,00;EUR\n;;;May;;\n",
	} {
		line := must(bank.Of(must(Read([]byte(file), Options{})))).Lines[0]
		if got := fmt.Sprintf("%s %s %s %q %q", line.Date.Format("2006-01-02"), line.Amount.StringFixed(2), line.Currency, line.Description, line.Reference); got != want {
			t.Errorf("got %s from\n%s", got, file)
		}
	}
}

func TestMoneyOutSettlesWhatTheValuesDoNot(t *testing.T) {
	const types = "Date,Type,Amount\n2026-03-02,Sale,4.50\n2026-03-03,Payment,100.00\n2026-03-04,Fee,1.00\n"
	open := must(Read([]byte(types), Options{}))
	if refusal := open.CheckTotal(open.Columns[2], open.All()); refusal == nil || !slices.Equal(refusal.GroupBy, []string{"Type"}) {
		t.Errorf("the refusal is %v", refusal)
	}
	statementCase{"3 lines of 94.50, from ? to ?", "made negative", types}.check(t, Options{MoneyOut: "type=sale, fee"})
	statementCase{"3 lines of 105.50, from ? to ?", "", types}.check(t, Options{MoneyOut: "none"})
	statementCase{"2 lines of 2.00, from ? to ?", `"B" minus "A"`, "Date,A,B\n2026-03-02,5.00,\n2026-03-03,,7.00\n"}.check(t, Options{MoneyOut: "A"})
	if _, err := Read([]byte(types), Options{MoneyOut: "Type=Sael"}); err == nil || !strings.Contains(err.Error(), `no row has "Sael"`) {
		t.Errorf("a misspelt value gives %v", err)
	}
}

func TestAMissingFigureOfMoneyOutIsNoBalanceRow(t *testing.T) {
	const file = "Date,Debit,Credit,Balance\n2026-03-01,n/a,,90.00\n2026-03-02,,50.00,140.00\n2026-03-03,5.50,,134.50\n"
	got := must(Read([]byte(file), Options{}))
	if _, err := bank.Of(got); got.Len() != 3 || err == nil || !strings.Contains(err.Error(), "line 1 of the statement has no figure") {
		t.Errorf("got %d rows, and %v", got.Len(), err)
	}
}

func TestEachAmountIsPairedWithItsOwnCurrency(t *testing.T) {
	// Each amount is followed by the column that refuses its total, if one does.
	for file, want := range map[string]string{
		"Text;Betrag;Waehrung\na;1,50;EUR\nb;2,50;USD\n":                                                        "Betrag[Waehrung]",
		"Source amount,Source currency,Target amount,Target currency\n1.0,GBP,2.0,EUR\n1.0,USD,300,JPY\n":       "Source amount[Source currency] Target amount[Target currency]",
		"Betrag;Originalbetrag;Originalwährung\n9,00;10,00;USD\n5,00;4,30;GBP\n":                                "Betrag[] Originalbetrag[Originalwährung]",
		"Amount,Currency,Local amount,Local currency\n4.5,GBP,5.2,EUR\n9.0,GBP,9.0,GBP\n":                       "Amount[] Local amount[Local currency]",
		"A,Kiasi,B,Jumla\nKES,1.5,USD,2.5\nKES,1.5,EUR,3.5\n":                                                   "Kiasi[] Jumla[B]",
		"Date,Konto,Amount (EUR),Paid,In\n2026-03-02,20112345,1.5,2.5,USD\n2026-03-03,20112345,-1.5,-3.5,CHF\n": "Amount (EUR)[] Paid[In]",
	} {
		got := must(Read([]byte(file), Options{}))
		var pairs []string
		for _, c := range got.Columns {
			var by []string
			if refusal := got.CheckTotal(c, got.All()); refusal != nil {
				by = refusal.GroupBy
			}
			if c.Kind == table.Number {
				pairs = append(pairs, fmt.Sprintf("%s%v", c.Name, by))
			}
		}
		if diff := cmp.Diff(want, strings.Join(pairs, " ")); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSpellingsOfADate(t *testing.T) {
	for text, want := range map[string]string{
		"2019.04.19.": "2019-04-19", "2026. 03. 04.": "2026-03-04", "2026年3月4日": "2026-03-04", "4 de março de 2026": "2026-03-04", "4 févr. 2026": "2026-02-04",
		"20260304": "2026-03-04", "2026-03-04 23:30:00 +0100": "2026-03-04 23:30:00+01:00", "2026-03-04 10:00:00 UTC": "2026-03-04 10:00:00Z",
		"Mar 3rd, 2026 1:05 PM PST": "2026-03-03 13:05:00", "Mon Mar 02 15:04:05 CET 2026": "2026-03-02 15:04:05", "04.03.2026, 13:05": "2026-03-04 13:05:00",
	} {
		if got := must(Read([]byte("When\tN\n"+text+"\t1\n"), Options{})).Columns[0]; got.Text(0) != want || !got.Kind.IsDate() {
			t.Errorf("%s is the %s %s", text, got.Kind, got.Text(0))
		}
	}
}

func TestTheAccountsOfAJournalAreNoAmounts(t *testing.T) {
	for header, isAmounts := range map[string]bool{
		"Debit account,Credit account": false, "Dr Acct No.,Cr Acct No.": false, "DebitGL,CreditGL": false,
		"Debit (account currency),Credit (account currency)": true,
	} {
		read := must(Read([]byte("Date,"+header+",Amount\n2026-12-01,6420,2300,12.50\n2026-12-02,6200,2310,980.00\n"), Options{}))
		if slices.Contains(read.Names(), bank.SignedAmount) != isAmounts || (read.Columns[1].Kind == table.Number) != isAmounts {
			t.Errorf("%s: columns %q, the second of kind %s", header, read.Names(), read.Columns[1].Kind)
		}
	}
}

func TestASortCodeIsNoDate(t *testing.T) {
	for _, code := range []string{"'30-11-22", "30-11-22", "09-01-28"} {
		got := must(Read([]byte("Date,Sort Code,Amount\n11/20/2026,"+code+",-4.50\n"), Options{}))
		if text := got.Columns[1].Text(0); text != code {
			t.Errorf("%s is read as %s", code, text)
		}
	}
	if _, err := Read([]byte("Date,Sortcode,Amount\n03/11/2026,11-25-30,-4.50\n"), Options{}); err == nil || !strings.Contains(err.Error(), "--dates") {
		t.Errorf("a sort code settled the order of dates: %v", err)
	}
}

func TestAReportKeepsItsSectionsAndMarksWhatIsComputed(t *testing.T) {
	got := must(Read([]byte(sample("netsuite-report.csv")), Options{}))
	amount, section, kind := got.Columns[1], must(got.Column("Section")), must(got.Column("Kind"))
	if refusal := got.CheckTotal(amount, got.All()); refusal == nil || refusal.WayOut() != "keep the rows where Kind is detail" {
		t.Errorf("the refusal is %v", refusal)
	}
	accounts := slices.DeleteFunc(got.All(), func(row int) bool { return kind.Text(row) != "detail" })
	if total, refusal := got.Sum(amount, accounts); refusal != nil || total.String() != "175800" || len(accounts) != 7 || got.Len() != 11 || got.Doubts != nil {
		t.Errorf("%d accounts of %d lines give %v, %v, %q", len(accounts), got.Len(), total, refusal, got.Doubts)
	}
	if path := section.Text(accounts[5]); path != "Expense > 6000 - Operating > 6100 - Staff costs" {
		t.Errorf("training is in %s", path)
	}
}

func TestWhatIsNoTableIsRefusedByName(t *testing.T) {
	half := func(name string) string { return sample(name)[:len(sample(name))*4/5] }
	for file, want := range map[string]string{
		"<html><body>Sign in</body></html>":                           "a web page",
		"<?xml version=\"1.0\"?>\n<a>\n<b>1,2</b>\n</a>":              "XML",
		"[\n{\"a\": 1},\n{\"a\": 2}\n]":                               "JSON",
		"!Type:Bank\nD3/4/2026\nT-5.00\n^\n":                          "QIF",
		"Dear customer, thank you.\nIt is ready, at last.\nRegards\n": "this is text",
		"Date        Amount\n2026-03-02   -5.00\n":                    "this is text",
		half("statement.ofx"):                                         "cut short",
		half("mt940.sta"):                                             "cut short",
		half("bai2.txt"):                                              "cut short",
		half("camt053.xml"):                                           "CAMT file cannot be read",
		half("netsuite-search.xls"):                                   "SpreadsheetML",
	} {
		if _, err := Read([]byte(file), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %s", file, err, want)
		}
	}
}

func TestEmptyFormattedCellsTakeNoMemory(t *testing.T) {
	var rows strings.Builder
	rows.WriteString(`<row><c t="s"><v>0</v></c></row>`)
	for number := 2; number <= 1001; number++ {
		fmt.Fprintf(&rows, `<row r="%d"><c r="A%[1]d"><v>5</v></c><c r="XFD%[1]d" s="0"/></row>`, number)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := must(Read(workbookOf(rows.String()), Options{}))
	runtime.ReadMemStats(&after)
	if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; got.Len() != 1000 || megabytes > 30 {
		t.Errorf("%d rows took %d MB", got.Len(), megabytes)
	}
}
