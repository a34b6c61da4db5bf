// Package rules finds the ways in which a SuiteQL query fails or gives a wrong
// number, and corrects the query where its intent is certain. Each rule is one
// value in one file, with a fixture of the same name in testdata.
package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"nsx/internal/table"
	"nsx/internal/table/nearest"
)

// Action is what a finding does to a call. The gravest action is a query's verdict.
type Action string

// The actions. Allow is only ever a verdict, and Off only a rule's action.
const (
	Allow Action = "allow"
	Warn  Action = "warn"
	Deny  Action = "deny"
	Off   Action = "off"
)

// Failure is a way in which NetSuite rejected a query.
type Failure uint8

// The failures that a rule can hint at the cause of.
const (
	Rejected Failure = iota + 1
	UnknownField
)

// Rule is one check, with the text that explains it.
type Rule struct {
	Name   string `json:"name"`
	Action Action `json:"action"`
	// Hard marks a denial that neither [nolint] nor a setting lifts.
	Hard bool `json:"hard"`
	// NeedsCatalog marks a rule that is silent without facts about the account.
	NeedsCatalog bool `json:"needs_catalog"`
	// NeedsPage marks a rule that only fires on a call for a later page.
	NeedsPage bool `json:"needs_page"`
	// Summary names what the rule looks for, and Effect what comes out wrong.
	Summary string `json:"summary"`
	Effect  string `json:"effect"`
	// Advice says what to write instead.
	Advice   string `json:"advice"`
	Wrong    string `json:"wrong"`
	Right    string `json:"right"`
	Evidence string `json:"evidence"`

	// check needs a parsed query. scan needs only tokens; where a rule has
	// both, scan stands in for check on a query that does not parse.
	check, scan func(*pass)
	// explainsSyntax marks a rule whose finding makes a syntax error old news.
	explainsSyntax bool
	// mootOnceRun marks a warning that says nothing about a result that did arrive.
	mootOnceRun bool
	// hazard is the check on saved rows that finds the same fault.
	hazard table.Hazard
	// hintsAfter marks a rule about what might fail loudly. Unless a setting gives it an action, it speaks only after that failure.
	hintsAfter Failure
}

// Where the rules' knowledge comes from. None of it was tried on an account by this project.
const (
	oracleDocs   = "Oracle's SuiteQL documentation."
	oracleSQL    = "The semantics of Oracle SQL, which SuiteQL runs on."
	dataModel    = "NetSuite's data model, as Oracle documents it."
	liveReports  = "Tests on live accounts, reported by third parties."
	publicCode   = "Queries and notes in public code."
	unconfirmed  = "Reasoning alone, so the rule only warns."
	accountFacts = "What the account itself answered, as kept in the catalog."
	connector    = "The connector's tool runs one SELECT statement."
)

// All lists the rules, in the order of the manual.
func All() []*Rule {
	return []*Rule{
		&htmlEntity, &empty, &incompleteQuery, &notSelect, &multiStatement, &unparsed,
		&offsetIgnored, &limitClause, &pageWithoutOrder, &limitWithoutOrder,
		&rownumWithAggregate, &rownumWithOrderBy, &rownumOverSubquery, &rownumOverSorted, &rownumBeforeAggregate, &rownumGreaterThan,
		&talLineKey, &headerAmountFanout, &countFanout, &budgetFanout, &joinFanout, &joinKey, &debitCreditNull, &nullArithmetic, &journalMainline,
		&purchaseSign, &amountSign, &absInSum, &equalAmountsMerged, &notAdditive, &elseZero, &bucketBounds, &windowRows,
		&transactionlineSumUnfiltered, &sumMixedCurrency, &sumAcrossSubsidiaries, &unlikeCurrencies, &exchangeRate,
		&sumWithoutType, &missingPostingFilter, &missingBookFilter, &budgetCategories,
		&leftJoinAggregate, &leftJoinOnFilter, &leftJoinWhere, &optionalJoin,
		&nullComparison, &notInNullable, &notEqualNullable, &andOrPrecedence, &alwaysTrue, &approvalstatusNoWorkflow,
		&typeLiteral, &typeLiteralUnknown, &recordtypeLiteral, &recordtypeUnknown, &accttypeLiteral, &booleanLiteral, &statusWithoutCF,

		&stringDateCompare, &datetimeDayBound, &dateAsText, &monthWithoutYear, &snapshotWithCutoff, &periodIDArithmetic, &unlikePeriods,
		&matchesNothing, &accountPattern, &summaryAccount, &misnamedTotal, &doubleQuotedString,
		&undefinedAlias, &tableNotVisible, &lineColumnOnHeader, &unknownColumn, &unknownCustomField, &fieldsNotCached,
		&unsupportedFunction, &dateLiteral, &stringPlusConcat, &bracketIdentifier, &inListTooLong, &rightOuterPlus, &mixedJoinSyntax,
		&cteUnsupported, &listagg, &selectStar, &orderByAliasGroupBy,
	}
}

// Find returns the rule with this name, in any letter case and with _ for -.
func Find(name string) (*Rule, error) {
	wanted := normalName(name)
	var names []string
	for _, rule := range All() {
		if rule.Name == wanted {
			return rule, nil
		}
		names = append(names, rule.Name)
	}
	return nil, fmt.Errorf("no rule is named %s%s; `nsx sql rules` lists them", table.Quote(name, quoteWidth), didYouMean(wanted, names))
}

func normalName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// ValidateActions refuses settings that name no rule, or that would weaken a hard one.
func ValidateActions(settings map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		rule, err := Find(name)
		switch {
		case err != nil:
			return err
		case rule.Name != name:
			return fmt.Errorf("write %s as %s", table.Quote(name, quoteWidth), rule.Name)
		case rule.Hard && Action(settings[name]) != Deny:
			return fmt.Errorf("%s is a hard rule, so its action cannot be changed; `nsx sql explain %[1]s` shows what to write instead", name)
		}
	}
	return nil
}

// ActionUnder returns the rule's action under the given settings, by rule name.
func (r *Rule) ActionUnder(settings map[string]string) Action {
	switch set := Action(settings[r.Name]); {
	case r.Hard, set != Deny && set != Warn && set != Off:
		return r.Action
	default:
		return set
	}
}

// Qualifier returns "hard", "hint" or "catalog" for a rule that is so, and "" for the rest.
func (r *Rule) Qualifier() string {
	if r.hintsAfter != 0 {
		return "hint"
	}
	return choose(r.Hard, "hard", choose(r.NeedsCatalog, "catalog", ""))
}

// Standing words the rule's own action with its qualifier, such as "deny (hard)".
func (r *Rule) Standing() string {
	return string(r.Action) + choose(r.Qualifier() == "", "", " ("+r.Qualifier()+")")
}

// didYouMean names the candidate that is a typing slip away, if there is one.
func didYouMean(name string, candidates []string) string {
	best := nearest.Name(name, candidates, func(typed, meant string) (int, bool) { return nearest.Slips(typed, meant, min(2, len(name)/3)) })
	if best == "" {
		return ""
	}
	return " (did you mean " + table.Line(best, quoteWidth) + "?)"
}
