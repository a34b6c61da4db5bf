package workbook

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"nsx/internal/results"
	"nsx/internal/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(book Book) *excelize.File {
	return must(excelize.OpenReader(bytes.NewReader(must(XLSX(book)))))
}

func part(book Book, name string) string {
	data := must(XLSX(book))
	return string(must(fs.ReadFile(must(zip.NewReader(bytes.NewReader(data), int64(len(data)))), name)))
}

func textOf(file *excelize.File, tab string) string { return fmt.Sprint(must(file.GetRows(tab))) }

// amounts makes a table of a column of names and columns of money.
func amounts(names []string, rows ...[]string) *table.Table {
	t := table.OfText(names, rows...)
	for i := 1; i < len(names); i++ {
		var cells table.Builder
		for _, row := range rows {
			cells.Add(row[i])
		}
		t.Columns[i] = cells.Build(names[i], table.Number).Means(table.Meaning{Role: table.Money})
	}
	t.Completeness = table.Complete
	return t
}

func TestTextIsNeverAFormula(t *testing.T) {
	for _, text := range []string{"=1+1", "+A1", "-A1", "@SUM(A1)", "x'!A1&[y]"} {
		rows := amounts([]string{text, "change"}, []string{text, "1.00"}, []string{text, "-3.00"})
		rows.Doubts = []string{text}
		caption := results.Caption{Title: text, Entity: text, Period: text}
		book := Book{
			Title: text, Caption: caption, Figures: []Figure{{Label: text, Amount: text}}, Checks: []Check{{Name: text, State: Failed, Detail: text}},
			Sheets:  []Sheet{{Name: text, Table: rows, Notes: []string{text}, Chart: Variance, Result: results.Result{Origin: results.Origin{Caption: caption}}}},
			Sources: []results.Result{{Origin: results.Origin{Title: text, Command: text}}},
		}
		file := open(book)
		for i, tab := range file.GetSheetList() {
			if strings.Contains(part(book, fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)), "<f>") {
				t.Errorf("%q made a formula on %s", text, tab)
			}
			if !strings.Contains(textOf(file, tab), text) {
				t.Errorf("%q is not on %s", text, tab)
			}
		}
	}
}

