package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/workspace"
)

// Setup changes the owner's rhythm.
type Setup struct {
	*reconcile.Reconciler
	Settings Settings
	DryRun   bool
	Relay    Relay

	// inSync names the jobs that were in sync before the change. They are applied with the reminder, so that they follow
	// a new destination. The other jobs are left alone, since they have edits that nobody has applied yet.
	inSync []string
}

type profileData struct {
	Profile   owner.Profile `json:"owner_reminder"`
	RequestID string        `json:"request_id,omitempty"`
}

// withoutDestination leaves out the destination, since agents log what these commands print.
func withoutDestination(p owner.Profile, requestID string) profileData {
	p.To = ""
	return profileData{p, requestID}
}

func (s Setup) backlog() Backlog {
	return Backlog{Dir: s.Config.Dir, Now: s.Clock.Now(), DryRun: s.DryRun}
}

// howToSettle says what ends the wait for the owner's answer about the rhythm.
const howToSettle = "run `remind setup confirm` with their choices, or `remind setup defer` or `disable`"

// Ask puts the one question, once.
func (s Setup) Ask(ctx context.Context) (cli.Result, error) {
	if err := refuseIfScheduled(); err != nil {
		return cli.Result{}, err
	}
	if err := s.CheckProfileLost(ctx); err != nil {
		return cli.Result{}, err
	}
	question := owner.Request{
		Kind: owner.Setup, Topic: owner.TopicRhythm,
		Prompt:         "When should I remind you about open work: how often and at what time, in which time zone, on which channel, with what quiet window, and in which language?",
		Recommendation: fmt.Sprintf("Daily at %s, %s, in your Telegram DM, quiet %s, in English.", recommendedTime, s.recommendedZone(), recommendedQuiet),
		Consequence:    "You get at most one reminder a day, only when something is open, and nothing at night. Until you answer, none is sent.",
	}
	p, err := owner.EditProfile(ctx, s.Config, s.DryRun, func(p *owner.Profile) error {
		if p.Status != owner.NeedsQuestion {
			return nil
		}
		p.SetStatus(owner.AwaitingOwner)
		return s.backlog().update(ctx, func(list *owner.RequestList) error {
			open := list.About(owner.TopicRhythm) // left by a run that died before it could ask
			if open == nil {
				open = list.Add(question, s.Clock.Now())
			}
			question = *open
			return nil
		})
	})
	switch {
	case err != nil:
		return cli.Result{}, err
	case question.ID == "":
		result := cli.Result{Status: "not-asked", Summary: fmt.Sprintf("Not asking again: the setup is %s.", p.Status), Data: withoutDestination(p, "")}
		if p.Status == owner.AwaitingOwner {
			result.Details = []string{"Once the owner has answered, " + howToSettle + "."}
		}
		return result, nil
	}
	message := fmt.Sprintf("%s\nRecommended: %s\nConsequence: %s\n(Request %s)", question.Prompt, question.Recommendation, question.Consequence, question.ID)
	return cli.Result{Status: "asked", Text: message, Summary: message, Data: withoutDestination(p, question.ID)}, nil
}

// Stop defers the setup or disables the reminder, and removes that one job.
func (s Setup) Stop(ctx context.Context, status owner.SetupStatus, watches Watches) (cli.Result, error) {
	if err := s.authorize(); err != nil {
		return cli.Result{}, err
	}
	if status == owner.Deferred {
		if err := s.CheckProfileLost(ctx); err != nil {
			return cli.Result{}, err
		}
	}
	if previous, _ := owner.LoadProfile(s.Config.Dir); !s.DryRun { // one that cannot be read has no route to keep
		if err := s.keepAlertsAt(previous); err != nil {
			return cli.Result{}, err
		}
	}
	s.inSync, _ = s.JobsInSync(ctx) // the apply below reports a host that cannot be read
	var hadJob bool
	p, err := owner.EditProfile(ctx, s.Config, s.DryRun, func(p *owner.Profile) error {
		hadJob = p.Status == owner.Configured
		p.SetStatus(status)
		return nil
	})
	if err != nil {
		return cli.Result{}, err
	}
	var silenced []string
	alertsOn := owner.AlertsOn(s.Config.Dir)
	if hadJob && !alertsOn {
		silenced = watches.silenced()
	}
	if s.DryRun {
		return cli.Result{Summary: fmt.Sprintf("The reminder would be %s.", status), Warnings: silenced}, nil
	}
	result := cli.Result{Summary: fmt.Sprintf("The reminder is %s: none is sent until `remind setup confirm`. Health checks go on.", status), Data: withoutDestination(p, "")}
	result.Warnings = silenced
	if alertsOn {
		result.Details = []string{"Alerts and notices go on, on " + s.alertChannel() + "."}
	} else if hadJob {
		result.Details = []string{fmt.Sprintf("Alerts to the owner stop too. To go on getting them, run `reconcile alerts %s`.", p.Channel)}
	}
	if err := s.closeQuestion(ctx, owner.Cancelled); err != nil || !hadJob && status == owner.Deferred {
		return result, err
	}
	warnings, _, err := s.apply(ctx, config.ReminderName)
	result.Warnings = append(result.Warnings, warnings...)
	if err != nil {
		err = fmt.Errorf("its job may still be installed, though it will say nothing: %w", err)
	}
	return result, err
}

