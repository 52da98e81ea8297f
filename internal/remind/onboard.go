package remind

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/owner"
)

// ParseChat gives CHANNEL:ID its one spelling. It leaves "" as it is.
func ParseChat(given string) (string, error) {
	chat := normalizeChat(given)
	if given != "" && chat == "" {
		return "", fmt.Errorf("%q is not CHANNEL:ID, such as telegram:12345", given)
	}
	return chat, nil
}

// UseChat makes a chat, given as CHANNEL:ID, the owner's own: their messages go there, and an agent may pass on what
// they write there. With no chat given, an owner who has a channel keeps it, and any other gets their only listed chat.
func (s Setup) UseChat(ctx context.Context, given string, reopen Reopen) (cli.Result, error) {
	chat, err := ParseChat(given)
	listed := s.Settings.OwnerChats
	switch {
	case err != nil:
		return cli.Result{}, err
	case chat != "":
	case len(listed) > 0 && owner.HasChannel(s.Config.Dir):
		return cli.Result{}, refuseIfScheduled()
	case len(listed) == 1:
		chat = listed[0]
	default:
		return cli.Result{}, errors.New("name your own chat with the agent, as in `reconcile onboard telegram:12345`; " +
			"if you do not know its id, write /whoami there")
	}
	channel, id, _ := strings.Cut(chat, ":")
	result, err := s.Alerts(ctx, adapters.Delivery{Channel: channel, To: id}, reopen)
	if err != nil || slices.Contains(listed, chat) {
		return result, err
	}
	if len(listed) > 0 {
		result.Summary += fmt.Sprintf(" owner.channels in keeptime.yaml still lists %s too.", text.Count(len(listed), "other chat"))
	}
	return result, s.saveChats(append(listed, chat))
}

// saveChats writes owner.channels in keeptime.yaml.
func (s Setup) saveChats(chats []string) error {
	var items []yamlfile.Node
	for _, chat := range chats {
		items = append(items, yamlfile.String(chat))
	}
	return config.Edit(s.Config.Dir, func(root yamlfile.Mapping) error {
		root.Own("owner", yamlfile.Object()).Mapping().Set("channels", yamlfile.Flow(yamlfile.Items(items...)))
		return nil
	})
}

// EnsureRhythm confirms the recommended rhythm, in a zone that may be "", unless the owner has made a choice already.
func (s Setup) EnsureRhythm(ctx context.Context, zone string) (cli.Result, error) {
	p, err := owner.LoadProfile(s.Config.Dir)
	switch {
	case errors.Is(err, owner.ErrForeign):
		return cli.Result{Warnings: []string{err.Error()}}, nil
	case err != nil:
		return cli.Result{}, err
	case p.Status == owner.NeedsQuestion, p.Status == owner.AwaitingOwner:
		return s.Confirm(ctx, s.Recommended(Answers{Zone: zone}))
	}
	return cli.Result{Summary: fmt.Sprintf("Your reminder stays as it is (%s); `remind setup` changes it.", p.Status)}, nil
}
