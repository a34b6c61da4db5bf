package connector

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/netsuite/tool"
)

func (c client) transform(source, id, target, data string) gjson.Result {
	c.Helper()
	return c.call(tool.TransformRecord, `{"sourceRecordType":%q,"sourceRecordId":%q,"targetRecordType":%q,"data":%q}`, source, id, target, data)
}

func (c client) transformed(source, id, target, data string) string {
	c.Helper()
	payload := c.transform(source, id, target, data)
	c.expect(payload, "success", "true")
	return payload.Get("recordId").Str
}

func (c client) expectRefusal(payload gjson.Result, want string) {
	c.Helper()
	if !strings.Contains(payload.Get("error").Str, want) {
		c.Errorf("got %.400s, want the refusal %q", payload.Raw, want)
	}
}

func (c client) status(id string) string {
	return c.sql("SELECT status FROM transaction WHERE id = %s", id).Get("0.status").Str
}

func TestEveryStandardToolIsOffered(t *testing.T) {
	var offered []string
	for _, described := range Tools() {
		offered = append(offered, described.Name)
	}
	slices.Sort(offered)
	equal(t, "the tools", fmt.Sprint(offered), fmt.Sprint(slices.Sorted(slices.Values(append(tool.Reads(), tool.Writes()...)))))
}

func TestWritesAnswerWithAnIdAndAMessage(t *testing.T) {
	c := connect(t, Options{})
	created := c.write("vendor", "", `{"companyName":"A"}`)
	c.expect(created, "@keys", `["success","recordId","message"]`)
	c.expect(c.write("vendor", created.Get("recordId").Str, `{"phone":"1"}`), "[success,data]", `[true,null]`)
	c.expect(c.call(tool.SessionInfo, `{}`), "account.@keys", `["accountId","environmentType","version"]`)
	c.expect(c.call(tool.TransformMetadata, `{"sourceRecordTypeFilter":"vendorBill"}`), "transformations.items", `[{"source":"vendorbill","target":"vendorpayment"}]`)
}

func TestAnOrderIsBilledInPartsAndPaid(t *testing.T) {
	c := connect(t, Options{})
	for _, test := range []struct{ order, billed, payment, entity string }{
		{"salesorder", "invoice", "customerpayment", "1001"},
		{"purchaseorder", "vendorbill", "vendorpayment", "1241"},
	} {
		order := c.create(test.order, `{"entity":`+test.entity+`,"item":{"items":[{"item":501,"quantity":5,"rate":100},{"item":502,"quantity":2,"rate":10}]}}`)
		const part = `{"item":{"items":[{"orderLine":1,"quantity":0},{"orderLine":2,"quantity":1}]}}`
		first := c.transformed(test.order, order, test.billed, part)
		c.expect(c.get(test.billed, first, ""), "[createdFrom.id,item.items.#.[orderLine,quantity,amount]]", `["`+order+`",[[2,1,10]]]`)
		equal(t, "the status of an order billed in part", c.status(order), "B")

		c.expectRefusal(c.transform(test.order, order, test.billed, `{"item":{"items":[{"orderLine":7}]}}`), "field: orderLine")
		rest := c.transformed(test.order, order, test.billed, `{"externalId":"`+test.order+`"}`)
		c.expect(c.get(test.billed, "eid:"+test.order, ""), "item.items.#.[orderLine,quantity,amount]", `[[1,5,500],[2,1,10]]`)
		equal(t, "the status of a billed order", c.status(order), "G")
		c.expectRefusal(c.transform(test.order, order, test.billed, ""), "nothing left to bill")

		payment := c.transformed(test.billed, rest, test.payment, `{"apply":{"items":[{"doc":{"id":"`+rest+`"},"amount":20}]}}`)
		for range 2 {
			c.write(test.payment, payment, `{"apply":{"items":[{"doc":`+rest+`,"amount":35},{"doc":`+first+`,"apply":true,"amount":4}]}}`)
		}
		c.expect(c.get(test.payment, payment, ""), "[total,apply.items.#.[doc.id,amount]]", fmt.Sprintf(`[39,[[%q,35],[%q,4]]]`, rest, first))

		open := c.get(test.billed, rest, "").Get("amountRemaining").Raw
		c.expect(c.get(test.payment, c.transformed(test.billed, rest, test.payment, ""), ""), "total", open)
		equal(t, "the status of what is paid", c.status(rest), "B")
		c.expectRefusal(c.transform(test.billed, rest, test.payment, ""), "nothing left to pay")
		c.expectRefusal(c.write(test.payment, "", `{"apply":{"items":[{"doc":`+first+`,"amount":999}]}}`), "field: amount")
		c.expectRefusal(c.transform(test.order, order, test.payment, ""), "cannot transform")
	}
}

func TestAForeignInvoiceIsClearedAtItsOwnRate(t *testing.T) {
	c := connect(t, Options{})
	invoice := c.create("invoice", `{"entity":1001,"currency":2,"tranDate":"2026-11-05","item":{"items":[{"item":501,"amount":1000.01}]}}`)
	first := c.create("customerpayment", `{"apply":{"items":[{"doc":`+invoice+`,"amount":333.33}]}}`)
	second := c.transformed("invoice", invoice, "customerpayment", "")
	const sums = `SELECT SUM(amount) AS net, SUM(CASE WHEN account = 12 THEN amount END) AS owed, COUNT(DISTINCT account) AS accounts
		FROM transactionaccountingline WHERE accountingbook = 1 AND transaction IN (%s, %s, %s)`
	c.expect(c.sql(sums, invoice, first, second), "0", `{"net":0,"owed":0,"accounts":5}`)
}

func TestApprovingPostsAJournalOnce(t *testing.T) {
	c := connect(t, Options{})
	id := c.create("journalentry", `{"approved":false,"line":{"items":[{"account":36,"debit":5},{"account":11,"credit":5}]}}`)
	const action = `{"recordType":"journalentry","recordId":%q,"actionId":%q,"actionParameters":"{}"}`
	c.expect(c.call(tool.ActionMetadata, `{"recordType":"journalentry"}`), "actions.items.#.id", `["approve"]`)
	c.expectRefusal(c.call(tool.ExecuteAction, action, id, "void"), "no action 'void'")
	c.expect(c.sql("SELECT posting FROM transaction WHERE id = %s", id), "0.posting", `"F"`)
	c.expect(c.call(tool.ExecuteAction, action, id, "approve"), "success", "true")
	c.expect(c.sql("SELECT posting FROM transaction WHERE id = %s", id), "0.posting", `"T"`)
	c.expectRefusal(c.call(tool.ExecuteAction, action, id, "approve"), "not available")
}

func TestALateWriteAppearsOnceAfterItsFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, Options{WriteTimeOuts: 2, CommitAfter: 20 * time.Second})
		const count = "SELECT COUNT(*) AS n FROM vendor WHERE companyname = 'Late'"
		c.expectRefusal(c.write("vendor", "", `{"companyName":"Late"}`), "exceeded the maximum allowed response time")
		time.Sleep(19 * time.Second)
		c.expect(c.sql(count), "0.n", "0")
		time.Sleep(2 * time.Second)
		c.expect(c.sql(count), "0.n", "1")

		c.expect(c.write("vendor", "", `{"companyName":"Late"}`), "success", "false")
		c.CommitLateWrites()
		c.expect(c.sql(count), "0.n", "2")
	})
}
