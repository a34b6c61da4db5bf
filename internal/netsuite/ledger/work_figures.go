package ledger

import (
	"context"
	"maps"
	"slices"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

func (w *work) load(ctx context.Context) error {
	if err := w.decodeSums(w.sums); err != nil {
		return err
	}
	if w.rates != nil {
		err := w.loadRates(ctx, w.rates, w.sums.entries)
		if needed := !w.scope.Each && w.isTranslated(); err != nil && (needed || !isRefused(err)) {
			return err
		}
		if w.isTranslated() {
			w.ratesErr = err
		}
	}
	w.consolidated = w.tallyOf(w.scope.Book)
	if !w.scope.Book.Primary {
		w.primary = w.tallyOf(w.primaryBook())
	}
	w.shown = w.consolidated
	if w.scope.Each {
		w.shown.translator = nil
	}
	return nil
}

// tallyOf picks the scope's entries, since other requests may share the sums.
func (w *work) tallyOf(book catalog.Book) tally {
	t := tally{Ledger: w.Ledger, entries: make([]entry, 0, len(w.sums.entries))}
	members, books := resolve.IDSet(w.scope.memberIDs()), w.booksOf(book)
	for _, e := range w.sums.entries {
		if (members[e.subsidiary] || !w.hasSubsidiaries()) && slices.Contains(books, e.book) && (w.hasAll || w.isSelected[e.account]) {
			t.entries = append(t.entries, e)
		}
	}
	if w.isTranslated() && w.ratesErr == nil {
		t.translator = w.translatorInto(w.scope.Company.Subsidiary, book.ID, w.rates)
	}
	return t
}

// positionOf returns the balances at the end of a year to date.
func (w *work) positionOf(books tally, year Window) figures {
	if w.hasAll {
		return books.withAdjustment(books.position(year), year)
	}
	return books.position(year)
}

// figuresOf returns the selected accounts' figures for one of the parts or priors.
func (w *work) figuresOf(part, whole Window) figures {
	if w.scope.atEnd {
		return w.selectedOf(w.positionOf(w.shown, w.yearTo(part)))
	}
	return w.selectedOf(w.shown.movement(part, whole.reportedPeriod()))
}

func (w *work) selectedOf(all figures) figures {
	if w.isSelected[netIncome] {
		all = w.closed(all)
	}
	maps.DeleteFunc(all, func(at cell, _ figure) bool { return !w.isSelected[at.account] })
	return all
}
