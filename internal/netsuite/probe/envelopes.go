package probe

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/reports"
)

func envelopeAssumptions() []Assumption {
	return []Assumption{
		{Name: "query-envelope", Claim: "A query answers with its rows under data, and their number in totalResults", plan: planQueryEnvelope},
		{Name: "paging", Claim: "pageIndex gives one page after another", plan: planPaging},
		{Name: "error-envelope", Claim: "An error comes in words that nsx knows", plan: planErrorEnvelope},
		{Name: "report-envelope", Claim: "A report answers with numbered rows under reportData, and with reportColumns", plan: planReportEnvelope},
	}
}

func planQueryEnvelope(e *examination) judge {
	reply := e.query(firstTen("account"))
	return func() catalog.Finding {
		total := gjson.Get(reply.Payload, "totalResults")
		switch {
		case reply.Failed:
			return untold(trouble(reply))
		case reply.Rows == nil:
			return disproved("no rows could be read from the answer")
		case !gjson.Get(reply.Payload, "data").IsArray():
			return disproved("the rows came under another name, though nsx could read them")
		case !total.Exists():
			return disproved("totalResults was missing, so nsx can less often tell that a result is complete")
		case int(total.Int()) != reply.Rows.Len():
			return disproved("totalResults was not the number of rows")
		}
		return held("the rows and their number agreed")
	}
}

func planPaging(e *examination) judge {
	const smallestPage = 5
	whole := e.query(firstTen("account"))
	paged := e.ask(Call{Call: ledger.Call{SQL: "SELECT id AS paged FROM account ORDER BY id FETCH FIRST 10 ROWS ONLY"}, PageSize: smallestPage})
	return func() catalog.Finding {
		if why := trouble(whole, paged); why != "" {
			return untold(why)
		}
		ids := whole.numbers(probeColumn)
		switch size := gjson.Get(paged.Payload, "pageSize"); {
		case len(ids) <= smallestPage:
			return untold(tooFewRows)
		case size.Int() > smallestPage:
			return untold("the call was made with a larger page")
		case !slices.Equal(ids, paged.numbers("paged")):
			return disproved("the pages did not add up to the whole result")
		case paged.Pages < 2:
			return disproved("all rows came at once")
		}
		return held("two pages added up to the whole result")
	}
}

func planErrorEnvelope(e *examination) judge {
	sound := e.query(firstTen("account"))
	wrong := e.query("SELECT nsx_has_no_such_column FROM account FETCH FIRST 1 ROWS ONLY")
	return func() catalog.Finding {
		switch {
		case trouble(sound) != "":
			return untold(trouble(sound))
		case wrong.isRejected():
			return held("a column that does not exist was known as: " + string(wrong.Fault))
		case wrong.Fault == faults.Unknown:
			return disproved("a column that does not exist gave an error that nsx cannot class")
		case !wrong.Failed:
			return disproved("a column that does not exist gave nothing that nsx takes for an error")
		}
		return untold(trouble(wrong))
	}
}

func planReportEnvelope(e *examination) judge {
	const incomeStatement = "-200"
	if _, listed := e.Facts.Reports.Find(incomeStatement); !listed {
		return func() catalog.Finding { return untold("the role does not list the standard income statement") }
	}
	last := e.period.To
	run := ledger.ReportRun{ID: incomeStatement, From: last.AddDate(0, -1, 0).Format(time.DateOnly), To: last.Format(time.DateOnly), Subsidiary: e.oneSubsidiary()}
	reply := e.ask(Call{Call: ledger.Call{Report: run}})
	return func() catalog.Finding {
		switch {
		case reply.Failed:
			return untold(trouble(reply))
		case reply.Rows == nil:
			return disproved("no rows could be read from the income statement")
		case !gjson.Get(reply.Payload, "reportData").IsObject() || !gjson.Get(reply.Payload, "reportColumns").IsArray():
			return disproved("the income statement had another shape, though nsx could read rows from it")
		case slices.Contains(reply.texts(reports.KindColumn), ""):
			return disproved("the rows of the income statement could not be placed in a tree")
		}
		return held("the income statement was read as a tree")
	}
}

// oneSubsidiary returns the id of a subsidiary that trades, or "" without OneWorld.
func (e *examination) oneSubsidiary() string {
	for _, subsidiary := range e.Facts.Subsidiaries {
		if subsidiary.Kind == catalog.Operating && !subsidiary.Inactive {
			return subsidiary.ID
		}
	}
	return ""
}
