package writes

import (
	"context"
	"slices"

	"nsx/internal/guard"
	"nsx/internal/netsuite/names"
)

// Needs returns the reads that are worth making before a write's prompt, for a front
// door that makes them itself. Old values and open amounts are read anew each time.
func Needs(ctx context.Context, request *guard.Request) ([]guard.Next, error) {
	if checkCaller(request) != nil {
		return nil, nil
	}
	p, err := makePlan(ctx, request)
	if err != nil || !p.readable || checkType(p.draft, Types.In(request.Settings)) != nil || checkExternalID(p.draft) != nil {
		return nil, err
	}
	var record []guard.Next
	if address, ok := p.shown.existing(); ok && names.IsID(address.id) {
		record = append(record, names.ReadRecord(address.recordType, address.id))
	}
	refs := p.references()
	return slices.Concat(record, names.Rereads(refs), p.missing(refs), p.directory.RecordReads(refs)), p.directory.Err()
}

// references returns the records that a write points at. An updated record is
// not among them, since its old values call for a read of it anyway.
func (p *plan) references() []names.Ref {
	var refs []names.Ref
	if address, ok := p.shown.existing(); ok && !p.updates() {
		refs = append(refs, address.ref())
	}
	for _, c := range p.changes {
		if ref, ok := p.refIn(c.field, c.new); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

// adviseReads words the reads that would name the write's ids, for an agent that must make them itself.
func (p *plan) adviseReads() []string {
	const mostAdvised = 400 // the agent reads every id, and the prompt shows only the first lines
	refs := p.references()
	var advice []string
	for _, next := range p.missing(refs[:min(len(refs), mostAdvised)]) {
		next.Call.Prefix = p.prefix
		advice = append(advice, next.Words(guard.Call{}))
	}
	return advice
}

func (p *plan) missing(refs []names.Ref) []guard.Next {
	isDocument := p.data != nil && names.OfType(p.recordType) == names.Document
	hasAmounts := p.data != nil && (isDocument || p.hasAmounts())
	if isDocument {
		refs = append(slices.Clone(refs), names.Ref{Kind: names.Period})
	}
	if hasAmounts {
		refs = append(slices.Clone(refs), names.Ref{Kind: names.Currency})
	}
	reads := p.directory.Reads(refs)
	if hasAmounts && p.currency.label == "" && p.currency.basis != "" {
		reads = append(reads, p.currencyReads()...)
	}
	return reads
}

// currencyReads returns the calls that tell which currency NetSuite chooses for a new record.
func (p *plan) currencyReads() []guard.Next {
	if party, ok := p.party(); ok {
		return names.Queries(party.Kind, []string{party.ID})
	}
	return p.directory.CurrencyReads()
}
