package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"nsx/internal/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func statementWorkbook(t *testing.T) *excelize.File {
	book := excelize.NewFile()
	format := func(code string) int { return must(book.NewStyle(&excelize.Style{CustomNumFmt: &code})) }
	check(t,
		book.SetCellStr("Sheet1", "B1", "Statement for March"),
		book.SetSheetRow("Sheet1", "B3", &[]any{"Date", "Ref", "Memo", "Amount"}),
		book.SetSheetRow("Sheet1", "B4", &[]any{time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC), 317, "Café, rent", -1234.5000000000002}),
		book.SetSheetRow("Sheet1", "B6", &[]any{46095, "00318", "Wire", "45,00"}),
		book.SetCellStyle("Sheet1", "B4", "B6", format("[$-407]dd/mm/yy;@")),
		book.SetCellStyle("Sheet1", "C4", "C4", format("00000")),
		book.SetCellStyle("Sheet1", "E4", "E4", format(`#,##0.00 [$€-407];[Red](#,##0.00)`)),
	)
	return book
}

func TestAWorkbookReadsAsItsCSVWould(t *testing.T) {
	book := statementWorkbook(t)
	must(book.NewSheet("Empty"))
	must(book.NewSheet("Read me"))
	check(t, book.SetCellStr("Read me", "B2", "Figures are unaudited."))
	if diff := cmp.Diff(statement, dump(must(Read(must(book.WriteToBuffer()).Bytes(), Options{})))); diff != "" {
		t.Error(diff)
	}

	must(book.NewSheet("Rates"))
	check(t, book.SetSheetRow("Rates", "A1", &[]any{"Rate", "Fixed"}), book.SetSheetRow("Rates", "A2", &[]any{1.234, true}))
	data := must(book.WriteToBuffer()).Bytes()
	if _, err := Read(data, Options{}); err == nil || !strings.Contains(err.Error(), "--sheet: Sheet1, Rates") {
		t.Errorf("two sheets give %v", err)
	}
	if got := dump(must(Read(data, Options{Sheet: "rates"}))); got != "Rate:number|Fixed:boolean\n1.234|true" {
		t.Errorf("the second sheet is %s", got)
	}
}

func TestAFormulaWithoutAValueIsNotABlank(t *testing.T) {
	book := statementWorkbook(t)
	check(t, book.SetCellFormula("Sheet1", "E7", "E4*2"))
	// Libraries that compute nothing leave such a cell without a type.
	book = must(excelize.OpenReader(must(book.WriteToBuffer())))
	const part = "xl/worksheets/sheet1.xml"
	xml, _ := book.Pkg.Load(part)
	book.Pkg.Store(part, bytes.Replace(xml.([]byte), []byte(` t="str"`), nil, 1))
	if _, err := Read(must(book.WriteToBuffer()).Bytes(), Options{}); err == nil || !strings.Contains(err.Error(), "cell E7 has a formula") {
		t.Errorf("got %v", err)
	}
}

func TestAWorkbookIsMeasuredUnpacked(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: MaxBytes + 1}))
	check(t, archive.Close())
	if _, err := Read(packed.Bytes(), Options{}); !errors.Is(err, table.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

const awkward = `Day,Ref,=Memo,Amount,Huge,Paid,At
2026-03-02,00317,=1+1,-1234.50,12345678901234567.89,true,2026-03-02 13:05:00
2026-03-14,00318,"@SUM(A1), +x",n/a,1,false,2026-03-02 00:00:00
,,-rent,45.00,,,
`

func TestAnExportImportsAgainUnchanged(t *testing.T) {
	original := must(Read([]byte(awkward), Options{}))
	want := strings.Replace(dump(original), "|1|false", "|1.00|false", 1)
	if diff := cmp.Diff(want, dump(must(Read(must(XLSX(Sheet{Name: "Rows", Table: original})), Options{})))); diff != "" {
		t.Error("xlsx:", diff)
	}
	if diff := cmp.Diff(dump(original), dump(must(Read(ForExcel(must(CSV(original))), Options{})))); diff != "" {
		t.Error("CSV:", diff)
	}
}

func TestCSVTextNeverOpensAsAFormula(t *testing.T) {
	got := string(must(CSV(must(Read([]byte(awkward), Options{})))))
	for _, want := range []string{",'=Memo,", ",'=1+1,-1234.50,", `,"'@SUM(A1), +x",n/a,`, ",'-rent,"} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in:\n%s", want, got)
		}
	}
}

func TestAWorkbookHasRealCellsAndNoFormula(t *testing.T) {
	rows := must(Read([]byte(awkward), Options{}))
	about := []Fact{{Label: "Query", Text: "=cmd|' /c calc'!A0"}}
	data := must(XLSX(Sheet{Name: "a/b", Table: rows, About: about}, Sheet{Name: "AB", Table: rows}))
	if got := must(excelize.OpenReader(bytes.NewReader(data))).GetSheetList(); !cmp.Equal(got, []string{"ab", "AB (2)", aboutSheet}) {
		t.Errorf("the sheets are %q", got)
	}
	archive := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	part := func(name string) string { return string(must(io.ReadAll(must(archive.Open("xl/worksheets/" + name))))) }
	first := part("sheet1.xml")
	for _, want := range []string{"<v>46083</v>", "<v>-1234.5</v>", "<t>12345678901234567.89</t>", `state="frozen"`, `<autoFilter ref="$A$1:$G$4"`, `customWidth=`} {
		if !strings.Contains(first, want) {
			t.Errorf("%s is not in:\n%s", want, first)
		}
	}
	if strings.Contains(first+part("sheet3.xml"), "<f>") {
		t.Error("a cell is a formula")
	}
}
