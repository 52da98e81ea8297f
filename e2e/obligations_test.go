package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"keeptime/internal/testhost"
)

// together runs one command several times at once, and returns all that they printed.
func (u *user) together(times int, program string, args ...string) string {
	outputs := make([]string, times)
	var group sync.WaitGroup
	for i := range times {
		group.Go(func() {
			o := finish(u.command(program, args...))
			outputs[i] = o.stdout
			if o.breach(0) != "" {
				u.t.Errorf("%s: %+v", program, o)
			}
		})
	}
	group.Wait()
	return strings.Join(outputs, "")
}

func TestParallelAddsAndChecks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".keeptime/keeptime.yaml", `obligations: {skill_command: [sh, -c, "echo >>~/ran"]}`)
	u.together(6, "obligations-check", "add", "--after", "0", "--message", "Ping.")
	u.run("obligations-check", "add", "--after", "0", "--skill", "s", "--gate", "autonomous")
	contains(t, u.run("obligations-check", "list"), "(7):", "-007]")
	if out := u.together(4, "obligations-check"); strings.Count(out, "Ping.") != 6 || u.read("ran") != "\n" {
		t.Errorf("the skill ran %d times, and the checks printed:\n%s", len(u.read("ran")), out)
	}
}

func TestEditsDuringACheckSurviveIt(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	answer := make(chan struct{})
	u := newUser(t, testhost.ServeGitHub(t, func() (pulls []testhost.PullRequest, _ error) {
		asked.Add(1)
		<-answer
		for number := range 120 {
			pulls = append(pulls, testhost.PullRequest{Number: number + 1, State: "OPEN"})
		}
		return pulls, nil
	})...)
	release := sync.OnceFunc(func() { close(answer) })
	defer release()
	for i := range 12 { // the last two repeat the first two queries
		u.run("obligations-check", "add", "--file", "store.yaml", "--repo", "o/r", "--pr", strconv.Itoa(i%10+1), "--name", fmt.Sprint("watch", i+1))
	}
	done := make(chan outcome)
	go func() { done <- finish(u.command("obligations-check", "--file", "store.yaml")) }()
	testhost.Eventually(t, "eight queries wait side by side", func() bool { return asked.Load() >= 8 })

	u.run("obligations-check", "cancel", "watch3", "--file", "store.yaml")
	u.write("store.yaml", "# by hand\n"+strings.Replace(u.read("store.yaml"), "pr view 4 ", "pr view 44 ", 1))
	if waiting := asked.Load(); waiting != 8 {
		t.Errorf("%d queries ran at once", waiting)
	}
	release()
	o := <-done
	contains(t, o.stdout, "10 fired")
	contains(t, u.read("store.yaml"), "# by hand\n", `status: "cancelled"`, "pr view 44 ")
	if strings.Contains(o.stdout, "#3 ") || strings.Contains(o.stdout, "#4 ") || asked.Load() != 10 {
		t.Errorf("after %d queries:\n%s", asked.Load(), o.stdout)
	}

	u.run("obligations-check", "add", "--file", "list.yaml", "--repo", "o/r", "--gh", "gh pr list --json number", "--message", "{count} are open")
	contains(t, u.run("obligations-check", "--file", "list.yaml"), "120 are open")
}
