package ledger

import (
	"context"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// work is one request on the general ledger, from its reads to its figures.
type work struct {
	*Ledger
	scope       Scope
	isStatement bool
	selected    []catalog.Account
	isSelected  map[string]bool
	// hasAll is set if every account is read, as retained earnings and the translation adjustment need.
	hasAll bool
	// parts are the windows to show, and priors those that each is compared with.
	parts, priors []Window
	segments      []resolve.Dimension

	sums    *sums
	rates   *rates
	zeroSum *read
	budget  *read
	ties    []*tie

	// shown gives the answer's figures, and consolidated those that a report can be
	// compared with. primary is the latter in the primary book.
	shown, consolidated, primary tally
	// ratesErr is set if only the tie needed the rates, and they could not be read.
	ratesErr error
	// gaps are the subsidiaries that do not sum to zero.
	gaps map[string]udecimal.Decimal
}

// planWork asks for all that some accounts' figures and their proof need. layOut then gives them a shape.
func (l *Ledger) planWork(s Scope, accounts []catalog.Account, isStatement bool, layOut func(context.Context, *work, *Answer) error) (finish, error) {
	w := &work{Ledger: l, scope: s, isStatement: isStatement, selected: accounts, segments: only(s.By, segmentDimensions())}
	w.isSelected = resolve.IDSet(accountIDs(accounts))
	w.hasAll = isStatement && !s.isFiltered() || s.atEnd && slices.ContainsFunc(accounts, func(a catalog.Account) bool { return l.isWorkedOut(a.ID) })
	if err := w.divide(); err != nil {
		return nil, err
	}
	if err := w.cannotStart(); err != nil {
		return w.planFallback(err)
	}
	if err := w.askAll(); err != nil {
		return nil, err
	}
	return func(ctx context.Context) (*Answer, error) {
		answer, err := w.finish(ctx, layOut)
		if !isRefused(err) {
			return answer, err
		}
		fallBack, err := w.planFallback(err)
		if err != nil {
			return nil, err
		}
		return fallBack(ctx)
	}, nil
}

// cannotStart is the error for a catalog that lacks what the accounting needs.
func (w *work) cannotStart() error {
	switch {
	case len(w.Chart.Accounts) == 0:
		return &RefusedError{catalog.CannotRead("account", "")}
	case w.scope.Company.MembersUnknown && !w.scope.Each:
		return &RefusedError{catalog.CannotRead("subsidiary", "")}
	}
	return nil
}

// divide finds the windows to show and to compare.
func (w *work) divide() error {
	w.parts = []Window{w.scope.Window}
	if by := only(w.scope.By, periodDimensions()); len(by) > 0 {
		w.parts = w.partsOf(w.scope.Window, by[0])
		if len(w.parts) == 0 {
			return usagef("no accounting period holds %s, so it has no %ss", w.scope.Window.Name, by[0])
		}
	}
	if w.scope.Compare == Prior || w.scope.Compare == PriorYear {
		return w.findPriors()
	}
	return nil
}

// isTranslated reports whether consolidating takes rates. In a secondary book it may, whatever the subsidiaries' currencies.
func (w *work) isTranslated() bool {
	return w.scope.Company.Consolidated && (w.hasForeign(w.scope.Company) || !w.scope.Book.Primary && !w.scope.Book.AdjustmentOnly)
}

func (w *work) primaryBook() catalog.Book {
	book, _ := resolve.Book(w.Books, "") // there is always one
	return book
}

func (w *work) askAll() error {
	s := w.scope
	proven := func(window Window) Window {
		if s.atEnd {
			return w.yearTo(window)
		}
		return window
	}
	w.askTies(proven(s.Window), "")
	if w.priors != nil {
		w.askTies(proven(w.wholePrior()), w.wholePrior().Label)
	}

	wanted := &sums{subsidiaries: s.memberIDs(), books: w.booksOf(s.Book), everyPeriod: w.isTranslated(), segments: w.segments, filters: s.Filters}
	if !s.Book.Primary && len(w.ties) > 0 {
		wanted.books = append(wanted.books, w.primaryBook().ID)
	}
	if !w.hasAll {
		wanted.accounts = accountIDs(w.selected)
		w.zeroSum = w.ask(w.zeroSumQuery(s, w.covered()))
	}
	wanted.windows = w.windows()
	if adjustments, isLeftOut := w.leftOut(); isLeftOut {
		wanted.windows = append(wanted.windows, adjustments)
	}
	w.sums = w.askSums(wanted)
	if w.isTranslated() {
		w.rates = w.askRates(s.Company.Subsidiary.ID, wanted.books, wanted.windows)
	}
	if s.Compare == Budget {
		return w.askBudget()
	}
	return nil
}

// covered is the window that the figures are sums over.
func (w *work) covered() Window {
	if w.scope.atEnd {
		return w.upTo(w.scope.Window)
	}
	return w.scope.Window
}

// windows lists all that the sums must be able to tell apart.
func (w *work) windows() (windows []Window) {
	shown := slices.Concat(w.parts, w.priors)
	if !w.scope.atEnd {
		windows = slices.DeleteFunc(shown, func(part Window) bool { return !part.ByDate })
		if w.priors != nil {
			windows = append(windows, w.wholePrior())
		}
		return append(windows, w.scope.Window)
	}
	if w.isRollForward() {
		windows = append(windows, w.scope.Window)
		shown = append(shown, w.before(w.scope.Window))
	}
	needsYears := w.hasAll || slices.ContainsFunc(w.selected, isProfitOrLoss)
	for at, part := range shown {
		isTied := at == len(w.parts)-1 || at == len(w.parts)+len(w.priors)-1
		if !isTied && !part.ByDate {
			// Its periods must stay apart, but its days need not.
			windows = append(windows, Window{From: w.scope.Window.From, To: w.scope.Window.To, Periods: w.yearTo(part).Periods})
			continue
		}
		windows = append(windows, w.upTo(part))
		if needsYears {
			year := w.yearTo(part)
			windows = append(windows, year, Window{From: calendarYearTo(year).From, To: year.To, Periods: year.Periods, ByDate: year.ByDate})
		}
	}
	return windows
}

func (w *work) finish(ctx context.Context, layOut func(context.Context, *work, *Answer) error) (*Answer, error) {
	if err := w.load(ctx); err != nil {
		return nil, err
	}
	answer := &Answer{Notes: w.scope.Notes}
	answer.restsOn(w.sums.read, w.zeroSum, w.budget)
	if w.rates != nil {
		answer.restsOn(w.rates.read)
	}
	if err := layOut(ctx, w, answer); err != nil {
		return nil, err
	}
	answer.Cautions = slices.Concat(answer.Cautions, w.findGaps(), w.unsetRates(w.shown.translator), w.notEliminated())
	answer.Proofs = w.proofs(ctx, answer)
	answer.Notes = slices.Concat(answer.Notes, w.leftOutAmount())
	if w.scope.atEnd && !w.isStatement && slices.ContainsFunc(w.selected, isProfitOrLoss) {
		answer.Notes = append(answer.Notes, "Income and costs are those of the fiscal year to date.")
	}
	if w.scope.atEnd && (w.hasAll || slices.ContainsFunc(w.selected, isProfitOrLoss)) {
		answer.Notes = append(answer.Notes, w.yearTo(w.scope.Window).Notes...)
	}
	answer.Scope = w.scope
	return answer, nil
}
