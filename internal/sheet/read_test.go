package sheet

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"nsx/internal/table"
)

// dump shows kinds and cells, one row to a line.
func dump(t *table.Table) string {
	lines := make([][]string, t.Len()+1)
	for _, c := range t.Columns {
		lines[0] = append(lines[0], fmt.Sprintf("%s:%s", c.Name, c.Kind))
		for row := range t.Len() {
			lines[row+1] = append(lines[row+1], c.Text(row))
		}
	}
	var text []string
	for _, cells := range lines {
		text = append(text, strings.Join(cells, "|"))
	}
	return strings.Join(text, "\n")
}

const statement = `Date:date|Ref:id|Memo:text|Amount:number
2026-03-02|00317|Café, rent|-1234.50
2026-03-14|00318|Wire|45.00`

func TestAStatementReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "Date,Ref,Memo,Amount\n2026-03-02,00317,\"Café, rent\",-1234.50\n2026-03-14,00318,Wire,45.00\n"
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"clean":             clean,
		"byte-order mark":   "\uFEFF" + with("\n", "\r\n"),
		"UTF-16":            utf16,
		"old Mac":           with("\n", "\r", "é", "e\u0301"),
		"German":            "Date;Ref;Memo;Amount\n02.03.26;00317;Café, rent;-1.234,50 €\n14.03.26;00318;Wire;+45,00 €\n",
		"French":            "Date\tRef\tMemo\tAmount\n02/03/2026\t00317\tCafé, rent\t−1\u202f234,50\n14/03/2026\t00318\tWire\t45,00\n",
		"Swiss":             with("-1234.50", "CHF 1'234.50-", "45.00", "CHF 45.00"),
		"accountant":        with("-1234.50", `"($1,234.50)"`, "45.00", " $45.00 ", "2026-03-02", "3/2/2026", "2026-03-14", "3/14/2026"),
		"debit and credit":  with("-1234.50", "1234.50 DR", "45.00", "45.00CR"),
		"month names":       with("2026-03-02", "2-Mar-26", "2026-03-14", "14 March 2026"),
		"serial dates":      with("2026-03-02", "46083", "2026-03-14", "20260314"),
		"Excel's text":      with("00317", `="00317"`),
		"separator line":    "sep=,\n" + clean,
		"fence":             "```csv\n" + clean + "```\n",
		"title":             "Statement for March\n\nAccount,12345\nExported,2026-04-01,by,Accounts\n,,,\n" + clean,
		"group names":       "When,What,What,What\n" + clean,
		"units":             with("Amount\n", "Amount\n,,,(EUR)\n"),
		"empty rows":        with("\n", ",\n \n") + ",,,\n",
		"repeated header":   with("\n2026-03-14", "\nDate,Ref,Memo,Amount\n2026-03-14"),
		"total and footer":  clean + "Total,,,-1189.50\n\nEnd of statement\n",
		"unlabelled total":  clean + ",,,-1189.50\n",
		"spaces everywhere": with("Date,Ref,", " Date , Ref ,", ",Wire", ", Wire\u00a0"),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Read([]byte(file), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(statement, dump(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnAmbiguousFileNamesTheFlagThatSettlesIt(t *testing.T) {
	for name, test := range map[string]struct {
		file, wantError string
		settled         Options
		want            string
	}{
		"dates":       {"Day,N\n03/04/2026,1\n", `"03/04/2026" in row 2 of "Day" may be day-first or month-first`, Options{Dates: table.DayFirst}, "Day:date|N:number\n2026-04-03|1"},
		"decimal":     {"Item;Cost\na;1.234\n", `"1.234" in row 2 of "Cost" may have a decimal or a thousands mark`, Options{Decimal: ','}, "Item:id|Cost:number\na|1234"},
		"encoding":    {"Name,N\nCaf\xe9,1\n", "row 2 is not UTF-8", Options{Encoding: "windows-1252"}, "Name:text|N:number\nCafé|1"},
		"no header":   {"2026-03-02,5.10\n2026-03-03,6.20\n", "row 1 holds values", Options{NoHeader: true}, "column 1:date|column 2:number\n2026-03-02|5.10\n2026-03-03|6.20"},
		"two headers": {"Account,Current\nItem,Cost\na,5\n", "rows 1 and 2 both look like column names", Options{HeaderRow: 2}, "Item:id|Cost:number\na|5"},
		"one column":  {"Cost\n5,10\n6,20\n", "--header-row", Options{Delimiter: ';'}, "Cost:number\n5.10\n6.20"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Read([]byte(test.file), Options{}); err == nil || !strings.Contains(err.Error(), test.wantError) || !strings.Contains(err.Error(), " --") {
				t.Errorf("got %v, want %s and a flag", err, test.wantError)
			}
			got, err := Read([]byte(test.file), test.settled)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, dump(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestABrokenFileIsRefusedWithItsRow(t *testing.T) {
	for file, want := range map[string]string{
		"":                                     "the file is empty",
		"Memo,N\nrent,5\nfee, bank,6\n":        "row 3 has 3 cells but the header, row 1, has 2",
		"Memo,N\n\"rent,5\nfee,6\n":            "row 2 has a quotation mark",
		"Memo,N\n2\" pipe,5\n\"fee,6\ntax,7\n": "row 3 has a quotation mark",
		"Memo;N\na;1.234,50\nb;1,234.50\n":     `"1,234.50" in row 3 of "N" does not have ','`,
		"Day,N\n13/01/2026,1\n01/14/2026,2\n":  `"01/14/2026" in row 3 of "Day" is not a day-first date`,
		"\xD0\xCF\x11\xE0 and more":            "old .xls",
		"PK\x03\x04 and no more":               "not a readable xlsx",
	} {
		if _, err := Read([]byte(file), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", file, err, want)
		}
	}
}

func TestWhatIsDoubtfulIsSaid(t *testing.T) {
	for name, test := range map[string]struct{ file, want, note string }{
		"a budget with subtotals": {
			"Account,2025,2026\nFlights,10,11\nHotels,20,21\nTotal Travel,30,32\nRent,5,-\nTotal Premises,5,\nTotal,35,32\n",
			"Account:id|2025:number|2026:number\nFlights|10|11\nHotels|20|21\nRent|5|", "row 4, 6, 7",
		},
		"a customer called Total": {"Name,N\nAlder,10\nTotal Tools,7\n", "Name:text|N:number\nAlder|10\nTotal Tools|7", ""},
		"a total that is wrong":   {"Name,N\nAlder,10\nBrack,5\nTotal,99\n", "Name:text|N:number\nAlder|10\nBrack|5", "do not add up to it"},
		"an error among amounts":  {"Name,N\na,1.50\nb,#REF!\nc,2\n", "Name:text|N:text\na|1.50\nb|#REF!\nc|2", `"#REF!" in row 3 of "N" is not a number`},
		"a missing figure":        {"Name,N\na,1.50\nb,n/a\n", "Name:text|N:number\na|1.50\nb|n/a", `"n/a" in row 3`},
		"only text":               {"Name,City\nAlder,York\n\nBrack,Bath\n", "Name:text|City:text\nAlder|York\nBrack|Bath", ""},
		"a bare quote":            {"Name,N\n12\" pipe,5\n", "Name:text|N:number\n12\" pipe|5", ""},
		"a NUL as padding":        {"Name,N\nAlder Supplies\x00,5\n", "Name:text|N:number\nAlder Supplies\x00|5", ""},
		"Indian grouping":         {"Name;N\na;₹12,34,567.80\n", "Name:text|N:number\na|1234567.80", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Read([]byte(test.file), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, dump(got)); diff != "" {
				t.Error(diff)
			}
			if notes := strings.Join(got.AllNotes(), "\n"); !strings.Contains(notes, test.note) || (notes == "") != (test.note == "") {
				t.Errorf("the notes are %q, want %q", notes, test.note)
			}
		})
	}
}

func TestSeveralCurrencySignsRefuseATotal(t *testing.T) {
	got, err := Read([]byte("Name,Cost\na,$5.00\nb,€6.00\nc,$1.00\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, refusal := got.Sum(got.Columns[1], got.All()); refusal == nil || !cmp.Equal(refusal.GroupBy, []string{"Cost currency"}) {
		t.Errorf("the refusal is %v", refusal)
	}
	if total, refusal := got.Sum(got.Columns[1], []int{0, 2}); refusal != nil || total.String() != "6" {
		t.Errorf("the dollars give %v, %v", total, refusal)
	}
}

func TestTheLimitOnColumns(t *testing.T) {
	header := "a" + strings.Repeat(",a", table.MaxColumns-1)
	if got, err := Read([]byte(header), Options{}); err != nil || len(got.Columns) != table.MaxColumns {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := Read([]byte(header+",a"), Options{}); !errors.Is(err, table.ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
