package writes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/suiteql"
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
	case !tool.IsWrite(w.Tool) || !isIdentifier(w.RecordType):
		return nil
	case w.RecordID != "" && w.State != Refused:
		if w.State == Done {
			next.Step, next.Why = guard.ReadBack, "NetSuite drops a misspelt field in silence, so read the record back"
		}
		next.Call.Tool = tool.GetRecord
		next.Call.Input = guard.Args{}.WithText("recordType", w.RecordType).WithText("recordId", w.RecordID).JSON()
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

// wayToSettle words the look-up of a write that is still open.
func (w *Write) wayToSettle() string {
	if next := w.followUp(guard.Call{}); next != nil && w.State.isOpen() {
		return next[0].Words(guard.Call{})
	}
	return ""
}

// SeeQuery settles the open creates that a query looked up by externalId.
func SeeQuery(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	args, _ := request.Args() // unreadable arguments are no look-up
	asked, ok := readLookUp(args.Text("sqlQuery"))
	if !ok || result.Truncated || len(result.Blocks) != 1 || len(result.Blocks[0]) > MaxInputBytes {
		return guard.Reply{}, nil
	}
	page, _ := parse(result.Blocks[0]) // an answer that is not JSON has no rows
	rows, ok := cmp.Or(page.get("data"), page.get("items")).lines()
	if !ok {
		return guard.Reply{}, nil
	}
	index, _ := args.Int("pageIndex")
	total := page.get("totalResults")
	asked.narrowed = asked.narrowed || index != 0 || page.get("hasNextPage").is('t') || page.get("hasMore").is('t') ||
		total != nil && total.word() != fmt.Sprint(len(rows)) || total == nil && len(rows) > 0

	return advance(ctx, request, func(p *progress) error {
		waiting, err := p.writes(ctx, `scope = ? AND tool = ? AND external_id <> '' AND (state IN ('unknown', 'asked') OR record_id = '' AND (lost OR state = 'done'))
			GROUP BY record_type, external_id ORDER BY seq`, p.scope.Key(), tool.CreateRecord)
		for _, w := range waiting {
			if err == nil && slices.Contains(asked.ids, w.ExternalID) && (asked.table == w.RecordType || asked.table == sharedTable(w.RecordType)) {
				err = p.weighRows(ctx, w, asked, rows)
			}
		}
		return err
	})
}

func (p *progress) weighRows(ctx context.Context, w *Write, asked lookUp, rows []*node) error {
	absent := !asked.narrowed
	for _, row := range rows {
		id, kind := asked.cell(row, "externalid").word(), asked.cell(row, "recordtype").word()
		switch {
		case id == w.ExternalID || row.is('{') && asked.cell(row, "externalid") == nil && len(asked.ids) == 1:
			if kind == "" || strings.EqualFold(kind, w.RecordType) {
				return p.found(ctx, w.RecordType, w.ExternalID, asked.cell(row, "id").word(), "a look-up found the record", true)
			}
			absent = false
		case !slices.Contains(asked.ids, id):
			absent = false // a row that was not asked for, or one that a policy masked
		}
	}
	tries, err := p.tries(ctx, w.RecordType, w.ExternalID)
	for _, try := range tries {
		switch {
		case err != nil || !try.State.isOpen():
		case absent:
			err = p.settle(ctx, try, Refused, "a look-up found no such record")
			p.say("Write %s is settled as refused: NetSuite has no %s with that externalId. To try again, preview the same input, and keep the externalId %s in case the first call commits late.",
				try.ID, try.Subject(), quote(try.ExternalID, valueWidth))
		case try.State == Unknown:
			p.say("This look-up is partial or narrowed, so the outcome of write %s is still unknown. %s", try.ID, try.wayToSettle())
		}
	}
	return err
}

// tries returns every create of one externalId, the likeliest to have made the record first.
func (p *progress) tries(ctx context.Context, recordType, externalID string) ([]*Write, error) {
	return p.writes(ctx, `scope = ? AND record_type = ? AND tool = ? AND external_id = ? AND external_id <> ''
		ORDER BY state = 'done' DESC, state = 'unknown' DESC, lost DESC, state = 'asked' DESC, seq`, p.scope.Key(), recordType, tool.CreateRecord, externalID)
}

// found takes in that the record of an externalId exists. One try made it, so
// the others did not.
func (p *progress) found(ctx context.Context, recordType, externalID, recordID, evidence string, readBack bool) error {
	tries, err := p.tries(ctx, recordType, externalID)
	if err != nil || len(tries) == 0 {
		return err
	}
	maker := tries[0]
	if maker.State == Refused && !maker.lost {
		return nil
	}
	learnt := maker.State != Done || maker.RecordID == "" && recordID != ""
	maker.RecordID = cmp.Or(maker.RecordID, recordID)
	if learnt {
		if err := p.settle(ctx, maker, Done, cmp.Or(evidence, maker.Note)); err != nil {
			return err
		}
		p.say("Write %s is settled as done: %s is there. Do not create it again.", maker.ID, maker.Subject())
		if readBack && maker.RecordID != "" {
			p.reply.Next = append(p.reply.Next, maker.followUp(p.call)...)
		}
	}
	for _, other := range tries[1:] {
		if other.State.isOpen() {
			if err := p.settle(ctx, other, Refused, "write "+maker.ID+" made the record"); err != nil {
				return err
			}
		}
	}
	return nil
}
