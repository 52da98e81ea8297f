package reconcile

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile/foreign"
	"keeptime/internal/state"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

// world is the three inputs of NewPlan.
type world struct {
	Declaration
	installed adapters.Listing
	Facts
}

func job(name string) adapters.Job {
	return adapters.Job{Key: "k:a:" + name, Cron: "0 3 * * *", Zone: "UTC", Command: []string{"/bin/" + name}}
}

func (w *world) declare(job adapters.Job, formerNames ...string) {
	w.Jobs = append(w.Jobs, job)
	w.Config.Jobs = append(w.Config.Jobs, config.Job{Job: job, RenamedFrom: formerNames})
}

func (w *world) install(jobs ...adapters.Job) {
	for _, job := range jobs {
		w.installed.Jobs = append(w.installed.Jobs, adapters.Installed{Job: job})
	}
}

func with(job adapters.Job, change func(*adapters.Job)) adapters.Job {
	change(&job)
	return job
}

func disabled(job *adapters.Job) { job.Disabled = true }

func past(job *adapters.Job) { job.Cron = "@at 2027-01-04T11:00:00Z" }

// outline lists a plan's changes as +a, ~a and -a, and then its blockers as !a.
func outline(plan *Plan) string {
	var words []string
	for _, change := range plan.Changes {
		mark := map[adapters.Action]string{adapters.Create: "+", adapters.Update: "~", adapters.Remove: "-"}[change.Action]
		words = append(words, mark+plan.name(change.Key))
	}
	for _, blocker := range plan.Blockers {
		words = append(words, "!"+plan.name(blocker.Key))
	}
	return strings.Join(words, " ")
}

