package owner

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

const (
	contractBegin = "<!-- keeptime:begin (format 1). Keeptime rewrites this part; write your own notes outside it. -->\n"
	contractEnd   = "<!-- keeptime:end -->\n"
)

// Terms is the rhythm as the contract states it. It leaves out the destination, so that the contract is fit for git.
// heartbeat is the schedule of that job, or "".
func (p Profile) Terms(heartbeat string) []string {
	switch {
	case heartbeat == "":
		heartbeat = "none"
	case IsTwoHourly(heartbeat):
		heartbeat = "every 2 hours, silent, with no delivery target"
	default:
		heartbeat = "on the schedule `" + heartbeat + "`, silent, with no delivery target"
	}
	terms := []string{"Heartbeat: " + heartbeat, "Setup status: " + string(p.Status)}
	if !p.Confirmed() {
		return append(terms, "Reminder: none, until the owner confirms a rhythm (`remind setup`)")
	}
	when := "on a custom schedule"
	if r := p.Rhythm(); r.Cadence == Weekly {
		when = fmt.Sprintf("weekly on %s at %s", Join(r.Days), Join(r.Times))
	} else if r.Cadence != Custom {
		when = fmt.Sprintf("%s at %s", r.Cadence, Join(r.Times))
	}
	terms = append(terms, fmt.Sprintf("Reminder: %s (`%s`), %s", when, p.Cron, p.Zone), "Channel: "+p.Channel, "Quiet window: "+p.Quiet,
		"Language: "+p.Language, "Declaration key: "+p.Key, "Confirmed: "+p.ConfirmedAt)
	if p.Blocked != "" {
		terms = append(terms, "Scheduling: blocked: "+p.Blocked)
	}
	return terms
}

func writeContract(cfg *config.Config, p Profile) error {
	dir := cfg.Dir
	p.Validate(func(string, error) {}) // for the usual spellings
	ours := contractBegin + text.Prefix("- ", strings.ReplaceAll(strings.Join(p.Terms(DeclaredHeartbeat(cfg)), "\n"), "<!--", "")) + "\n" + contractEnd
	return safefile.Edit(dir.ContractFile(), safefile.StoreLimit, func(old []byte) ([]byte, error) {
		content, encoding, err := text.Decode(old)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dir.ContractFile(), err)
		}
		content = strings.TrimSuffix(cmp.Or(content, "# Interaction contract"), "\n") + "\n"
		if begin := strings.LastIndex(content, contractBegin); begin >= 0 {
			if _, tail, closed := strings.Cut(content[begin:], contractEnd); closed {
				return encoding.Encode(content[:begin] + ours + tail), nil
			}
		}
		if strings.Contains(content, "<!-- keeptime:begin (format ") && !strings.Contains(content, contractBegin) {
			return nil, fmt.Errorf("%s has a format that this release does not know; upgrade Keeptime", dir.ContractFile())
		}
		return encoding.Encode(content + "\n" + ours), nil
	})
}

// CheckContract fails if the contract is missing, or leaves out a value of the profile. Its wording does not matter.
func CheckContract(dir workspace.Dir, p Profile) error {
	data, err := safefile.Read(dir.ContractFile(), safefile.StoreLimit)
	if err != nil {
		return err
	}
	contract, _, _ := text.Decode(data) // what cannot be decoded states nothing
	values := []string{string(p.Status)}
	if p.Confirmed() {
		values = append(values, p.Cron, p.Zone, p.Channel, p.Quiet, ": "+p.Language)
	}
	for _, value := range values {
		if !strings.Contains(contract, value) {
			return errors.New("INTERACTION_CONTRACT.md does not say what the profile says")
		}
	}
	return nil
}
