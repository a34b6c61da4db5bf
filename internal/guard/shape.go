package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nsx/internal/results"
	"nsx/internal/table"
)

// read has the app make sense of a result. A large one that the app neither
// saved nor replaced is saved raw, so that nothing floods the context.
func (g *Guard) read(ctx context.Context, app App, request *Request, result Result) (Reply, error) {
	if result.Unreadable != nil {
		return Reply{}, result.Unreadable
	}
	reply, err := app.After(ctx, request, result)
	if _, isPolicyOnly := app.(policyOnly); err != nil || isPolicyOnly || result.Failed || reply.ResultID != "" || reply.Replacement != nil {
		return reply, err
	}
	if result.Truncated {
		reply.Notes = append(reply.Notes, "The result is partial: the host cut its text short, and how much is missing is unknown. Ask for less at a time.")
		if reply.Outcome != "error" {
			reply.Outcome = string(table.Partial)
		}
	}
	if !request.IsLarge(result) {
		return reply, nil
	}
	summary, id, err := request.keepRaw(ctx, result.Text(), result.Truncated)
	if err != nil {
		// What the app has to say, of a write above all, outweighs a failure to save.
		reply.Notes = append(reply.Notes, fmt.Sprintf("This result was not saved: %v. Tell the user.", err))
		return reply, nil
	}
	reply.Replacement, reply.ResultID = []string{summary}, id
	return reply, nil
}

// IsLarge reports whether a result is too long to stay in the conversation.
func (r *Request) IsLarge(result Result) bool {
	limit := r.Settings.InlineMaxChars
	tooLongToCount := func(block string) bool { return len(block)/utf8.UTFMax > limit }
	return result.Spilled || slices.ContainsFunc(result.Blocks, tooLongToCount) || result.Chars() > limit
}

// Origin returns the call as the provenance of its result.
func (r *Request) Origin(title string) results.Origin {
	const width = 200
	origin := results.Origin{Scope: r.Scope, Session: r.Session, Tool: r.Tool, Title: table.Line(title, width)}
	if r.Input.IsValid(Lenient()) {
		origin.Arguments = r.Input
	}
	return origin
}

func (r *Request) keepRaw(ctx context.Context, payload string, isCut bool) (summary, id string, err error) {
	saved, err := r.Results().Save(ctx, results.Draft{Origin: r.Origin(""), Raw: payload, IsCut: isCut})
	if err != nil {
		return "", "", err
	}
	return results.RawSummary(saved, payload, r.Wording), saved.ID, nil
}

// Show returns the reading of a result whose table has been saved from payload:
// one line beside a small result, or a summary in place of a large one.
// Blocks that are not part of the payload stay in sight, or are saved too.
func (r *Request) Show(ctx context.Context, result Result, payload string, summary results.Summary) (Reply, error) {
	summary.Wording = r.Wording
	reply := Reply{Outcome: string(summary.Table.Completeness), Rows: &summary.Result.Rows, ResultID: summary.Result.ID}
	if r.Awaited {
		reply.Replacement = []string{Say(summary.ForCommand())}
		return reply, nil
	}
	if !r.IsLarge(result) && !r.Gathered {
		reply.Notes = []string{summary.Line()}
		return reply, nil
	}
	var others []string
	if at := slices.Index(result.Blocks, payload); at >= 0 {
		others = slices.Delete(slices.Clone(result.Blocks), at, at+1)
	}
	if r.IsLarge(Result{Blocks: others}) {
		kept, _, err := r.keepRaw(ctx, strings.Join(others, "\n"), result.Truncated)
		if err != nil {
			return Reply{}, err
		}
		others = []string{kept}
	}
	reply.Replacement = append([]string{summary.Full()}, others...)
	return reply, nil
}
