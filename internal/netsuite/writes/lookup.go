package writes

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// sharedTable returns the SuiteQL table that a record type shares with others, or "".
func sharedTable(recordType string) string {
	const transactions = ` advintercompanyjournalentry assemblybuild assemblyunbuild bintransfer binworksheet blanketpurchaseorder
		cashrefund cashsale check creditcardcharge creditcardrefund creditmemo customerdeposit customerpayment customerrefund deposit
		depositapplication estimate expensereport intercompanyjournalentry intercompanytransferorder inventoryadjustment
		inventorytransfer invoice itemfulfillment itemreceipt journalentry opportunity purchasecontract purchaseorder
		purchaserequisition returnauthorization salesorder statisticaljournalentry transferorder vendorbill vendorcredit
		vendorpayment vendorprepayment vendorreturnauthorization workorder `
	switch {
	case slices.Contains(strings.Fields(transactions), recordType), strings.HasPrefix(recordType, "customtransaction"):
		return "transaction"
	case strings.HasSuffix(recordType, "item") && !strings.HasPrefix(recordType, "custom") && recordType != "item":
		return "item"
	}
	return ""
}

// followUp returns the read that tells more of a write, if there is one.
func (w *Write) followUp(after guard.Call) []guard.Next {
	next := guard.Next{Step: guard.LookUp, Call: after, Why: "To look it up"}
	next.Call.ID = ""
	switch {
	case !writesRecord(w.Tool) || !isIdentifier(w.RecordType):
		return nil
	case w.RecordID != "" && w.State != Refused:
		next = readRecord(after, w.RecordType, w.RecordID, next.Why)
		if w.State == Done {
			next.Step, next.Why = guard.ReadBack, "To read the record back, since NetSuite drops a misspelt field in silence"
		}
	case w.ExternalID != "":
		columns, from := "id, externalid", cmp.Or(sharedTable(w.RecordType), w.RecordType)
		if from == "transaction" {
			columns += ", recordtype"
		}
		query := fmt.Sprintf("SELECT %s FROM %s WHERE externalid = %s ORDER BY id", columns, from, suiteql.Quote(w.ExternalID))
		next.Call.Tool, next.Call.Input = tool.SuiteQL, guard.Args{}.WithText("sqlQuery", query).JSON()
	default:
		return nil
	}
	return []guard.Next{next}
}

func readRecord(after guard.Call, recordType, recordID, why string) guard.Next {
	call := after.With(guard.Args{}.WithText("recordType", recordType).WithText("recordId", recordID))
	call.ID, call.Tool = "", tool.GetRecord
	return guard.Next{Step: guard.LookUp, Call: call, Why: why}
}

// wayToSettle words the look-up of a write that is still open.
func (w *Write) wayToSettle() string {
	if next := w.followUp(guard.Call{Prefix: w.Scope.ToolPrefix}); next != nil && w.State.isOpen() {
		return next[0].Words(guard.Call{})
	}
	return ""
}

// stillUnknown tells the agent that a read came too early to rule a write out.
func (p *progress) stillUnknown(w *Write) {
	if w.State == Unknown {
		p.say("Write %s is not there yet, but NetSuite can commit late, so its outcome is still unknown. Do not repeat it: look again in %s.", w.ID, minutes(w.waitLeft(p.readAt)))
	}
}

// minutes words a wait, rounded up.
func minutes(wait time.Duration) string { return table.Count(int(math.Ceil(wait.Minutes())), "minute") }

// weigh runs work on what a read has shown, as [advance] does.
func weigh(ctx context.Context, request *guard.Request, read guard.Result, work func(*progress) error) (guard.Reply, error) {
	return advance(ctx, request, func(p *progress) error {
		p.readAt = p.now.Add(-read.Duration)
		return work(p)
	})
}
