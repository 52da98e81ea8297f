package remind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// Relay says which chat message an agent is acting on. It is empty when the owner runs the command.
type Relay struct{ From, Ref, ReplyTo string }

// checkSender refuses a relayed message that is not the owner's. action says what only the owner does.
func (s Settings) checkSender(relay Relay, action string) error {
	switch {
	case relay.From == "":
		return nil
	case !slices.Contains(s.OwnerChats, normalizeChat(relay.From)):
		return errors.New("the sender is not in owner.channels in keeptime.yaml, and only the owner " + action +
			"; on OpenClaw, the owner lists their chat by running `reconcile onboard CHAT` at their own keyboard")
	case strings.TrimSpace(relay.Ref) == "":
		return errors.New("--from needs --ref, the reference of the owner's message")
	}
	return nil
}

// checkReply refuses a relayed change of the rhythm unless it answers the question about that, if one is open.
func checkReply(relay Relay, list owner.RequestList, status owner.SetupStatus) error {
	question, replied := list.About(owner.TopicRhythm), list.Find(relay.ReplyTo)
	switch {
	case relay.ReplyTo == "" && relay.From != "" && question != nil:
		return fmt.Errorf("the question %s is open; if this message answers it, give --reply-to %[1]s", question.ID)
	case relay.ReplyTo == "", question != nil && question == replied:
		return nil
	// The question may be closed and not settled: it was deferred, or the setup still awaits the owner.
	case question == nil && replied != nil && replied.Topic == owner.TopicRhythm && (replied.Status != owner.Answered || status == owner.AwaitingOwner):
		return nil
	}
	return fmt.Errorf("%s is not the open question about the rhythm; `remind list` shows its id", relay.ReplyTo)
}

func refuseIfScheduled() error {
	if workspace.InJob() {
		return errors.New("a scheduled run may not ask about or change the owner's rhythm or channel; do that in a conversation with the owner")
	}
	return nil
}

// authorize refuses a change of the rhythm unless it comes from the owner.
func (s Setup) authorize() error {
	list, err := owner.Requests(s.Config.Dir).Load()
	p, _ := owner.LoadProfile(s.Config.Dir) // the change itself reports one that cannot be read
	return cmp.Or(refuseIfScheduled(), err, unchanged(s.Settings.checkSender(s.Relay, "changes the rhythm")), unchanged(checkReply(s.Relay, list, p.Status)))
}

// unchanged adds to an error that nothing was changed. It leaves nil as it is.
func unchanged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("nothing was changed: %w", err)
}
