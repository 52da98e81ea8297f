package gh

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"strings"

	"keeptime/internal/obligation/predicate"
)

// decode turns gh's output into rows. With --paginate the output is several JSON values, one for each page.
func (q Query) decode(out []byte) (predicate.Result, error) {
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
			return all, err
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
