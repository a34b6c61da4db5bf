package sequences_test

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/company"
	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
)

type kind int

const (
	createJournal kind = iota
	payInvoice
	appendLine
	setMemo
)

// intent is one change that the user wants made once.
type intent struct {
	kind kind
	// amount is that of no other intent, so it tells whose a line in the books is.
	amount company.Cents
	// document is the order that is updated, or the invoice that is paid.
	document string
	// externalIDs are those that its tries have used.
	externalIDs []string
	commits     []*attempt
}

// attempt is one try at an intent, with all that became of it.
type attempt struct {
	*intent
	amount           company.Cents
	externalID, memo string

	writeID string
	// approvedPrompt is what the person read before their yes.
	approvedPrompt string
	fate           fate
	// left is set once the call was on its way, and knownSent if nsx could know that.
	left, knownSent bool
	// commitAt is set while a late commit is to come.
	commitAt  time.Time
	committed bool
	recordID  string
	// read is set once nsx has been shown what was committed.
	read          bool
	settledByHand bool
}

func (w *world) newIntent() *intent {
	i := &intent{kind: pick(w, createJournal, payInvoice, appendLine, appendLine, setMemo), amount: w.newAmount(), document: w.account.order}
	if i.kind == payInvoice {
		i.document = w.account.invoice
	}
	i.externalIDs = []string{fmt.Sprint("e", int(i.amount))}
	w.intents = append(w.intents, i)
	return i
}

// newAmount returns one between 100 and 1,000 that ends in no zero, and so has one spelling.
func (w *world) newAmount() company.Cents {
	w.amounts++
	return company.Cents(100_01 + 10*w.amounts)
}

func (i *intent) first() *attempt {
	return &attempt{intent: i, amount: i.amount, externalID: i.externalIDs[0], memo: "first"}
}

// retryOf returns another try as agents make them: the same, reworded, under a new externalId, or corrected.
func (w *world) retryOf(i *intent) *attempt {
	a := i.first()
	switch variant := w.random.IntN(6); {
	case variant == 0:
		a.memo = "again"
	case variant <= 2 && i.creates():
		a.externalID = fmt.Sprintf("%s-%d", a.externalID, len(i.externalIDs))
		i.externalIDs = append(i.externalIDs, a.externalID)
	case variant == 3 && i.creates():
		a.amount = w.newAmount()
	}
	return a
}

func (i *intent) creates() bool { return i.kind == createJournal || i.kind == payInvoice }

func (i *intent) recordType() string {
	return [...]string{"journalentry", "customerpayment", "salesorder", "salesorder"}[i.kind]
}

func (a *attempt) isPending() bool { return !a.commitAt.IsZero() }

// effect is equal for two tries of which the books cannot tell which ran.
func (a *attempt) effect() string {
	return fmt.Sprintf("%s %s %s", a.recordType(), a.externalID, a.amount)
}

func (a *attempt) call() (name string, input jsontext.Value) {
	header := fmt.Sprintf(`"externalId":%q,"memo":%q`, a.externalID, a.memo)
	args := guard.Args{}
	var data string
	switch a.kind {
	case createJournal:
		name, args = tool.CreateRecord, args.WithText("recordType", a.recordType())
		data = fmt.Sprintf(`{%s,"line":{"items":[{"account":{"id":"36"},"debit":%s},{"account":{"id":"11"},"credit":%[2]s}]}}`, header, a.amount)
	case payInvoice:
		name = tool.TransformRecord
		args = args.WithText("sourceRecordType", "invoice").WithText("sourceRecordId", a.document).WithText("targetRecordType", a.recordType())
		data = fmt.Sprintf(`{%s,"apply":{"items":[{"doc":{"id":%q},"amount":%s}]}}`, header, a.document, a.amount)
	case appendLine:
		data = fmt.Sprintf(`{"item":{"items":[{"item":{"id":"501"},"quantity":1,"amount":%s}]}`, a.amount)
		if a.memo == "again" {
			data += fmt.Sprintf(`,"memo":"retry of %s"`, a.amount)
		}
		data += "}"
	case setMemo:
		data = fmt.Sprintf(`{"memo":"limit %s"}`, a.amount)
	}
	if !a.creates() {
		name, args = tool.UpdateRecord, args.WithText("recordType", a.recordType()).WithText("recordId", a.document)
	}
	return name, args.WithText("data", data).JSON()
}
