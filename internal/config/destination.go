package config

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

// This file has the values of the keys that name a destination. Each is one word, or a mapping whose parts are read first.

// deliver is `none`, `owner`, `last` or a mapping.
var deliver = value{
	schema:        oneOf("owner", "none", adapters.LastChannel),
	mappingSchema: anyOf(`{"required": ["channel"]}`, `{"required": ["webhook"]}`, `{"required": ["last_chat"]}`),
	read: func(in input, job *Job) {
		to, native := &job.Delivery, &job.Native
		if !in.IsMapping() {
			chosen := yamlfile.Choose(in.Value, "none", "owner", "none", adapters.LastChannel)
			to.Owner = chosen == "owner" || in.Missing() && job.Run.Announces()
			native.LastChat = chosen == adapters.LastChannel
		}
		if native.LastChat {
			to.Channel = cmp.Or(to.Channel, adapters.LastChannel)
		}
		m := in.Apart().Mapping()
		onlyWebhook := !m.Get("webhook").Missing() && *to == adapters.Delivery{} && native.Thread == ""
		if in.IsMapping() && m.Get("channel").Missing() && !native.LastChat && !onlyWebhook {
			in.Failf("needs a channel")
		}
	},
	text: func(job *Job) string { return when(job.Delivery.Owner, "owner") },
	parse: func(job *Job, s string) error {
		_, err := text.Choose(s, "owner")
		job.Delivery.Owner = err == nil
		return err
	},
	shown: func(job *Job) string { return showDestination(job.Delivery) },
	yaml: func(_ *Config, job *Job) yamlfile.Node {
		to, native := job.Delivery, job.Native
		namesNothing := cmp.Or(to.Channel, adapters.LastChannel) == adapters.LastChannel && to.To+to.Account+native.Thread+native.Webhook == ""
		return plainOrNil(when(native.LastChat && namesNothing && !native.BestEffort, adapters.LastChannel))
	},
}

// alert is `owner`, `none`, a mapping or a list. Without it, the owner is alerted as soon as they have a channel.
var alert = value{
	schema:        anyOf(oneOf("owner", "none"), `{"type": "array", "minItems": 1, "items": `+anyOf(oneOf("owner"), listedDestination)+`}`),
	mappingSchema: `{"required": ["channel"]}`,
	read: func(in input, job *Job) {
		if in.IsList() {
			readAlerts(in, job)
		} else if !in.IsMapping() {
			chosen := yamlfile.Choose(in.Value, "", "owner", "none")
			job.Alert.Owner, job.NoAlert = chosen == "owner", chosen == "none"
		} else if in.Mapping().Get("channel").Missing() {
			in.Failf("needs a channel")
		}
	},
	text: func(job *Job) string { return cmp.Or(when(job.Alert.Owner, "owner"), when(job.NoAlert, "none")) },
	parse: func(job *Job, s string) error {
		chosen, err := text.Choose(s, "owner", "none")
		job.Alert.Owner, job.NoAlert = chosen == "owner", chosen == "none"
		return err
	},
	compare: func(old, job *Job) []adapters.Difference {
		before, after := showDestination(old.Alert), showDestination(job.Alert)
		if old.NoAlert != job.NoAlert { // "(none)" would not tell the default from `none`
			before, after = cmp.Or(before, when(old.NoAlert, "none"), "the default"), cmp.Or(after, when(job.NoAlert, "none"), "the default")
		}
		if before == after {
			return nil
		}
		return []adapters.Difference{{Field: "alert", Old: before, New: after}}
	},
}

var listedDestination = `{"type": "object", "required": ["channel"], "additionalProperties": false, "patternProperties": {"^x-": {}}, ` +
	`"properties": {"channel": ` + ref("name") + `, "to": ` + ref("text") + `, "account": ` + ref("text") + `}}`

// readAlerts reads a list of destinations. The owner comes first, and none comes twice.
func readAlerts(in input, job *Job) {
	var all []adapters.Delivery
	for _, item := range in.List() {
		to := adapters.Delivery{Owner: true}
		if item.IsMapping() {
			m := item.Mapping("channel", "to", "account")
			to = adapters.Delivery{Channel: channelName.read(input{Value: m.Get("channel")}), To: m.Get("to").Text(), Account: m.Get("account").Text()}
			if m.Get("channel").Missing() {
				item.Failf("needs a channel")
			}
		} else if !isWord(item, "owner") {
			item.Failf("must be `owner`, or a destination such as {channel: team}")
		}
		switch {
		case slices.Contains(all, to):
		case to.Owner:
			all = slices.Insert(all, 0, to)
		default:
			all = append(all, to)
		}
	}
	if len(all) == 0 {
		in.Failf("must name a destination; for no alert, write `alert: none`")
		return
	}
	job.Alert, job.AlertOthers = all[0], append(job.AlertOthers, all[1:]...)
}

// otherAlerts are those of the list after the first. They are read together with it.
var otherAlerts = value{
	text: func(job *Job) string {
		if len(job.AlertOthers) == 0 {
			return ""
		}
		encoded, _ := json.Marshal(job.AlertOthers) // strings always encode
		return string(encoded)
	},
	parse: func(job *Job, s string) error { return json.Unmarshal([]byte(s), &job.AlertOthers) },
	compare: func(old, job *Job) []adapters.Difference {
		if slices.Equal(old.AlertOthers, job.AlertOthers) {
			return nil
		}
		show := func(all []adapters.Delivery) string {
			var shown []string
			for _, to := range all {
				shown = append(shown, showDestination(to))
			}
			return strings.Join(shown, ", ")
		}
		before, after := show(old.AlertOthers), show(job.AlertOthers)
		return []adapters.Difference{{Field: "alert.others", Old: before, New: after + when(before == after, " (with a new address)")}}
	},
}

// channel is the part of a destination that a plan shows under the destination's own key.
func channel(destination func(*Job) *adapters.Delivery) value {
	v := channelName.at(func(j *Job) *string { return &destination(j).Channel })
	v.shown = func(*Job) string { return "" }
	v.yaml = func(_ *Config, job *Job) yamlfile.Node {
		name := destination(job).Channel
		return plainOrNil(when(name != adapters.LastChannel, name))
	}
	return v
}

func showDestination(to adapters.Delivery) string {
	if to.Owner {
		return strings.TrimSpace("owner " + to.Channel)
	}
	return when(to.Channel != "", "channel "+to.Channel)
}

// failureAlert is the host's own alert: `none`, `default` or a mapping.
var failureAlert = value{
	schema: oneOf("none", "default"),
	read: func(in input, job *Job) {
		alert := &job.Native.FailureAlert
		alert.Custom = in.IsMapping()
		alert.Default = !alert.Custom && either("none", "default").read(in)
	},
	text: func(job *Job) string {
		return when(job.Native.FailureAlert.Default, "default") + when(job.Native.FailureAlert.Custom, "on")
	},
	yaml: func(_ *Config, job *Job) yamlfile.Node {
		if job.Native.FailureAlert == (adapters.FailureAlert{Custom: true}) {
			return yamlfile.Flow(yamlfile.Object())
		}
		return plainOrNil(when(job.Native.FailureAlert.Default, "default"))
	},
}
