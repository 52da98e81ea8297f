package openclaw

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

// A stored job is read into a declared one, and that is written again. Whatever then differs from the stored job is
// something that keeptime.yaml cannot say. In a job of ours it is drift. In someone else's it prevents an import.

// sameAsUnset are values that mean to the gateway what no value means.
var sameAsUnset = map[string]string{
	"deleteAfterRun": "false", "delivery.bestEffort": "false", "delivery.channel": adapters.LastChannel, "trigger.once": "false",
	"payload.lightContext": "false", "payload.allowUnsafeExternalContent": "false", "payload.input": "",
	"payload.toolsAllow": `["*"]`, "payload.toolsAllowIsDefault": "false",
}

func differences(stored, rewritten jsontree.Object) []jsontree.Change {
	return slices.DeleteFunc(jsontree.Diff(stored, rewritten), func(c jsontree.Change) bool {
		unset, has := sameAsUnset[c.Path]
		return has && (c.Old == nil && jsontree.Text(c.New) == unset || c.New == nil && jsontree.Text(c.Old) == unset)
	})
}

// installed converts one of our jobs. Only the fields of a record are compared, since an update can repair no others.
func (h *Host) installed(stored storedJob) adapters.Installed {
	job, launcher := stored.ownJob()
	if job.Native.Tools == nil { // they are not declared
		stored.job.Native.Tools = nil
	}
	var found []adapters.Difference
	private := h.secretsOf(job, stored.job)
	for _, change := range differences(stored.settings(), recordOf(job, launcher).settings()) {
		found = append(found, describe(change, private))
	}
	if launcher != "" && h.options.Reconcile != "" && safefile.PreferLink(launcher, h.options.Reconcile) != launcher {
		found = append(found, adapters.Difference{Field: adapters.LauncherField, Old: launcher, New: h.options.Reconcile})
	}
	if disabled := stored.State.AutoDisabled; disabled != nil {
		found = append(found, adapters.Difference{Field: "auto-disabled", Old: private.Line(disabled.Reason), New: "no"})
	}
	return adapters.Installed{Job: job, ID: stored.ID, Revision: stored.Revision, Launcher: launcher, Deviations: found}
}

// describe shows numbers and switches, but text only where it cannot be a destination or a secret.
func describe(change jsontree.Change, private secret.List) adapters.Difference {
	isPublic := slices.ContainsFunc(new(record).fields(), func(f field) bool {
		return f.traits&public != 0 && strings.HasPrefix(change.Path+".", f.path+".")
	})
	show := func(value any, otherwise string) string {
		switch value.(type) {
		case nil, bool, json.Number:
		default:
			if !isPublic {
				return otherwise
			}
		}
		return text.Shorten(private.Line(jsontree.Text(value)), 80)
	}
	return adapters.Difference{Field: change.Path, Old: show(change.Old, "edited by hand"), New: show(change.New, "as Keeptime writes it")}
}

// notSettings are the fields of a listed job that do not say what it does, or that storedJob.obstacle judges.
var notSettings = []string{
	"id", "name", "description", "declarationKey", "owner", "scheduledToolPolicy", "effectiveAgentId",
	"createdAtMs", "updatedAtMs", "configRevision", "state", "status", "nextRunAtMs",
	"lastRunAtMs", "lastRunStatus", "lastRunError", "lastDelivered", "lastDeliveryStatus", "lastDeliveryError",
	"deliverySuppressionReason",
	"lastFailureNotificationDelivered", "lastFailureNotificationDeliveryStatus", "lastFailureNotificationDeliveryError",
}

// checkCopy fails unless Keeptime would store the job with every setting of the original, even one that it has never
// heard of.
func (h *Host) checkCopy(original storedJob, job adapters.Job) error {
	job.Key = "keeptime:copy-of-a-job:copy"
	job, err := h.Normalize(job)
	if err != nil {
		return err
	}
	var lost []string
	for _, change := range differences(original.whole, h.recordOf(job).settings()) {
		top, _, _ := strings.Cut(change.Path, ".")
		switch {
		case slices.Contains(notSettings, top):
		case change.Old == nil && slices.Contains([]string{"schedule.tz", "schedule.staggerMs", "delivery.mode"}, change.Path):
			// The copy spells out the default that the original leaves to the gateway.
		case change.Path == "payload.toolsAllowIsDefault" && original.hasChatRights():
			// This only says that the list of tools was taken from the chat.
		default:
			lost = append(lost, change.Path)
		}
	}
	if len(lost) > 0 {
		return fmt.Errorf("keeptime.yaml cannot say its %s", strings.Join(lost, ", "))
	}
	return nil
}
