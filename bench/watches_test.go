//go:build bench

package bench

import (
	"testing"
	"time"

	"keeptime/internal/testhost"
)

func watches(t *testing.T) {
	d := newSandbox(t, testhost.ServeGitHub(t, func() (pulls []testhost.PullRequest, _ error) {
		time.Sleep(300 * time.Millisecond)
		for number := range 10 {
			pulls = append(pulls, testhost.PullRequest{Number: 10 + number, State: "OPEN"})
		}
		return pulls, nil
	})...)
	const watch = "- {condition: {type: gh_query, repo: o/r, query: gh pr view 1%d --json state, predicate: state == 'MERGED'}}"
	d.write("one.yaml", lines(1, watch))
	d.write("ten.yaml", lines(10, watch))
	atMost("10 pull-request watches, against one", d.time(5, "", "obligations-check --strict --file ten.yaml"), d.time(5, "", "obligations-check --strict --file one.yaml"), "ms", 2.5)
}