func TestNewPlan(t *testing.T) {
	a, b, c := job("a"), job("b"), job("c")
	hourly := with(b, func(job *adapters.Job) { job.Cron = "0 * * * *" })
	mixed := func(w *world) {
		w.declare(a)
		w.declare(hourly)
		w.install(b, c)
	}
	renamed := func(w *world) {
		w.declare(a, "c")
		w.install(c)
	}
	paused := func(w *world, key string) {
		w.DisablesToPause, w.Pauses = true, map[string]PauseFact{key: {Pause: state.Pause{Since: noon}}}
	}
	original := adapters.Foreign{ID: "1", Label: "line 3", Job: a}
	adopted := foreign.Adoptions{ByID: map[string]foreign.Adoption{"1": {Name: "a", Done: true}}}
	for name, test := range map[string]struct {
		setUp      func(w *world)
		want, says string
	}{
		"create, update and remove":  {mixed, "+a ~b -c", ""},
		"a scope":                    {func(w *world) { mixed(w); w.Scope.Names = []string{"b"} }, "~b", ""},
		"a blocked job stays":        {func(w *world) { mixed(w); w.Blockers = []Blocker{{Key: c.Key}} }, "+a ~b !c", ""},
		"a blocker out of scope":     {func(w *world) { mixed(w); w.Blockers, w.Scope.Names = []Blocker{{Key: c.Key}}, []string{"a"} }, "+a", ""},
		"a broken profile":           {func(w *world) { mixed(w); w.RemovesNothing = true }, "+a ~b", ""},
		"another package's profile":  {func(w *world) { w.install(job(config.ReminderName)); w.ProfileErr = owner.ErrForeign }, "", ""},
		"an obstacle":                {func(w *world) { mixed(w); w.Obstacles = map[string]string{a.Key: "masked"} }, "~b -c !a", "masked"},
		"another workspace":          {func(w *world) { w.OtherWorkspace = "/other" }, "", "belong to the workspace /other"},
		"taking over":                {func(w *world) { w.OtherWorkspace, w.Scope.TakeOver = "/other", true }, "", ""},
		"a host that is off":         {func(w *world) { w.installed.Fault = errors.New("it is off") }, "", "it is off"},
		"leaving a host that is off": {func(w *world) { w.installed.Fault, w.Scope.RemoveAll = errors.New("it is off"), true }, "", ""},

		"a rename removes first":   {func(w *world) { renamed(w); w.declare(b) }, "-c +a +b", ""},
		"a scope takes both names": {func(w *world) { renamed(w); w.declare(b); w.Scope.Names = []string{"a"} }, "-c +a", ""},
		"a blocked rename stays":   {func(w *world) { renamed(w); w.Blockers = []Blocker{{Key: a.Key}} }, "!a", ""},
		"never under both names":   {func(w *world) { renamed(w); w.RemovesNothing = true }, "!a", "former name"},
		"only a rename keeps a delay": {func(w *world) {
			w.declare(with(a, func(job *adapters.Job) { job.Jitter, job.Offset = time.Hour, time.Minute }))
			w.install(with(a, func(job *adapters.Job) { job.Jitter, job.Offset = time.Hour, 7*time.Minute }))
		}, "~a", ""},
		"a pause disables":            {func(w *world) { w.declare(a); w.install(a); paused(w, a.Key) }, "~a", ""},
		"tick honours a pause itself": {func(w *world) { w.declare(a); w.install(a); paused(w, a.Key); w.DisablesToPause = false }, "", ""},
		"a pause that cannot be read": {func(w *world) { w.declare(a); w.Pauses = map[string]PauseFact{a.Key: {Err: errors.New("damaged")}} }, "!a", "damaged"},
		"an ended pause awaits release": {func(w *world) {
			w.declare(a)
			w.install(with(a, disabled))
			w.DisablesToPause, w.Pauses = true, map[string]PauseFact{a.Key: {Pause: state.Pause{Since: noon, Until: noon}}}
		}, "", ""},
		"a resume that failed is drift": {func(w *world) {
			w.declare(a)
			w.install(with(a, disabled))
			w.DisablesToPause, w.Pauses = true, map[string]PauseFact{a.Key: {Pause: state.Pause{Since: noon, Resumed: noon}}}
		}, "~a", ""},

		"a past run is not created": {func(w *world) { w.declare(with(a, past)) }, "", "is past"},
		"nor mentioned once it has run": {func(w *world) {
			w.declare(with(a, past))
			w.LastApply.Since = map[string]time.Time{a.Key: noon.AddDate(0, 0, -1)}
		}, "", ""},
		"nor enabled again":          {func(w *world) { w.declare(with(a, past)); w.install(with(with(a, past), disabled)) }, "", ""},
		"but may be disabled":        {func(w *world) { w.declare(with(with(a, past), disabled)); w.install(with(a, past)) }, "~a", ""},
		"and ends a former schedule": {func(w *world) { w.declare(with(a, past)); w.install(a) }, "-a", ""},
		"an edit while it may still catch up": {func(w *world) {
			late := with(with(a, past), func(job *adapters.Job) { job.CatchUp = 2 * time.Hour })
			w.declare(with(late, func(job *adapters.Job) { job.Dir = "/edited" }))
			w.install(late)
		}, "~a", ""},

		"a foreign copy":          {func(w *world) { w.declare(a); w.Foreign = []adapters.Foreign{original} }, "+a", "live copy that is not ours (line 3)"},
		"a copy that is off":      {func(w *world) { w.declare(a); w.Foreign = []adapters.Foreign{{ID: "1", Job: with(a, disabled)}} }, "+a", ""},
		"an original put back":    {func(w *world) { w.declare(a); w.Foreign, w.Adoptions = []adapters.Foreign{original}, adopted }, "!a", "live again"},
		"an alert with no way":    {func(w *world) { w.declare(with(a, func(job *adapters.Job) { job.Alert.Owner = true })) }, "+a", "nobody would hear"},
		"an alert that is mailed": {func(w *world) { w.declare(with(a, func(job *adapters.Job) { job.Alert.Owner = true })); w.Mails = true }, "+a", ""},
		"mail that is muted":      {func(w *world) { w.declare(a); w.Mails, w.Muted = true, map[string]bool{a.Key: true} }, "+a", "MAILTO"},
		"another package's reminder put back": {func(w *world) {
			w.Profile.SetStatus(owner.Configured)
			w.Foreign, w.Adoptions.ByID = []adapters.Foreign{original}, map[string]foreign.Adoption{"1": {Name: config.ReminderName, Done: true}}
		}, "", "owner-reminder has a live copy"},
		"many jobs that nobody would hear": {func(w *world) {
			for _, name := range strings.Fields("a b c d e f g") {
				w.declare(with(job(name), func(job *adapters.Job) { job.Alert.Owner = true }))
			}
		}, "+a +b +c +d +e +f +g", "of a, b, c, d, e and 2 more:"},
		"a broken channel": {func(w *world) {
			w.declare(a)
			w.Route, w.ChannelErrs = &state.Route{Delivery: adapters.Delivery{Channel: "chat"}}, map[string]error{"chat": errors.New("no token")}
		}, "+a", "a failure of a: no token"},
	} {
		w := world{Declaration: Declaration{Config: &config.Config{Namespace: "k", Agent: "a", ListsJobs: true}}, Facts: Facts{Now: noon}}
		test.setUp(&w)
		plan, err := NewPlan(w.Declaration, w.installed, w.Facts)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		said := strings.Join(slices.Concat(plan.Advice, plan.Warnings), "\n")
		if err := plan.Err(); err != nil && (test.says != "" || len(plan.Blockers) == 0) {
			said += err.Error()
		}
		if got := outline(plan); got != test.want || !strings.Contains(said, test.says) || test.says == "" && said != "" {
			t.Errorf("%s: the plan is %q and says %q; want %q and %q", name, got, said, test.want, test.says)
		}
	}
}

