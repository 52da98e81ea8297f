package openclaw

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
)

// notSettings are the fields of a listed job that do not say what it does, or that foreignJob.obstacle judges.
var notSettings = []string{
	"id", "name", "description", "declarationKey", "owner", "scheduledToolPolicy", "effectiveAgentId",
	"createdAtMs", "updatedAtMs", "configRevision", "state", "status", "nextRunAtMs",
	"lastRunAtMs", "lastRunStatus", "lastRunError", "lastDelivered", "lastDeliveryStatus", "lastDeliveryError",
	"deliverySuppressionReason",
	"lastFailureNotificationDelivered", "lastFailureNotificationDeliveryStatus", "lastFailureNotificationDeliveryError",
}

// sameAsUnset are values, in JSON, that mean to the gateway what no value means.
var sameAsUnset = map[string]string{
	"deleteAfterRun": "false", "delivery.bestEffort": "false", "delivery.channel": `"last"`, "trigger.once": "false",
	"payload.lightContext": "false", "payload.allowUnsafeExternalContent": "false", "payload.input": `""`,
	"payload.toolsAllow": `["*"]`, "payload.toolsAllowIsDefault": "false",
}

// checkCopy fails unless Keeptime would store the job with every setting of the original. It compares the two as the
// gateway holds them, so it also notices a field that Keeptime has never heard of.
func (h *Host) checkCopy(original json.RawMessage, foreign adapters.Foreign) error {
	job := foreign.Job
	job.Key = "keeptime:copy-of-a-job:copy"
	job, err := h.Normalize(job)
	if err != nil {
		return err
	}
	copied, err := json.Marshal(h.newJob(job))
	if err != nil {
		return err
	}
	want, got := settingsOf(original), settingsOf(copied)
	// Where the original leaves these to the gateway, the copy spells out the same default.
	for _, path := range []string{"schedule.tz", "schedule.staggerMs", "delivery.mode"} {
		want[path] = cmp.Or(want[path], got[path])
	}
	if foreign.ChatRights { // the mark says that the list of tools was taken from the chat
		delete(want, "payload.toolsAllowIsDefault")
	}
	var lost []string
	for _, path := range slices.Concat(slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got))) {
		if want[path] != got[path] {
			lost = append(lost, path)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	slices.Sort(lost)
	return fmt.Errorf("keeptime.yaml cannot say its %s", strings.Join(slices.Compact(lost), ", "))
}

// settingsOf returns the JSON of each value in a job, by a path such as "payload.model".
func settingsOf(job json.RawMessage) map[string]string {
	settings := map[string]string{}
	var add func(prefix string, fields map[string]any)
	add = func(prefix string, fields map[string]any) {
		for name, value := range fields {
			path := prefix + name
			if value == nil || slices.Contains(notSettings, path) {
				continue
			}
			if inner, ok := value.(map[string]any); ok {
				add(path+".", inner)
				continue
			}
			encoded, _ := json.Marshal(value) // it has just been decoded
			if string(encoded) != sameAsUnset[path] {
				settings[path] = string(encoded)
			}
		}
	}
	var fields map[string]any
	_ = json.Unmarshal(job, &fields) // the caller has read it as an object
	add("", fields)
	if thread, ok := settings["delivery.threadId"]; ok { // 7 and "7" are one thread
		settings["delivery.threadId"] = strings.Trim(thread, `"`)
	}
	return settings
}
