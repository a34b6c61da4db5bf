package probe

import (
	"strings"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
)

// neededTable is a table that the ledger reads, with the columns that it cannot do without.
type neededTable struct{ name, columns, neededFor string }

func (e *examination) neededTables() []neededTable {
	tables := []neededTable{
		{name: "account", columns: "id, accttype, parent", neededFor: "every view"},
		{name: "transaction", columns: "id, type, trandate, duedate, postingperiod, posting, status", neededFor: "every view"},
		{name: "transactionline", columns: "transaction, id, entity, item, mainline, taxline, quantity", neededFor: "every view"},
		{name: "transactionaccountingline", columns: "transaction, transactionline, account, amount, amountunpaid, paymentamountunused", neededFor: "every view"},
		{name: "accountingperiod", columns: "id, startdate, enddate, closed", neededFor: "the state of periods"},
		{name: "nexttransactionaccountinglinelink", columns: "previousdoc, previousline, nextdoc, nextline, linktype, amount", neededFor: "agings of a past day"},
		{name: "nexttransactionlinelink", columns: "previousdoc, nextdoc, linktype", neededFor: "open orders"},
		{name: "budgets", columns: "id, account, category", neededFor: "budgets"},
		{name: "budgetsmachine", columns: "budget, period, amount", neededFor: "budgets"},
		{name: "customer", columns: "id, entityid", neededFor: "finding customers"},
		{name: "vendor", columns: "id, entityid", neededFor: "finding vendors"},
		{name: "item", columns: "id, itemid", neededFor: "finding items"},
	}
	if len(e.Facts.Subsidiaries) == 0 {
		return tables
	}
	return append(tables,
		neededTable{name: "subsidiary", columns: "id, parent, currency", neededFor: "consolidation"},
		neededTable{name: "consolidatedexchangerate", columns: "postingperiod, fromsubsidiary, tosubsidiary, currentrate, averagerate, historicalrate", neededFor: "consolidation"},
	)
}

func tablesAssumption() Assumption {
	return Assumption{Name: "tables", Claim: "The role can read the tables that the views need", plan: planTables}
}

func planTables(e *examination) judge {
	tables := e.neededTables()
	replies := make([]*Reply, len(tables))
	for i, t := range tables {
		if _, listed := e.Facts.Tables.Find(t.name); e.Facts.Tables.Fresh() && !listed {
			replies[i] = &Reply{Failed: true, Fault: faults.HiddenTable} // the guard would deny the query
		} else {
			replies[i] = e.query("SELECT " + t.columns + " FROM " + t.name + " FETCH FIRST 1 ROWS ONLY")
		}
	}
	return func() catalog.Finding {
		var lacking []string
		var doubt string
		for i, t := range tables {
			switch reply := replies[i]; {
			case reply.Fault == faults.HiddenTable || reply.Fault == faults.Permission:
				lacking = append(lacking, t.name+", for "+t.neededFor)
			case reply.isRejected():
				lacking = append(lacking, "a column of "+t.name+", for "+t.neededFor)
			case trouble(reply) != "":
				doubt = "on " + t.name + ", " + trouble(reply)
			}
		}
		switch {
		case lacking != nil:
			return disproved("it lacks " + strings.Join(lacking, "; "))
		case doubt != "":
			return untold(doubt)
		}
		return held("each was read, with its main columns")
	}
}
