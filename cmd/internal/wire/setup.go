package wire

import (
	"errors"

	"keeptime/internal/cli"
	"keeptime/internal/remind"
)

// The flags that say where the owner is reached, and which of their messages an agent is passing on.
var (
	ToFlag      = cli.String("to", "your `ADDRESS` on that channel, if it needs one, such as a Telegram chat id")
	AccountFlag = cli.String("account", "the `ACCOUNT` to send from, if the channel has several, or none")
	FromFlag    = cli.String("from", "for an AI agent that passes on your message: the `CHANNEL:ID` of the chat that it came from")
	RefFlag     = cli.String("ref", "for an AI agent: a `REFERENCE` to that message, such as its id")
)

// ReadRelay reads the flags by which an agent names the owner's message.
func ReadRelay(call *cli.Call) (remind.Relay, error) {
	relay := remind.Relay{From: call.String("from"), Ref: call.String("ref"), ReplyTo: call.String("reply-to")}
	if call.IsSet("from") && relay.From == "" { // an unset variable must not pass for the owner at the keyboard
		return relay, errors.New("--from is empty")
	}
	return relay, nil
}

// Setup is what changes the owner's channel and rhythm.
func (w Workspace) Setup(call *cli.Call) (remind.Setup, error) {
	relay, err := ReadRelay(call)
	w.FollowLastApply()
	return remind.Setup{Reconciler: w.Reconciler, Settings: w.Settings.Remind, DryRun: call.DryRun, Relay: relay}, err
}
