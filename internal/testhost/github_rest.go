package testhost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// answerREST serves, in pages, the pull requests, a search of their titles, and one workflow run for each of them.
func answerREST(w http.ResponseWriter, r *http.Request, pulls func() ([]PullRequest, error)) {
	all, err := pulls()
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	query := r.URL.Query()
	type item struct {
		ID         int    `json:"id"`
		Title      string `json:"title"`
		WorkflowID int    `json:"workflow_id"`
	}
	items := []item{}
	for _, pr := range all {
		items = append(items, item{pr.Number, pr.Title, 1})
	}
	items = slices.DeleteFunc(items, func(i item) bool { return !strings.Contains(i.Title, query.Get("q")) })
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	end := min(len(items), page*size)
	if end < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	list, _ := json.Marshal(items[min(end, (page-1)*size):end])
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/repos/o/r/pulls":
		_, _ = w.Write(list)
	case "/search/issues":
		_, _ = fmt.Fprintf(w, `{"total_count": %d, "incomplete_results": false, "items": %s}`, len(items), list)
	case "/repos/o/r/actions/runs":
		_, _ = fmt.Fprintf(w, `{"total_count": %d, "workflow_runs": %s}`, len(items), list)
	case "/repos/o/r/actions/workflows":
		_, _ = fmt.Fprint(w, `{"total_count": 1, "workflows": [{"id": 1, "name": "ci"}]}`)
	default:
		http.NotFound(w, r)
	}
}
