package catalog

import "strings"

// Argument is an argument of ns_runReport.
type Argument struct {
	Name string
	// Type is "number", "boolean", "YYYY-MM-DD" or the values allowed.
	Type string
	// Needs is the flag that a report must have to heed the argument.
	Needs Flag
	// Among is the section whose ids are the argument's values.
	Among Section
}

// The types of arguments that are no list of values.
const (
	Number  = "number"
	Boolean = "boolean"
	Date    = "YYYY-MM-DD"
)

// ReportArguments lists the arguments of ns_runReport.
func ReportArguments() []Argument {
	return []Argument{
		{Name: "reportId", Type: Number, Among: Reports},
		{Name: "dateFrom", Type: Date},
		{Name: "dateTo", Type: Date},
		{Name: "subsidiaryId", Type: Number, Needs: HasSubsidiaryFilter, Among: Subsidiaries},
		{Name: "range", Type: "month|quarter", Needs: SupportsRange},
		{Name: "book", Type: Number, Needs: SupportsBook, Among: Books},
		{Name: "book2", Type: Number, Needs: SupportsBook2, Among: Books},
		{Name: "accountingContext", Type: Number, Needs: SupportsContext, Among: Contexts},
		{Name: "nexusId", Type: Number, Needs: SupportsNexus, Among: Nexuses},
		{Name: "taxCashBasisMode", Type: "T|F|NEXUS", Needs: SupportsCashBasis},
		{Name: "periodEndTransactionReportMode", Type: Boolean, Needs: SupportsPeriodEnd},
	}
}

// RequiredBy reports whether a report cannot run without the argument. An
// account without subsidiaries never needs subsidiaryId.
func (a Argument) RequiredBy(report Entry) bool {
	switch a.Name {
	case "reportId", "dateTo":
		return true
	case "dateFrom":
		return report.IsNot(AsOf)
	case "subsidiaryId", "book2":
		return report.Is(a.Needs)
	}
	return false
}

// SearchType returns the `type` that ns_runSavedSearch needs for a search of
// this record type, or "" if it works the type out itself.
func SearchType(recordType string) string {
	wanted := Fold(recordType)
	for name := range strings.FieldsSeq(`BillingAccountBillCycle BillingAccountBillRequest BinItemBalance ComSearchGroupSyn
		ComSearchOneWaySyn Crosschargeable DeletedRecord EndToEndTime ExpenseAmortPlanAndSchedule FinRptAggregateFR
		GatewayNotification GlLinesAuditLog Installment InventoryBalance InventoryNumberBin InventoryNumberItem
		InventoryStatusLocation InvtNumberItemBalance ItemBinNumber PaymentEvent Permission RecentRecord
		ResAllocationTimeOffConflict RevRecPlanAndSchedule Role SavedSearch ShoppingCart SubscriptionRenewalHistory
		SuiteScriptDetail SupplyChainSnapshotDetails SystemNote TaxDetail TimeApproval TimesheetApproval Uber`) {
		if strings.EqualFold(name, wanted) {
			return name
		}
	}
	return ""
}
