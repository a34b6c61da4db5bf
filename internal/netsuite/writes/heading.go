package writes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/config"
	"nsx/internal/netsuite/names"
	"nsx/internal/netsuite/tool"
)

// heading says what a write does, and where.
func (p *plan) heading(scope config.Scope) string {
	return fmt.Sprintf("%s in NetSuite (%s).", p.action(), place(scope))
}

func (p *plan) action() string {
	record := p.existingWords()
	switch p.tool {
	case tool.CreateRecord:
		return "Create " + plain(p.recordType)
	case tool.TransformRecord:
		return fmt.Sprintf("Create %s from %s", plain(p.recordType), record)
	case tool.UpdateRecord:
		return "Update " + record
	case tool.ExecuteAction:
		return fmt.Sprintf("Run the action %s on %s", p.shown.args.get("actionId").show(), record)
	case tool.UploadFile, tool.UploadFileApp:
		return "Upload a file to the File Cabinet"
	case tool.AttachFile:
		return "Attach a file to " + record
	case tool.DetachFile:
		return "Detach a file from " + record
	}
	return "Run " + plain(p.tool) + ", which nsx does not know and treats as a write,"
}

// existingWords names the record that a write changes, acts on or starts from.
func (p *plan) existingWords() string {
	address, ok := p.shown.existing()
	if !ok {
		return "a record"
	}
	name := "name unread"
	if record, named := p.directory.Find(address.ref()); named {
		name = recordName(record)
	}
	return fmt.Sprintf("%s %s (%s)", plain(address.recordType), plain(address.id), name)
}

// consequences say what the write does beyond the values that it sends.
func (p *plan) consequences(now time.Time) []string {
	address, ok := p.shown.existing()
	if !ok || p.updates() && address.ref().Kind != names.Document {
		return nil
	}
	record, _ := p.directory.Find(address.ref())
	in := currency{label: p.directory.CurrencyOf(address.ref())}
	var said []string
	if total, known := magnitude(record.Total); known {
		said = append(said, fmt.Sprintf("The total of %s %s is %s, as read %s.", plain(address.recordType), plain(address.id), in.amount(total), ago(record.TotalAt, now)))
	}
	if !p.transforms() {
		return said
	}
	open := "not read"
	if amount, known := magnitude(record.Open); known {
		open = fmt.Sprintf("%s, as read %s", in.amount(amount), ago(record.OpenAt, now))
	}
	return append(said, p.defaults(open))
}

// defaults says what NetSuite fills in for a transform. open words the source's open amount.
func (p *plan) defaults(open string) string {
	source := plain(p.sourceType)
	switch {
	case strings.HasSuffix(p.recordType, "payment"):
		return p.paymentDefaults(source, open) + " NetSuite fills in the fields that are not sent."
	case p.recordType == "vendorbill" && p.sourceType == "purchaseorder":
		return "By default NetSuite bills each line's ordered quantity, not the received one, and fills in whatever is not sent from the order."
	}
	return fmt.Sprintf("By default NetSuite fills in whatever is not sent from the %s, its lines and their amounts included.", source)
}

func (p *plan) paymentDefaults(source, open string) string {
	lines, _ := p.data.find("apply").lines()
	at := slices.IndexFunc(lines, func(line *node) bool { return line.get("doc").id() == p.sourceID })
	saysAmount := at >= 0 && (!lines[at].get("amount").isBlank() || isUnapplied(lines[at])) || !p.data.get("payment").isBlank()
	if saysAmount {
		return fmt.Sprintf("The amounts below take the place of the default, which is to pay the %s's whole open amount (%s).", source, open)
	}
	said := fmt.Sprintf("No amount is sent for this %s, so by default NetSuite pays its whole open amount (%s).", source, open)
	if at < 0 && len(lines) > 0 {
		said += " That comes on top of the total below."
	}
	return said
}
