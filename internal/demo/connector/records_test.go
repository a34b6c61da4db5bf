package connector

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/netsuite/tool"
)

func (c client) write(recordType, id, data string) gjson.Result {
	c.Helper()
	if id == "" {
		return c.call(tool.CreateRecord, `{"recordType":%q,"data":%q}`, recordType, data)
	}
	return c.call(tool.UpdateRecord, `{"recordType":%q,"recordId":%q,"data":%q}`, recordType, id, data)
}

func (c client) create(recordType, data string) string {
	c.Helper()
	payload := c.write(recordType, "", data)
	c.expect(payload, "success", "true")
	return payload.Get("recordId").Str
}

func (c client) get(recordType, id, fields string) gjson.Result {
	c.Helper()
	return c.call(tool.GetRecord, `{"recordType":%q,"recordId":%q,"fields":%q}`, recordType, id, fields).Get("data")
}

func TestACustomerIsStoredOnceAndChanged(t *testing.T) {
	c := connect(t, Options{})
	const data = `{"externalId":"x-1","companyName":"New Shop","email":"a@example.com","Phone":"1","commnets":"lost","subsidiary":{"id":"2"}}`
	id := c.create("customer", data)
	c.expect(c.write("customer", "", data), "error", gjson.Get(sample(t, "wrapped_duplicate_create").Get("content.0.text").Str, "error").Raw)
	c.expect(c.sql("SELECT id, BUILTIN.DF(currency) AS c FROM customer WHERE externalid = 'x-1'"), "@this", `[{"id":`+id+`,"c":"GBP"}]`)
	c.expect(c.get("customer", id, "email,phone,comments,nothing"), "@this", `{"email":"a@example.com"}`)

	c.write("customer", id, `{"email":null,"phone":"2"}`)
	c.expect(c.get("customer", "eid:x-1", "companyname,email,phone"), "@this", `{"companyName":"New Shop","phone":"2"}`)
	c.expect(c.get("customer", id, "phone, companyName"), "@this", `{"phone":"2"}`)
}

func TestRepeatingAnUpdateDoublesALineThatHasNoKey(t *testing.T) {
	c := connect(t, Options{})
	id := c.create("invoice", `{"entity":{"id":"1001"},"item":{"items":[{"item":{"id":"501"},"quantity":2,"rate":100}]}}`)
	for range 2 {
		c.write("invoice", id, `{"item":{"items":[{"line":1,"quantity":3},{"item":{"id":"502"},"amount":50}]}}`)
	}
	c.expect(c.get("invoice", id, ""), "[total,item.items.#.amount,item.items.#.line]", "[429,[300,50,50],[1,2,3]]")
	c.expect(c.sql("SELECT amount FROM transactionaccountingline WHERE transaction = %s AND accountingbook = 1", id), "#.amount", "[429,-300,-50,-50,-29]")
}

const journal = `{"externalId":"je-1","tranDate":"%s","line":{"items":[{"account":{"id":"%d"},"debit":%v},{"account":{"id":"11"},"credit":12.5}]}}`

func TestACreateThatTimesOutIsStillPosted(t *testing.T) {
	c := connect(t, Options{WriteTimeOuts: 1})
	profit := func() int {
		return int(figures(c.call(tool.Report, `{"reportId":612,"dateFrom":"2026-12-01","dateTo":"2026-12-31"}`))["Net Profit/(Loss)"][0])
	}
	const lookUp = "SELECT recordtype FROM transaction WHERE externalid = 'je-1'"
	c.expect(c.sql(lookUp), "@this", "[]")
	before, data := profit(), fmt.Sprintf(journal, "2026-12-01", 36, 12.5)

	_, err := c.Call(t.Context(), tool.CreateRecord, fmt.Appendf(nil, `{"recordType":"journalEntry","data":%q}`, data))
	equal(t, "the call timing out", errors.Is(err, errTimedOut), true)
	c.expect(c.write("journalentry", "", data), "success", "false")
	c.expect(c.sql(lookUp), "@this", `[{"recordtype":"journalentry"}]`)
	equal(t, "the fall in profit", before-profit(), 1250)
}

func TestARefusedWriteChangesNothing(t *testing.T) {
	c := connect(t, Options{})
	paid := c.sql("SELECT MAX(id) AS id FROM transaction WHERE type = 'CustInvc' AND foreignamountpaid > 0").Get("0.id").Raw
	state := func() string {
		return c.get("invoice", paid, "").Raw + c.get("customer", "1001", "").Raw + c.sql("SELECT COUNT(*) FROM transactionline").Raw
	}
	before := state()
	for _, test := range []struct{ recordType, id, data, want string }{
		{"journalentry", "", fmt.Sprintf(journal, "2026-12-01", 36, 12), "must balance"},
		{"journalentry", "", fmt.Sprintf(journal, "2026-01-01", 36, 12.5), "no open accounting period"},
		{"journalentry", "", fmt.Sprintf(journal, "2031-01-01", 36, 12.5), "no open accounting period"},
		{"journalentry", "", fmt.Sprintf(journal, "2026-12-01", 999, 12.5), "Invalid Field Value 999 for the following field: account"},
		{"journalentry", "", fmt.Sprintf(journal, "2026-12-01", 36, "1e300"), "following field: debit"},
		{"journalentry", "", `{}`, "at least one line"},
		{"invoice", "", `{"item":{"items":[{"item":501}]}}`, "Please enter value(s) for: Customer"},
		{"invoice", paid, `{"memo":"x","item":{"items":[{"line":1,"quantity":99}]}}`, "has been paid"},
		{"customer", "1001", `{"email":"b@example.com","companyName":null}`, "Please enter value(s) for: Company Name"},
		{"customer", "1001", `[]`, "Invalid content"},
	} {
		if got := c.write(test.recordType, test.id, test.data).Get("error").Str; !strings.Contains(got, test.want) {
			t.Errorf("%s gave %q, want %q", test.data, got, test.want)
		}
	}
	equal(t, "the company", state(), before)
}
