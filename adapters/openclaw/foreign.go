package openclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	calendar "keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// hourlyStagger is the delay that the gateway allows an hourly job that names none.
const hourlyStagger = 5 * time.Minute

// Foreign implements adapters.Importer. It answers from the last List, if there was one. The oldest job comes first:
// the gateway lists by the next run, and jobs of one name would then swap their numbers between two imports.
func (h *Host) Foreign(ctx context.Context) ([]adapters.Foreign, error) {
	listed, err := h.lastListing(ctx)
	if err != nil {
		return nil, err
	}
	var found []adapters.Foreign
	for _, stored := range slices.SortedFunc(slices.Values(listed.jobs), oldestFirst) {
		if stored.isKeeptimes(listed.prefix) {
			continue
		}
		foreign := stored.foreign() // even of an unreadable job, enough is known to tell a person which it is
		if stored.unreadable != nil {
			foreign.LeftOut = "it is stored in a form that Keeptime does not know"
		} else if err := cmp.Or(stored.obstacle(foreign.Job), h.checkCopy(stored, foreign.Job)); err != nil {
			foreign.LeftOut = h.secretsOf(foreign.Job).Line(err.Error())
		}
		found = append(found, foreign)
	}
	return found, nil
}

func oldestFirst(a, b storedJob) int {
	return cmp.Or(cmp.Compare(a.CreatedAtMS, b.CreatedAtMS), strings.Compare(a.ID, b.ID))
}

// isKeeptimes reports whether any workspace manages the job. Ours have the prefix, whatever was edited by hand.
func (s storedJob) isKeeptimes(prefix string) bool {
	key := s.job.Key
	isMarked := readDescription(s.description).workspace != "" || s.job.Env[workspace.EnvJob] == key
	return key != "" && (isMarked || prefix != "" && strings.HasPrefix(key, prefix))
}

// foreign converts the job, and spells out the defaults that it leaves to the gateway.
func (s storedJob) foreign() adapters.Foreign {
	r, localZone := s.record, cmp.Or(config.LocalZone(), "UTC")
	r.job.Key, r.deliveryMode = "", cmp.Or(r.deliveryMode, announce)
	job := r.plainJob(localZone)
	job.Native.Inherit = job.Native.Event == ""
	if slices.Equal(job.Native.Tools, []string{"*"}) { // what a new job gets
		job.Native.Tools = nil
	}

	var notes []string
	if s.schedule.Kind == cronSchedule {
		if job.Zone == "" {
			job.Zone = localZone
			notes = append(notes, "it ran in the gateway's time zone, and now names this machine's, "+localZone)
		}
		fields := strings.Fields(job.Cron)
		if s.schedule.StaggerMS == nil && len(fields) > 1 && fields[0] == "0" && strings.Contains(fields[1], "*") {
			job.Jitter = hourlyStagger
		}
	}
	n := job.Native
	written := []string{strings.Join(job.Command, " "), job.Stdin, job.Prompt, n.Event, n.Script, n.Trigger, n.Webhook, n.FailureAlert.To}
	if slices.ContainsFunc(written, secret.LikelyIn) {
		notes = append(notes, "its command, text or webhook seems to hold a secret, which keeptime.yaml will show")
	}
	if s.Owner != nil {
		notes = append(notes, "the chat that made it can no longer change it")
	}
	return adapters.Foreign{
		ID: s.ID, Revision: s.Revision, Key: s.job.Key, Name: s.name, Job: job, Notes: notes,
		ChatRights: s.hasChatRights(),
		Label:      fmt.Sprintf("job %q (%s)", text.Shorten(s.name, 60), s.ID),
	}
}

// hasChatRights reports whether the job is held to the rights of a chat, and has a list of tools that a copy can keep.
// The gateway gives such rights only to a job that is made from that chat.
func (s storedJob) hasChatRights() bool {
	return s.ToolPolicy.Mode == "account" && s.job.Native.Tools != nil && !slices.Contains(s.job.Native.Tools, "*")
}

// obstacle says why the job must stay as it is, or returns nil.
func (s storedJob) obstacle(job adapters.Job) error {
	namespace, _, _ := strings.Cut(s.job.Key, ":")
	usesTools := job.Prompt != "" || job.Native.Script != "" || job.Native.Trigger != ""
	switch {
	case slices.Contains(reservedNamespaces, namespace), s.kind == "heartbeat":
		return errors.New("it is one of OpenClaw's own jobs")
	case s.job.Key != "":
		return fmt.Errorf("another tool manages it, under the key %q", s.job.Key)
	case job.Cron == "":
		return fmt.Errorf("keeptime.yaml cannot say its schedule, of the kind %q", s.schedule.Kind)
	case s.ToolPolicy.Mode != "trusted" && !s.hasChatRights() && (s.ToolPolicy.Mode != "" || s.Owner != nil && usesTools):
		return errors.New("it runs with the rights of the chat that made it, and a copy would have wider ones")
	case s.triggerOnce:
		return errors.New("it switches itself off after its trigger fires, which an apply would undo")
	case s.job.Native.Agent == adapters.DefaultAgent:
		return errors.New("its agent is named \"default\", which in keeptime.yaml means the gateway's default agent")
	}
	slots, err := calendar.Parse(job.Cron, job.Zone)
	if err != nil {
		return err
	}
	if at, once := slots.Cron.Once(); once && !at.After(time.Now()) {
		return errors.New("it is a single run, and its time has passed")
	}
	// A job that is neither paced nor backing off is next due at a slot, which shows whether the zone is the right one.
	isOnSchedule := s.State.NextRunAtMS > 0 && s.State.ConsecutiveErrors == 0 && job.Native.PacingMin+job.Native.PacingMax == ""
	if s.schedule.Kind == cronSchedule && s.schedule.TZ == "" && isOnSchedule {
		if slot := time.UnixMilli(s.State.NextRunAtMS).Add(-staggerOffset(s.ID, job.Jitter)); !slots.IsSlot(slot) {
			return errors.New("it runs in the gateway's time zone, which is not this machine's; name it with `openclaw cron edit --tz`")
		}
	}
	return nil
}
