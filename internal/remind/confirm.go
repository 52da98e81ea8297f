package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/errs"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/language"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
)

// Confirm stores the owner's answers, installs the reminder, proves that it runs, and repeats the rhythm back.
// Answers that cannot be scheduled are stored only if there is no working reminder, and no channel for alerts, to lose.
func (s Setup) Confirm(ctx context.Context, answers Answers) (cli.Result, error) {
	if err := s.authorize(); err != nil {
		return cli.Result{}, err
	}
	s.inSync, _ = s.JobsInSync(ctx) // installing the reminder reports a host that cannot be read
	return s.confirm(ctx, answers)
}

func (s Setup) confirm(ctx context.Context, answers Answers) (cli.Result, error) {
	dir := s.Config.Dir
	previous, loadErr := owner.LoadProfile(dir)
	routeBefore, spoken := owner.KnownRoute(dir), owner.Language(dir)
	alertRoute, _ := owner.AlertRoute(dir) // a damaged one is about to be replaced
	startsFromAlerts := loadErr == nil && !previous.Confirmed() && alertRoute != nil
	// While the owner can be reached, a change must not take that away.
	isReachable := startsFromAlerts || previous.Confirmed() && previous.Blocked == "" && s.CheckReminder(previous) == nil

	p, err := owner.EditProfile(ctx, s.Config, s.DryRun, func(p *owner.Profile) error {
		if startsFromAlerts {
			p.Delivery = alertRoute.Delivery
		}
		p.SetStatus(owner.Configured)
		p.Key, p.Ref, p.ConfirmedAt = s.ReminderKey(), cmp.Or(strings.TrimSpace(s.Relay.Ref), "command-line"), s.Clock.Now().UTC().Format(time.RFC3339)
		if err := answers.applyTo(p, s.Channels); err != nil || !isReachable {
			return err
		}
		err := s.CheckReminder(*p)
		// The owner does not see the address that an agent has typed, and would hear nothing more if it were wrong.
		if err == nil && s.Relay.From != "" && !s.DryRun && routeBefore != nil && p.Delivery != routeBefore.Delivery {
			err = s.Sender().Send(ctx, p.Delivery, spoken.Say(sayTest))
		}
		if err != nil {
			return notChanged(previous, err)
		}
		return nil
	})
	if err == nil {
		err = s.closeQuestion(ctx, owner.Answered)
	}
	switch {
	case err != nil:
		return cli.Result{}, err
	case s.DryRun:
		return s.preview(ctx, mirror{profile: p, before: routeBefore}), nil
	}

	warnings, plan, err := s.apply(ctx, config.ReminderName)
	if err == nil {
		err = s.smoke(ctx, plan)
	}
	switch {
	case err != nil && isReachable:
		return cli.Result{}, s.restore(ctx, previous, err)
	case err != nil:
		blocked := fmt.Errorf("the rhythm is stored, but scheduling is blocked: %s. Fix that, then run `reconcile apply`", reasonOf(err))
		return cli.Result{}, errors.Join(blocked, owner.SetBlocked(context.WithoutCancel(ctx), s.Config, reasonOf(err), s.Clock.Now()))
	}
	p.Blocked = ""
	heartbeat, isPending := installedHeartbeat(s.Reconciler, plan.Installed)
	result := cli.Result{
		Summary: mirror{p, heartbeat, routeBefore}.String(), Warnings: append(languageWarning(p), warnings...), Data: withoutDestination(p, ""),
		Details: []string{fmt.Sprintf("%s is installed in %s, and passed an empty and a non-empty smoke run.", s.ReminderKey(), plan.Host)},
	}
	if isPending {
		result.Details = append(result.Details, "Health checks start with the next `reconcile apply`.")
	}
	return result, s.keepAlertsAt(p)
}

// preview is the result of a dry run.
func (s Setup) preview(ctx context.Context, m mirror) cli.Result {
	var warnings []string
	m.heartbeat, warnings = listHeartbeat(ctx, s.Reconciler)
	if err := s.CheckReminder(m.profile); err != nil {
		warnings = append(warnings, "the reminder could not be delivered, so scheduling would be blocked: "+reasonOf(err))
	}
	return cli.Result{Summary: m.String(), Warnings: append(languageWarning(m.profile), warnings...), Details: []string{"Nothing was written. This would be confirmed:"}}
}

func languageWarning(p owner.Profile) []string {
	if _, known := language.Parse(p.Language); known {
		return nil
	}
	return []string{fmt.Sprintf("there are no messages in %q, so they will be in English", p.Language)}
}

func reasonOf(err error) string {
	if blocker, ok := errors.AsType[reconcile.Blocker](err); ok {
		return blocker.Reason
	}
	return errs.Messages(err)[0]
}

// notChanged is the error for answers that were refused, so that the previous profile still holds.
func notChanged(previous owner.Profile, cause error) error {
	if !previous.Confirmed() {
		return fmt.Errorf("the reminder cannot be delivered, so none is set, and alerts go where they did: %s", reasonOf(cause))
	}
	return fmt.Errorf("the changed reminder cannot be delivered, so the working one stays as it was: %s", reasonOf(cause))
}

// restore goes back to the previous rhythm, after the host has refused the new one or its smoke run has failed.
func (s Setup) restore(ctx context.Context, previous owner.Profile, cause error) error {
	_, err := owner.EditProfile(context.WithoutCancel(ctx), s.Config, false, func(p *owner.Profile) error {
		previous.Blocked = p.Blocked // the apply below settles that, and the request that goes with it
		*p = previous
		return nil
	})
	if err != nil {
		return fmt.Errorf("the changed reminder cannot be delivered (%s), and the previous rhythm could not be stored again: %w", reasonOf(cause), err)
	}
	if _, _, err := s.apply(ctx, config.ReminderName); err != nil {
		return errors.Join(notChanged(previous, cause), fmt.Errorf("its job could not be verified, so run `reconcile apply`: %s", reasonOf(err)))
	}
	return notChanged(previous, cause)
}

// smoke runs the installed command itself, but not through its host, so nothing is delivered.
func (s Setup) smoke(ctx context.Context, plan *reconcile.Plan) error {
	i := slices.IndexFunc(plan.Installed, func(job adapters.Installed) bool { return job.Key == s.ReminderKey() })
	if i < 0 {
		return errors.New("the profile changed meanwhile, and the reminder is not installed; run `remind setup confirm` again")
	}
	job := plan.Installed[i]
	for _, queue := range []string{"empty", "sample"} {
		argv := slices.Concat(job.Command, []string{"--workspace", job.Workspace, "--smoke", queue})
		out, err := child.Output(ctx, child.Command{Argv: argv, Dir: job.Dir, Env: append(os.Environ(), "PATH="+job.Env["PATH"])})
		if err != nil {
			return fmt.Errorf("the reminder's trial run with the %s queue failed: %w", queue, err)
		}
		if got := string(out); queue == "empty" && got != delivery.NoReply+"\n" || queue == "sample" && !strings.Contains(got, samplePrompt) {
			return fmt.Errorf("the reminder's trial run with the %s queue printed %q", queue, got)
		}
	}
	return nil
}
