package hosttest

import (
	"time"

	"keeptime/adapters"
)

// nativeSamples are variations on a prompt job that together use every field of adapters.Native.
func nativeSamples(prompt adapters.Job) []adapters.Job {
	turn := prompt
	turn.Delivery.To = ""
	turn.Native = adapters.Native{
		Inherit: true, Agent: adapters.DefaultAgent, Session: "session:sample", SessionKey: "agent:main:sample",
		Wake: "next-heartbeat", DisplayName: "A sample", Tools: []string{"read"}, Fallbacks: []string{"sample/other"},
		Thinking: "low", LightContext: true, UnsafeContent: true, PacingMin: "15m", PacingMax: "4h", DeleteAfterRun: true,
		Webhook: "https://hook.example/a", Thread: "7", LastChat: true, BestEffort: true,
		FailureAlert: adapters.FailureAlert{
			Custom: true, After: 3, Cooldown: new(time.Hour), IncludeSkipped: new(true), Mode: "announce",
			Channel: prompt.Delivery.Channel, To: prompt.Delivery.To, Account: prompt.Delivery.Account,
		},
	}
	bare := prompt
	bare.Prompt, bare.Model, bare.Delivery = "", "", adapters.Delivery{}
	command, event, script := bare, bare, bare
	command.Command = []string{"/bin/echo", "sample"}
	command.Native = adapters.Native{
		OutputLimit: 4096, NoOutputTimeout: time.Minute, Webhook: "https://hook.example/b", Trigger: "json({fire: false})",
	}
	event.Native = adapters.Native{Event: "Look at the calendar.", FailureAlert: adapters.FailureAlert{Default: true}}
	script.Native = adapters.Native{Script: "return {}", ToolBudget: 5}
	return []adapters.Job{turn, command, event, script}
}
