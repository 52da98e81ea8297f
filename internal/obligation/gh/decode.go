package gh

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"keeptime/internal/obligation/predicate"
)

// decode turns gh's output into rows. With --paginate the output is several JSON values, one for each page.
func (q Query) decode(out []byte) (predicate.Result, error) {
	if q.command() != "api" && !q.has("--json") {
		return q.decodeTable(string(out)), nil
	}
	filtered := q.has("-q", "--jq", "-t", "--template")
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

// alignChecks gives every check a conclusion and a state: a check run has only the first, a commit status the second.
func alignChecks(row predicate.Row) {
	checks, _ := row["statusCheckRollup"].([]any)
	for _, item := range checks {
		if check, ok := item.(map[string]any); ok && check["conclusion"] == nil {
			check["conclusion"] = check["state"]
		} else if ok && check["state"] == nil {
			check["state"] = check["conclusion"]
		}
	}
}
