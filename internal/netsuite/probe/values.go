package probe

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// How many documents or lines it takes to give a verdict, and to switch a rule off.
const (
	enoughToJudge     = 5
	enoughToSwitchOff = 20
)

func valueAssumptions() []Assumption {
	return []Assumption{
		{Name: "status-letter", Claim: "A bare status is a letter, and BUILTIN.CF of it is Type:letter", plan: planStatusLetter},
		{Name: "status-meaning", Claim: "An unpaid invoice has status A, and a paid one B", plan: planStatusMeaning},
		{Name: "ledger-sign", Claim: "A ledger amount is debit minus credit", plan: planLedgerSign},
		{Name: "sales-sign", Claim: "An invoice's item lines are negative", plan: planSalesSign},
		{Name: "purchase-sign", Claim: "The totals of bills, bill payments and purchase orders are negative", plan: planPurchaseSign},
		{Name: "date-format", Claim: "Dates come in a format that nsx reads", plan: planDateFormat},
	}
}

func (e *examination) fromInvoices() string {
	return " FROM transaction t WHERE t.type = 'CustInvc' AND t.posting = 'T' AND " + e.inLast(12)
}

func (e *examination) invoiceStatuses() *Reply {
	return e.query("SELECT t.status AS code, COUNT(*) AS found, " + countIf("NVL(t.foreignamountunpaid, 0) <> 0") + " AS owing" + e.fromInvoices() + " GROUP BY t.status")
}

func planStatusLetter(e *examination) judge {
	const codes = " IN ('CustInvc:A', 'CustInvc:B')"
	statuses := e.invoiceStatuses()
	byFunction := e.query("SELECT COUNT(*) AS found" + e.fromInvoices() + " AND BUILTIN.CF(t.status)" + codes)
	byColumn := e.query("SELECT COUNT(*) AS found" + e.fromInvoices() + " AND t.status" + codes)
	return func() catalog.Finding {
		if why := trouble(statuses, byFunction, byColumn); why != "" {
			return untold(why)
		}
		switch invoices := statuses.total("found"); {
		case invoices < enoughToJudge:
			return untold("the year has too few invoices")
		case byFunction.total("found") == 0:
			return disproved("BUILTIN.CF of the status matched no invoice as Type:letter")
		case invoices >= enoughToSwitchOff && byColumn.total("found") == byFunction.total("found"):
			return switchingOff("status-without-cf", disproved("the bare column matched Type:letter on the same invoices as BUILTIN.CF"))
		case slices.ContainsFunc(statuses.texts("code"), func(code string) bool { return len(code) != 1 }):
			return disproved("the bare column held more than a letter")
		}
		return held("both forms were seen on invoices")
	}
}

func planStatusMeaning(e *examination) judge {
	statuses := e.invoiceStatuses()
	return func() catalog.Finding {
		if why := trouble(statuses); why != "" {
			return untold(why)
		}
		found, owing := statuses.numbers("found"), statuses.numbers("owing")
		var t tally
		for row, code := range statuses.texts("code")[:min(len(found), len(owing))] {
			paid := found[row] - owing[row]
			switch {
			case strings.HasSuffix(code, "A"):
				t.agree += owing[row]
				t.disagree += paid
			case strings.HasSuffix(code, "B"):
				t.agree += paid
				t.disagree += owing[row]
			default: // a voided invoice owes nothing
				t.disagree += owing[row]
			}
		}
		return t.finding("invoices")
	}
}

// tally counts the cases for an assumption and against it.
type tally struct{ agree, disagree int }

// finding allows one case in five to be an exception, such as a discount among an invoice's lines.
func (t tally) finding(cases string) catalog.Finding {
	switch all := t.agree + t.disagree; {
	case all < enoughToJudge:
		return untold("there were too few " + cases)
	case t.disagree == 0:
		return held("it was so on all " + cases + " read")
	case t.disagree*5 <= all:
		return held("it was so on most " + cases + " read")
	case t.agree*5 <= all:
		return disproved("it was the other way round on all or most " + cases + " read")
	}
	return untold("the " + cases + " went both ways")
}

// countCases asks how many rows meet each of two conditions.
func (e *examination) countCases(agree, disagree, from string) *Reply {
	return e.query("SELECT " + countIf(agree) + " AS agree, " + countIf(disagree) + " AS disagree FROM " + from)
}

func tallyOf(reply *Reply) tally {
	return tally{agree: reply.total("agree"), disagree: reply.total("disagree")}
}

func judgeCases(reply *Reply, cases string) judge {
	return func() catalog.Finding {
		if why := trouble(reply); why != "" {
			return untold(why)
		}
		return tallyOf(reply).finding(cases)
	}
}

func planLedgerSign(e *examination) judge {
	const net = "NVL(tal.debit, 0) - NVL(tal.credit, 0)"
	from := "transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction WHERE tal.posting = 'T' AND tal.amount <> 0 AND " + e.inLast(1)
	return judgeCases(e.countCases("tal.amount = "+net, "tal.amount <> "+net, from), "ledger lines")
}

func planSalesSign(e *examination) judge {
	from := "transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type = 'CustInvc' AND tl.mainline = 'F' AND tl.taxline = 'F' AND " +
		"NVL(tl.iscogs, 'F') = 'F' AND " + e.inLast(3)
	return judgeCases(e.countCases("tl.foreignamount < 0", "tl.foreignamount > 0", from), "invoice lines")
}

func planPurchaseSign(e *examination) judge {
	from := "transaction t WHERE t.type IN ('VendBill', 'VendPymt', 'PurchOrd') AND " + e.inLast(12)
	reply := e.countCases("t.foreigntotal < 0", "t.foreigntotal > 0", from)
	return func() catalog.Finding {
		finding := judgeCases(reply, "purchases")()
		if finding.Verdict != catalog.Disproved {
			return finding
		}
		// One negative total is enough for the rule to have a use.
		if t := tallyOf(reply); t.agree == 0 && t.disagree >= enoughToSwitchOff {
			return switchingOff("purchase-sign", finding)
		}
		return finding
	}
}

func planDateFormat(e *examination) judge {
	// Only a day above 12 shows which part is the day. Saving the result teaches the catalog that order.
	reply := e.query("SELECT t.trandate, TO_CHAR(t.trandate, 'YYYY-MM-DD') AS spelt FROM transaction t WHERE " + e.inLast(12) +
		" AND TO_NUMBER(TO_CHAR(t.trandate, 'DD')) > 12 FETCH FIRST 1 ROWS ONLY")
	return func() catalog.Finding {
		if why := trouble(reply); why != "" {
			return untold(why)
		}
		if reply.Rows.Len() == 0 {
			return untold("the year has no document dated after the twelfth of a month")
		}
		if read := reply.texts("trandate")[0]; read == "" || read != reply.texts("spelt")[0] {
			return disproved("a date was not read as the day that it is; select dates with TO_CHAR, or change the user's date format")
		}
		if written, _ := table.ReadDate(gjson.Get(reply.Payload, "data.0.trandate").Str); written.Proves() != "" {
			return held("a date was read rightly, and is " + string(written.Proves()))
		}
		return held("a date was read rightly")
	}
}