func TestAFileThatWasCutShortRemovesNothing(t *testing.T) {
	w := world{Declaration: Declaration{Config: &config.Config{Namespace: "k", Agent: "a"}}}
	w.install(job("a"))
	if _, err := NewPlan(w.Declaration, w.installed, w.Facts); err == nil {
		t.Error("there is a plan")
	}
}

func TestWhatAJobStartsWith(t *testing.T) {
	jittered := func(offset time.Duration) func(*adapters.Job) {
		return func(job *adapters.Job) { job.Jitter, job.Offset = time.Hour, offset }
	}
	w := world{Declaration: Declaration{Config: &config.Config{Namespace: "k", Agent: "a", ListsJobs: true}}, Facts: Facts{Now: noon, DisablesToPause: true}}
	w.declare(with(job("renamed"), jittered(time.Minute)), "old")
	w.declare(job("reused"))
	w.install(with(job("old"), jittered(7*time.Minute)))
	pause := PauseFact{Pause: state.Pause{Since: noon}}
	w.Pauses, w.LastApply.Removed = map[string]PauseFact{"k:a:old": pause, "k:a:reused": pause}, []string{"k:a:reused"}
	plan, _ := NewPlan(w.Declaration, w.installed, w.Facts)
	if renamed := plan.Desired[0]; !renamed.Disabled || renamed.Offset != 7*time.Minute || plan.Changes[1].Former != "k:a:old" {
		t.Errorf("a renamed job lost its pause, delay or former key: %+v", plan.Changes)
	}
	if plan.Desired[1].Disabled {
		t.Error("a new job has the pause of a removed one")
	}
}

func TestARenamedJobKeepsOnlyADelayThatItsJitterAllows(t *testing.T) {
	for old, want := range map[time.Duration]time.Duration{0: time.Minute, 7 * time.Minute: 7 * time.Minute, 2 * time.Hour: time.Minute} {
		w := world{Declaration: Declaration{Config: &config.Config{Namespace: "k", Agent: "a", ListsJobs: true}}, Facts: Facts{Now: noon}}
		w.declare(with(job("new"), func(job *adapters.Job) { job.Jitter, job.Offset = time.Hour, time.Minute }), "old")
		w.install(with(job("old"), func(job *adapters.Job) { job.Offset = old }))
		if plan, _ := NewPlan(w.Declaration, w.installed, w.Facts); plan.Desired[0].Offset != want {
			t.Errorf("after a delay of %s it has %s", old, plan.Desired[0].Offset)
		}
	}
}
