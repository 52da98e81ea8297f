package gh

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"keeptime/internal/obligation/predicate"
)

const notJSON = "gh's answer is cut off, or is not JSON: %w"

// isCorrected reports whether gh answers in its own JSON form, whose reviews and checks Keeptime corrects.
func (q Query) isCorrected() bool {
	return q.command() != "api" && q.has("--json") && !q.has("-t", "--template")
}

// decode turns gh's output into rows. It corrects the pull requests, removes the fields that were added for that, and
// then applies the filter, if there is one.
func (q Query) decode(ctx context.Context, out []byte, added []string, filter string, jq JQ) (predicate.Result, error) {
	if !q.isCorrected() {
		return q.decodePages(out)
	}
	var answer any
	if err := json.Unmarshal(out, &answer); err != nil {
		return predicate.Result{}, fmt.Errorf(notJSON, err)
	}
	result := predicate.FromJSON(answer)
	for _, row := range result.Rows {
		for _, pull := range q.pullRequestsIn(row) {
			correctReviews(pull)
			correctChecks(pull)
			for _, field := range added {
				delete(pull, field)
			}
		}
	}
	if filter == "" {
		return result, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	out, err := jq(ctx, filter, answer)
	if err != nil {
		return predicate.Result{}, err
	}
	return q.decodePages(out)
}

// decodePages reads any number of JSON values, as --paginate and --jq print them, or else lines of text.
func (q Query) decodePages(out []byte) (predicate.Result, error) {
	if q.command() != "api" && !q.has("--json") {
		return q.decodeTable(string(out)), nil
	}
	filtered := q.isFiltered()
	var all predicate.Result
	for pages, decoder := 0, json.NewDecoder(bytes.NewReader(out)); ; pages++ {
		var page any
		switch err := decoder.Decode(&page); {
		case errors.Is(err, io.EOF) && (pages > 0 || filtered):
			return all, nil
		case err != nil && filtered: // jq prints text without its quotes
			return q.decodeTable(string(out)), nil
		case err != nil:
			return all, fmt.Errorf(notJSON, err)
		}
		result := predicate.FromJSON(page)
		all.Rows = append(all.Rows, result.Rows...)
		all.Count += result.Count
	}
}

// decodeTable serves the commands that older releases of gh cannot print as JSON.
func (q Query) decodeTable(out string) predicate.Result {
	var result predicate.Result
	for line := range strings.Lines(out) {
		row := predicate.Row{"value": strings.TrimSpace(line)}
		if cells := strings.Split(line, "\t"); q.command() == "pr checks" && len(cells) > 1 {
			row["name"], row["bucket"] = cells[0], cells[1]
		}
		result.Rows = append(result.Rows, row)
		result.Count++
	}
	return result
}

// countMatches corrects the count of an answer that wraps its list in an object, as a search does. Each page is then
// one row, and gives the number of all the matches.
func (q Query) countMatches(result predicate.Result) (predicate.Result, error) {
	if q.command() != "api" {
		return result, nil
	}
	for _, page := range result.Rows {
		total, wraps := page["total_count"].(float64)
		if !wraps {
			break
		}
		if page["incomplete_results"] == true {
			return predicate.Result{}, errors.New("GitHub ran out of time, and its search is incomplete; narrow the query")
		}
		result.Count = int(total)
	}
	return result, nil
}

// pullRequestsIn returns the pull requests of one row: the row itself, or for `pr status` those that it groups.
func (q Query) pullRequestsIn(row predicate.Row) []predicate.Row {
	if q.command() != "pr status" {
		return []predicate.Row{row}
	}
	var pulls []predicate.Row
	for group := range maps.Values(row) {
		pulls = append(pulls, predicate.FromJSON(group).Rows...)
	}
	return pulls
}
