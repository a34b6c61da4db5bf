package writes

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/names"
	"nsx/internal/netsuite/tool"
	"nsx/internal/table"
)

// explorerAgent is the plugin's subagent, which is promised to be read-only.
const explorerAgent = "nsx:ns-explorer"

// plan is a draft with all that nsx can tell of it. A preview and the call
// itself are judged by the same one.
type plan struct {
	*draft
	// shown is the draft as policies let it be stored and shown, and shownInput its text.
	shown      *draft
	shownInput string
	// before holds the fields that an update touches, as far as they were read at readAt.
	before *node
	readAt time.Time
	// dated holds an updated record's date and period, and origin the sublists of a transform's source, if they were read.
	dated, origin *node
	// prefix is what the server puts before the names of its tools.
	prefix    string
	directory *names.Directory
	calendar  catalog.Calendar
	currency  currency
	changes   []change
	warnings  []warning
	// balance words the two sides of a journal.
	balance string
	// readable is false if the input is too malformed to list its changes.
	readable bool
	denial   *denial
}

// warning is a doubt that the person should weigh.
type warning struct{ rule, text string }

func (p *plan) warn(rule, format string, args ...any) {
	p.warnings = append(p.warnings, warning{rule, fmt.Sprintf(format, args...)})
}

// sortedWarnings sets the warnings of a repeat apart, since a prompt opens with them.
func (p *plan) sortedWarnings() (ofRepeat, others []string) {
	for _, w := range p.warnings {
		if w.rule == "repeated-write" || w.rule == "similar-create" {
			ofRepeat = append(ofRepeat, "Warning: "+w.text)
		} else {
			others = append(others, "Warning: "+w.text)
		}
	}
	return ofRepeat, others
}

// refuse keeps the first reason to deny.
func (p *plan) refuse(reason *denial) { p.denial = cmp.Or(p.denial, reason) }

func makePlan(ctx context.Context, request *guard.Request) (*plan, error) {
	d, malformed := readDraft(request.Tool, request.Input)
	p := &plan{draft: d, readable: malformed == nil, denial: cmp.Or(checkCaller(request), malformed)}
	if !p.readable {
		return p, nil
	}
	redacted, err := request.Redacted(ctx, string(request.Input))
	if err != nil {
		return nil, err
	}
	p.shown, p.shownInput = d, redacted[0]
	if p.shownInput != string(request.Input) {
		p.shown = d.masked([]byte(p.shownInput))
		p.warn("masked-input", "a policy masks part of this input here. NetSuite is sent all of it.")
	}
	p.refuse(checkType(d, Types.In(request.Settings)))
	p.refuse(checkExternalID(d))
	if err := p.consultAccount(ctx, request); err != nil {
		return nil, err
	}
	return p, request.Store.Update(ctx, schema, func(tx *sql.Tx) error { return p.consultHistory(ctx, newScopeStore(tx, request)) })
}

// consultAccount holds the write against the catalog and the records that were read.
func (p *plan) consultAccount(ctx context.Context, request *guard.Request) (err error) {
	p.directory, p.prefix = names.Open(ctx, request), request.Prefix
	if p.calendar, err = p.consultCatalog(ctx, request); err != nil {
		return err
	}
	if err := p.recallRecord(ctx, request); err != nil {
		return err
	}
	p.changes = p.shown.changes(p.before)
	p.currency = p.findCurrency()
	p.checkSpelling()
	p.checkReferences()
	p.checkBalance()
	p.checkPeriod()
	p.labelChanges()
	return p.directory.Err()
}

// recallRecord finds what reads showed of the record that is updated or transformed.
func (p *plan) recallRecord(ctx context.Context, request *guard.Request) error {
	if !p.updates() && !p.transforms() {
		return nil
	}
	return request.Store.Update(ctx, schema, func(tx *sql.Tx) (err error) {
		s := newScopeStore(tx, request)
		if p.transforms() {
			p.origin, _, err = s.oldValues(ctx, &draft{recordType: p.sourceType, recordID: p.sourceID}, p.data.names...)
			return err
		}
		if p.before, p.readAt, err = s.oldValues(ctx, p.draft, p.data.names...); err != nil {
			return err
		}
		p.dated, _, err = s.oldValues(ctx, p.draft, "tranDate", "postingPeriod")
		return err
	})
}

// checkCaller denies a write whatever its input.
func checkCaller(request *guard.Request) *denial {
	const stop = "Do not look for another way to make the change: tell the user."
	switch {
	case request.Settings.ReadOnly && tool.Changes(request.Tool):
		return deny("read-only", "%s writes to NetSuite, and the read_only setting is on. %s They can turn writes on at a terminal with `nsx config set read_only=false`.", request.Tool, stop)
	case request.Settings.ReadOnly:
		return deny("read-only", "nsx does not know %s, so it counts as a write, and the read_only setting is on. %s If the tool only reads, they can add it to the read_tools setting at a terminal with `nsx config set`.", quote(request.Tool, nameWidth), stop)
	}
	if err := request.CheckAsker(); err != nil {
		return deny(guard.SecondPersonRule, "%v. %s", err, stop)
	}
	return checkAgent(request)
}

func checkAgent(request *guard.Request) *denial {
	if request.Agent != explorerAgent {
		return nil
	}
	return deny("explorer-write", "the ns-explorer agent is read-only, even when writes are on. Report the change that is needed to the main agent, which can preview it.")
}

func checkType(d *draft, allowed []string) *denial {
	if len(allowed) == 0 || slices.ContainsFunc(allowed, func(name string) bool { return strings.EqualFold(name, d.recordType) }) {
		return nil
	}
	this := "this is " + plain(d.recordType)
	if d.recordType == "" {
		this = "nsx cannot tell what " + plain(d.tool) + " writes"
	}
	return deny("write-type", "the write_types setting allows only %s, and %s. Tell the user, who can widen it at a terminal with `nsx config set`.", table.List(allowed, mostListed), this)
}

func checkExternalID(d *draft) *denial {
	if !d.creates() || strings.TrimSpace(d.externalID) != "" {
		return nil
	}
	// The same record gets the same suggestion, so that trying twice cannot make two.
	suggestion := fmt.Sprintf("nsx-%s-%s", d.recordType, d.content()[:12])
	mistake := ""
	if key := d.data.spelling("externalId"); d.data.get(key).word() != "" && key != "externalId" {
		suggestion, mistake = d.data.get(key).word(), fmt.Sprintf(" The key is spelt externalId, not %s.", plain(key))
	} else if misplaced := d.args.find("externalId").word(); misplaced != "" {
		suggestion, mistake = misplaced, " It is not an argument of the tool."
	}
	return deny("no-external-id", `a create needs an externalId, so that a lost answer can be looked up and a retry makes no duplicate.%s Put "externalId":%s inside data, and preview that.`, mistake, quote(suggestion, valueWidth))
}