// silenced warns of the watches whose notices have nowhere to go once the reminder is off.
func (w Watches) silenced() []string {
	if len(w.Active) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("this silences %s (%s): checks go on, but their notices wait in `remind list` until `remind setup confirm`",
		text.Count(len(w.Active), "active obligation"), brief(strings.Join(w.Active, ", ")))}
}

func (s Setup) closeQuestion(ctx context.Context, status owner.RequestStatus) error {
	return s.backlog().update(ctx, func(list *owner.RequestList) error {
		if question := list.About(owner.TopicRhythm); question != nil {
			question.Close(status, s.Clock.Now())
		}
		return nil
	})
}

// apply applies the named jobs, the job that delivers messages, and the jobs that were in sync. It warns if others
// are out of sync.
func (s Setup) apply(ctx context.Context, names ...string) (warnings []string, plan *reconcile.Plan, err error) {
	plan, err = s.Apply(ctx, reconcile.Scope{Names: slices.Concat(names, s.inSync, []string{reconcile.DeliverJobName})})
	if err != nil {
		return nil, plan, err
	}
	var behind []string
	for _, change := range reconcile.Diff(plan.Desired, plan.Installed) {
		behind = append(behind, s.Name(change.Key))
	}
	warnings = plan.Warnings
	if len(behind) > 0 {
		warnings = append(warnings, "run `reconcile apply` to bring the other jobs in line: "+strings.Join(behind, ", "))
	}
	return warnings, plan, nil
}

// Show prints the profile. r is nil if keeptime.yaml is not valid, and then no heartbeat is promised.
func Show(ctx context.Context, dir workspace.Dir, r *reconcile.Reconciler) (cli.Result, error) {
	p, err := owner.LoadProfile(dir)
	if err := cmp.Or(dir.Require(), err); err != nil {
		return cli.Result{}, err
	}
	var heartbeat string
	var warnings []string
	if r != nil {
		heartbeat, warnings = listHeartbeat(ctx, r)
	}
	result := cli.Result{Details: p.Describe(heartbeat), Warnings: warnings, Summary: "Set the rhythm with `remind setup confirm`; see its --help.", Data: profileData{Profile: p}}
	if p.Confirmed() {
		result.Summary = mirror{profile: p, heartbeat: heartbeat}.String()
	} else if route, _ := owner.AlertRoute(dir); route != nil { // the heartbeat reports one that cannot be read
		result.Details = append(result.Details, "Alerts: on "+route.Channel)
	}
	return result, nil
}

// Test sends one real message. It was asked for, so the quiet window does not hold it back.
func (s Setup) Test(ctx context.Context) (cli.Result, error) {
	route, err := owner.CurrentRoute(s.Config.Dir)
	if err := cmp.Or(refuseIfScheduled(), err); err != nil {
		return cli.Result{}, err
	}
	if route == nil {
		return cli.Result{}, errors.New("there is no confirmed channel to test; run `reconcile alerts CHANNEL` or `remind setup confirm`")
	}
	if s.DryRun {
		return cli.Result{Summary: "Would send a test message on " + route.Channel + "."}, nil
	}
	if err := s.Sender().Send(ctx, route.Delivery, owner.Language(s.Config.Dir).Say(sayTest)); err != nil {
		return cli.Result{}, err
	}
	return cli.Result{Summary: "Sent a test message on " + route.Channel + "."}, nil
}

// JobsInSync names the jobs that the host holds as they are declared.
func (s Setup) JobsInSync(ctx context.Context) ([]string, error) {
	plan, err := s.PlanOwn(ctx, reconcile.Scope{})
	if err != nil {
		return nil, err
	}
	return plan.InSync(), nil
}
