package openclaw

import (
	"cmp"
	"context"
	"encoding/json"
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

// foreignJob is a job that someone else made.
type foreignJob struct {
	storedJob
	CreatedAtMS int64   `json:"createdAtMs"`
	Owner       present `json:"owner"`
	ToolPolicy  struct {
		Mode string `json:"mode"`
	} `json:"scheduledToolPolicy"`
}

// Foreign implements adapters.Importer. It answers from the last List, if there was one. The oldest job comes first:
// the gateway lists by the next run, and jobs of one name would then swap their numbers between two imports.
func (h *Host) Foreign(ctx context.Context) ([]adapters.Foreign, error) {
	listed, err := h.lastListing(ctx)
	if err != nil {
		return nil, err
	}
	var found []adapters.Foreign
	created := map[string]int64{}
	for _, raw := range listed.jobs {
		var stored foreignJob
		unreadable := json.Unmarshal(raw, &stored) // the fields that could be read still tell a person which job it is
		if stored.isKeeptimes(listed.prefix) {
			continue
		}
		foreign := stored.foreign()
		if unreadable != nil || stored.ID == "" {
			foreign.LeftOut = "it is stored in a form that Keeptime does not know"
		} else if err := cmp.Or(stored.obstacle(foreign.Job), h.checkCopy(raw, foreign)); err != nil {
			foreign.LeftOut = h.secretsOf(foreign.Job).Line(err.Error())
		}
		found = append(found, foreign)
		created[foreign.ID] = stored.CreatedAtMS
	}
	slices.SortStableFunc(found, func(a, b adapters.Foreign) int {
		return cmp.Or(cmp.Compare(created[a.ID], created[b.ID]), strings.Compare(a.ID, b.ID))
	})
	return found, nil
}

// isKeeptimes reports whether any workspace manages the job. Ours have the prefix, whatever was edited by hand.
func (f foreignJob) isKeeptimes(prefix string) bool {
	var job adapters.Job
	readDescription(f.Description, &job)
	key := f.DeclarationKey
	return key != "" && (job.Workspace != "" || f.Payload.Env[workspace.EnvJob] == key || prefix != "" && strings.HasPrefix(key, prefix))
}

// foreign converts the job, and spells out the defaults that it leaves to the gateway.
func (f foreignJob) foreign() adapters.Foreign {
	stored := f.storedJob
	stored.DeclarationKey = ""
	if stored.Delivery.Mode == "" && stored.SessionTarget != mainSession {
		stored.Delivery.Mode = announce
	}
	job := stored.job()
	job.Description = stored.Description
	job.Native.Inherit = job.Native.Event == ""
	if slices.Equal(job.Native.Tools, []string{"*"}) { // what a new job gets
		job.Native.Tools = nil
	}
	localZone := cmp.Or(config.LocalZone(), "UTC")
	stored.Schedule.readInto(&job, localZone)

	var notes []string
	if stored.Schedule.Kind == cronSchedule {
		if job.Zone == "" {
			job.Zone = localZone
			notes = append(notes, "it ran in the gateway's time zone, and now names this machine's, "+localZone)
		}
		fields := strings.Fields(job.Cron)
		if stored.Schedule.StaggerMS == nil && len(fields) > 1 && fields[0] == "0" && strings.Contains(fields[1], "*") {
			job.Jitter = hourlyStagger
		}
	}
	n := job.Native
	written := []string{strings.Join(job.Command, " "), job.Stdin, job.Prompt, n.Event, n.Script, n.Trigger, n.Webhook, n.FailureAlert.To}
	if slices.ContainsFunc(written, secret.LikelyIn) {
		notes = append(notes, "its command, text or webhook seems to hold a secret, which keeptime.yaml will show")
	}
	if f.Owner {
		notes = append(notes, "the chat that made it can no longer change it")
	}
	return adapters.Foreign{
		ID: f.ID, Revision: f.ConfigRevision, Key: f.DeclarationKey, Name: f.Name, Job: job, Notes: notes,
		ChatRights: f.hasChatRights(),
		Label:      fmt.Sprintf("job %q (%s)", text.Shorten(f.Name, 60), f.ID),
	}
}

// hasChatRights reports whether the job is held to the rights of a chat, and has a list of tools that a copy can keep.
// The gateway gives such rights only to a job that is made from that chat.
func (f foreignJob) hasChatRights() bool {
	return f.ToolPolicy.Mode == "account" && f.Payload.ToolsAllow != nil && !slices.Contains(f.Payload.ToolsAllow, "*")
}

// obstacle says why the job must stay as it is, or returns nil.
func (f foreignJob) obstacle(job adapters.Job) error {
	namespace, _, _ := strings.Cut(f.DeclarationKey, ":")
	usesTools := job.Prompt != "" || job.Native.Script != "" || job.Native.Trigger != ""
	switch {
	case slices.Contains(reservedNamespaces, namespace), f.Payload.Kind == "heartbeat":
		return errors.New("it is one of OpenClaw's own jobs")
	case f.DeclarationKey != "":
		return fmt.Errorf("another tool manages it, under the key %q", f.DeclarationKey)
	case job.Cron == "":
		return fmt.Errorf("keeptime.yaml cannot say its schedule, of the kind %q", f.Schedule.Kind)
	case f.ToolPolicy.Mode != "trusted" && !f.hasChatRights() && (f.ToolPolicy.Mode != "" || bool(f.Owner) && usesTools):
		return errors.New("it runs with the rights of the chat that made it, and a copy would have wider ones")
	case f.Trigger.Once:
		return errors.New("it switches itself off after its trigger fires, which an apply would undo")
	case f.AgentID == adapters.DefaultAgent:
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
	isOnSchedule := f.State.NextRunAtMS > 0 && f.State.ConsecutiveErrors == 0 && f.Pacing == pacing{}
	if f.Schedule.Kind == cronSchedule && f.Schedule.TZ == "" && isOnSchedule {
		if slot := time.UnixMilli(f.State.NextRunAtMS).Add(-staggerOffset(f.ID, job.Jitter)); !slots.IsSlot(slot) {
			return errors.New("it runs in the gateway's time zone, which is not this machine's; name it with `openclaw cron edit --tz`")
		}
	}
	return nil
}