func TestTabsHaveNamesThatExcelAllows(t *testing.T) {
	var book Book
	long := strings.Repeat("é", 40)
	for _, name := range []string{"cover", "P&L: UK/EU", long, long, "History", "[]"} {
		book.Sheets = append(book.Sheets, Sheet{Name: name})
	}
	want := []string{"Cover", "cover (2)", "P&L UKEU", strings.Repeat("é", 31), strings.Repeat("é", 26) + " (2)", "History (2)", "Rows", "Sources"}
	if got := open(book).GetSheetList(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWarningsStandOnce(t *testing.T) {
	sheetWith := func(name string, doubts ...string) Sheet {
		rows := amounts([]string{"name", "amount"}, []string{"a", "1.00"})
		rows.Doubts = doubts
		return Sheet{Name: name, Table: rows, Notes: doubts}
	}
	stale, partial := sheetWith("A", "Not eliminated.", "A rate is 1. Use `nsx cache refresh`."), sheetWith("B", "Not eliminated.")
	stale.Result.Stale, partial.Table.Completeness = "a write", table.Partial
	file := open(Book{Sheets: []Sheet{stale, partial}})
	cover, a, b := textOf(file, "Cover"), textOf(file, "A"), textOf(file, "B")
	for text, want := range map[string]int{"Not eliminated.": 1, "A rate is 1.": 1, "is partial": 1, "See note 1": 2, "nsx": 0} {
		if got := strings.Count(cover+a+b, text); got != want {
			t.Errorf("%q stands %d times, want %d", text, got, want)
		}
	}
	if !strings.Contains(cover, "Out of date: A") || !strings.Contains(cover, "Incomplete: B") || !strings.Contains(a, "Out of date") {
		t.Errorf("the flags are missing from %s and %s", cover, a)
	}
}

// A subtotal keeps the result's figure, and is a formula only if its lines add up to that.
func TestSubtotalsAreStoredAndNeverRecalculatedToAnotherFigure(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		outline := []results.Line{{Kind: "heading", Heading: "Costs"}}
		var rows [][]string
		sum, gap := 0, random.IntN(2)
		for range 1 + random.IntN(6) {
			amount := random.IntN(2000) - 1000
			sum += amount
			outline, rows = append(outline, results.Line{Kind: "item", Depth: 1}), append(rows, []string{"Rent", strconv.Itoa(amount)})
		}
		outline, rows = append(outline, results.Line{Kind: "subtotal"}), append(rows, []string{"Total costs", strconv.Itoa(sum + gap)})
		result := results.Result{Origin: results.Origin{Outline: outline, Caption: results.Caption{Title: "Costs"}}}
		file := open(Book{Sheets: []Sheet{{Name: "S", Result: result, Table: amounts([]string{"line", "amount"}, rows...)}}})

		last := len(must(file.GetRows("S")))
		cell, raw := fmt.Sprint("B", last), excelize.Options{RawCellValue: true}
		if got := must(file.GetCellValue("S", cell, raw)); got != strconv.Itoa(sum+gap) {
			t.Fatalf("%v: stored %s", rows, got)
		}
		if formula := must(file.GetCellFormula("S", cell)); (formula == "") != (gap == 1) || gap == 0 && must(file.CalcCellValue("S", cell, raw)) != strconv.Itoa(sum) {
			t.Fatalf("%v: the formula is %q", rows, formula)
		}
		if indent := must(file.GetStyle(must(file.GetCellStyle("S", fmt.Sprint("A", last-1))))).Alignment.Indent; indent != 1 {
			t.Fatalf("an account is indented by %d", indent)
		}
	}
}

func TestALongListHasFormatsATotalAndFitsThePaper(t *testing.T) {
	rows := amounts([]string{"name", "amount"}, slices.Repeat([][]string{{"a", "-1234.50"}}, 40)...)
	book := Book{Sheets: []Sheet{{Name: "List", Table: rows}}}
	if text := textOf(open(book), "List"); !strings.Contains(text, "[Total (49,380.00)]") {
		t.Errorf("no total in %s", text)
	}
	for _, want := range []string{`fitToPage="true"`, `<autoFilter ref="$A$4:$B$44"`, `state="frozen"`} {
		if !strings.Contains(part(book, "xl/worksheets/sheet2.xml"), want) {
			t.Errorf("the sheet lacks %s", want)
		}
	}
	if !strings.Contains(part(book, "xl/workbook.xml"), "_xlnm.Print_Titles") {
		t.Error("the header is not repeated in print")
	}
}

func TestChartsDrawTheSheetsFigures(t *testing.T) {
	months := amounts([]string{"line", "Jan 2026", "Feb 2026", "total"}, []string{"Total revenue", "10", "20", "30"}, []string{"Net income", "1", "2", "3"})
	outline := results.Origin{Outline: []results.Line{{Kind: "subtotal"}, {Kind: "total"}}}
	changes := amounts([]string{"account", "change"}, []string{"Rent", "5"}, []string{"Pay", "-9"}, []string{"(3 more)", "70"})
	book := Book{Sheets: []Sheet{{Name: "T", Table: months, Result: results.Result{Origin: outline}, Chart: Trend}, {Name: "V", Table: changes, Chart: Variance}}}
	text := strings.Join(strings.Fields(textOf(open(book), "Charts")), " ")
	for _, want := range []string{"[Period Total revenue Net income] [Jan 2026 10 1 ] [Feb 2026 20 2 ] []", "[Pay (9)] [Rent 5 ]"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %s", want, text)
		}
	}
	if trend := part(book, "xl/charts/chart1.xml"); !strings.Contains(trend, "lineChart") || !strings.Contains(trend, "$C$6:$C$7") {
		t.Errorf("the trend is %s", trend)
	}
	if bars := part(book, "xl/charts/chart2.xml"); !strings.Contains(bars, "barChart") {
		t.Errorf("the variances are %s", bars)
	}
}

func TestNotesAreForTheReader(t *testing.T) {
	notes := []string{"Cash | UK | GBP is not reconciled.", "The matches are r_89ba99: amount 5.", "To decide, run it again with pair ID,ID."}
	text := textOf(open(Book{Sheets: []Sheet{{Name: "Bank", Table: amounts([]string{"line", "amount"}, []string{"a", "1"}), Notes: notes}}}), "Bank")
	if !strings.HasSuffix(text, "[] [It is not reconciled.]]") {
		t.Errorf("the sheet is %s", text)
	}
}
