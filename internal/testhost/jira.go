package testhost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// JiraToken is the one token that the stand-in accepts.
const JiraToken = "jira-token"

// jiraScopedToken may search on Cloud, but may not ask who its user is.
const jiraScopedToken = "scoped-token"

// Jira stands in for Cloud, and for Data Center under the context path /jira. Its pages hold two issues. Like the
// real one, it answers a search with a bad token as it would a stranger's: with 200 and no issues.
//
// issues gives lines of "KEY Status", or "KEY Status=Translation". All are in the user's sprint.
func Jira(issues func() string) http.Handler {
	signedIn := func(r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		return password == JiraToken && !strings.HasPrefix(r.URL.Path, "/jira") || r.Header.Get("Authorization") == "Bearer "+JiraToken
	}
	isScoped := func(r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		return password == jiraScopedToken
	}
	myself := func(w http.ResponseWriter, r *http.Request) {
		if isScoped(r) {
			http.Error(w, `{"code": 401, "message": "Unauthorized; scope does not match"}`, http.StatusUnauthorized)
		} else if !signedIn(r) {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
	search := func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			JQL, NextPageToken string
			StartAt            int
			Fields             []string
		}
		_ = json.NewDecoder(r.Body).Decode(&request) // an empty query is refused below
		if !strings.Contains(request.JQL, "=") {
			http.Error(w, `{"errorMessages": ["Error in the JQL Query"], "errors": {}}`, http.StatusBadRequest)
			return
		}
		var found []string
		if signedIn(r) || isScoped(r) {
			found = matchIssues(issues(), request.JQL, slices.Contains(request.Fields, "status"))
		}
		start, _ := strconv.Atoi(request.NextPageToken)
		start = min(len(found), start+request.StartAt)
		end := min(len(found), start+2)
		paging := fmt.Sprintf(`"isLast": %t, "nextPageToken": "%d"`, end == len(found), end)
		if strings.HasPrefix(r.URL.Path, "/jira") {
			paging = fmt.Sprintf(`"startAt": %d, "total": %d`, start, len(found))
		}
		_, _ = fmt.Fprintf(w, `{"issues": [%s], %s}`, strings.Join(found[start:end], ","), paging)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /rest/api/3/myself", myself)
	mux.HandleFunc("GET /jira/rest/api/2/myself", myself)
	mux.HandleFunc("POST /rest/api/3/search/jql", search)
	mux.HandleFunc("POST /jira/rest/api/2/search", search)
	mux.HandleFunc("/rest/api/3/search", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	return mux
}

func matchIssues(issues, jql string, withStatus bool) (found []string) {
	wantedKey, wantedStatus := regexp.MustCompile(`key = (\S+)`).FindStringSubmatch(jql), regexp.MustCompile(`status (!?=) '(.*?)'`).FindStringSubmatch(jql)
	for line := range strings.Lines(issues) {
		key, status, _ := strings.Cut(strings.TrimSpace(line), " ")
		status, translation, _ := strings.Cut(status, "=")
		if wantedKey != nil && wantedKey[1] != key || wantedStatus != nil && (wantedStatus[2] == status) != (wantedStatus[1] == "=") {
			continue
		}
		fields := ""
		if category := "indeterminate"; withStatus {
			if status == "Done" || status == "Shipped" {
				category = "done"
			}
			fields = fmt.Sprintf(`"status": {"name": %q, "untranslatedName": %q, "statusCategory": {"key": %q}}`, cmp.Or(translation, status), status, category)
		}
		found = append(found, fmt.Sprintf(`{"id": "%d", "key": %q, "fields": {%s}}`, len(found), key, fields))
	}
	return found
}
