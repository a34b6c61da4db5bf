package sheet

import (
	"archive/zip"
	"bytes"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"nsx/internal/sheet/bank"
	"nsx/internal/table"
)

func sample(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

// checkRead holds any table that is read to its kinds, and its statement to surviving storage.
func checkRead(t *testing.T, data []byte) {
	got, err := Read(data, Options{})
	if err != nil {
		return
	}
	for _, c := range got.Columns {
		if c.Len() != got.Len() {
			t.Fatalf("%q has %d of %d cells", c.Name, c.Len(), got.Len())
		}
		for row := range c.Len() {
			if _, ok := c.Number(row); c.Kind == table.Number && !ok && !c.IsBlank(row) && !c.IsRefused(row) {
				t.Fatalf("%q is not a number", c.Text(row))
			}
		}
	}
	before, _ := bank.Of(got)
	if after, _ := bank.Of(stored(got)); summary(before) != summary(after) {
		t.Fatalf("stored, %s became %s", summary(before), summary(after))
	}
}

func fuzzFrom(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkRead)
}

func FuzzRead(f *testing.F) {
	seeds := []string{"Title\n\nDate;Amount\n;(EUR)\n02.03.26;(1.234,50 €)\nTotal;5-\n", "sep=|\na|2026\n=\"1\"|'=x\n", sample("netsuite-report.csv")}
	for _, file := range must(txtar.ParseFile("testdata/statements.txtar")).Files {
		seeds = append(seeds, caseOf(file).file)
	}
	fuzzFrom(f, seeds...)
}

func FuzzOFX(f *testing.F)           { fuzzFrom(f, sample("statement.ofx")) }
func FuzzCAMT(f *testing.F)          { fuzzFrom(f, sample("camt053.xml")) }
func FuzzMT940(f *testing.F)         { fuzzFrom(f, sample("mt940.sta")) }
func FuzzBAI2(f *testing.F)          { fuzzFrom(f, sample("bai2.txt")) }
func FuzzSpreadsheetML(f *testing.F) { fuzzFrom(f, sample("netsuite-search.xls")) }

// FuzzXLSX changes a sheet's rows, since a changed archive only fails its checksum.
func FuzzXLSX(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" t="s"><v>0</v></c><c t="inlineStr"><is><r><t>N_x0041_</t></r></is></c></row><row><c t="b"><v>1</v></c><c r="B2" s="1"><f>1</f><v>5</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) { checkRead(t, workbookOf(rows)) })
}

// workbookOf packs the XML of some rows, with "Ref" as the one shared text.
func workbookOf(rows string) []byte {
	const schemas = "http://schemas.openxmlformats.org/"
	relation := func(kind, target string) string {
		return `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="r1" Type="` +
			schemas + `officeDocument/2006/relationships/` + kind + `" Target="` + target + `"/></Relationships>`
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{
		"_rels/.rels":                relation("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": relation("worksheet", "/xl/worksheets/sheet1.xml"),
		"xl/workbook.xml": `<workbook xmlns="` + schemas + `spreadsheetml/2006/main" xmlns:r="` + schemas +
			`officeDocument/2006/relationships"><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>`,
		"xl/sharedStrings.xml":     `<sst><si><t>Ref</t></si></sst>`,
		"xl/worksheets/sheet1.xml": `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	} {
		must(must(archive.CreateHeader(&zip.FileHeader{Name: name})).Write([]byte(content)))
	}
	must(0, archive.Close())
	return packed.Bytes()
}
