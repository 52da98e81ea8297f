package reconcile

import (
	"errors"
	"fmt"

	"keeptime/internal/config"
)

// Only `reconcile` keeps the histories that `after` goes by, and takes the locks. So these keys need jobs that it starts.

func isCommand(job config.Job) bool { return len(job.Command) > 0 || job.Run != "" }

// checkTurns refuses `after` and `lock` on a job that the host runs by itself.
func checkTurns(job config.Job) error {
	if !isCommand(job) && (len(job.After) > 0 || job.Lock != "") {
		return errors.New("only a `command` or `run` job can have `after` or `lock`, because the host starts any other without reconcile")
	}
	return nil
}

// checkPredecessors says why a job would wait for ever for one of those that it follows.
func (d *declarer) checkPredecessors(job config.Job) error {
	for _, name := range job.After {
		switch earlier, isHere := d.Config.Job(job.Sibling(name)); {
		case !isHere:
			return fmt.Errorf("it follows %s, and %s; give both the same `only_on`", name, d.Config.WhyAbsent(name))
		case !isCommand(earlier):
			return fmt.Errorf("it follows %s, which the host starts without reconcile; `after` can name only a `command` or `run` job", name)
		}
	}
	return nil
}

// followed has the names of the jobs that another one follows. A follower that is blocked changes no other job.
func (d *declarer) followed() map[string]bool {
	followed := map[string]bool{}
	for i := range d.Config.Jobs {
		job := &d.Config.Jobs[i]
		if len(job.After) == 0 || d.checkPredecessors(*job) != nil {
			continue
		}
		if _, err := d.forHost(*job); err == nil {
			for _, name := range job.After {
				followed[name] = true
			}
		}
	}
	return followed
}
