package config

import (
	"cmp"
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

// alert is `owner`, `none` or a mapping. Without it, the owner is alerted as soon as they have a channel.
var alert = value{
	schema:        oneOf("owner", "none"),
	mappingSchema: `{"required": ["channel"]}`,
	read: func(in input, job *Job) {
		if !in.IsMapping() {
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
