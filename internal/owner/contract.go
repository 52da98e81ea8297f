package owner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// Keeptime's part of the contract lies between two markers. It describes the rhythm in words, and repeats it as data in
// a comment, which is all that Keeptime reads back.
const (
	contractBegin = "<!-- keeptime:begin (format 1). Keeptime rewrites this part; write your own notes outside it. -->\n"
	contractEnd   = "<!-- keeptime:end -->\n"
	termsBegin    = "<!-- keeptime:terms "
	termsEnd      = " -->\n"
)

// terms is what the contract records of a profile.
type terms struct {
	Status   SetupStatus `json:"setup_status"`
	Cron     string      `json:"cron,omitempty"`
	Zone     string      `json:"timezone,omitempty"`
	Channel  string      `json:"channel,omitempty"`
	Quiet    string      `json:"quiet_window,omitempty"`
	Language string      `json:"language,omitempty"`
}

func (p Profile) terms() terms {
	if !p.Confirmed() {
		return terms{Status: p.Status}
	}
	return terms{p.Status, p.Cron, p.Zone, p.Channel, p.Quiet, p.Language}
}

// Describe words the rhythm as the contract states it. It leaves out the destination, which is private.
// heartbeat is the schedule of that job, or "".
func (p Profile) Describe(heartbeat string) []string {
	switch {
	case heartbeat == "":
		heartbeat = "none"
	case IsTwoHourly(heartbeat):
		heartbeat = "every 2 hours, silent, with no delivery target"
	default:
		heartbeat = "on the schedule `" + heartbeat + "`, silent, with no delivery target"
	}
	lines := []string{"Heartbeat: " + heartbeat, "Setup status: " + string(p.Status)}
	if !p.Confirmed() {
		return append(lines, "Reminder: none, until the owner confirms a rhythm (`remind setup`)")
	}
	when := "on a custom schedule"
	if r := p.Rhythm(); r.Cadence == Weekly {
		when = fmt.Sprintf("weekly on %s at %s", Join(r.Days), Join(r.Times))
	} else if r.Cadence != Custom {
		when = fmt.Sprintf("%s at %s", r.Cadence, Join(r.Times))
	}
	lines = append(lines, fmt.Sprintf("Reminder: %s (`%s`), %s", when, p.Cron, p.Zone), "Channel: "+p.Channel, "Quiet window: "+p.Quiet,
		"Language: "+p.Language, "Declaration key: "+p.Key, "Confirmed: "+p.ConfirmedAt)
	if p.Blocked != "" {
		lines = append(lines, "Scheduling: blocked: "+p.Blocked)
	}
	return lines
}

// splitContract cuts a contract around Keeptime's part. If there is none, all of it is before.
func splitContract(content string) (before, ours, after string) {
	if begin := strings.LastIndex(content, contractBegin); begin >= 0 {
		if ours, after, closed := strings.Cut(content[begin+len(contractBegin):], contractEnd); closed {
			return content[:begin], ours, after
		}
	}
	return content + "\n", "", ""
}

func writeContract(cfg *config.Config, p Profile) error {
	path := cfg.Dir.ContractFile()
	p.Validate(func(string, error) {}) // for the usual spellings
	words := text.Prefix("- ", strings.ReplaceAll(strings.Join(p.Describe(DeclaredHeartbeat(cfg)), "\n"), "<!--", ""))
	data, _ := json.Marshal(p.terms()) // it holds only text, and escapes any > that would end the comment
	return safefile.Edit(path, safefile.StoreLimit, func(old []byte) ([]byte, error) {
		content, encoding, err := text.Decode(old)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if strings.Contains(content, "<!-- keeptime:begin (format ") && !strings.Contains(content, contractBegin) {
			return nil, fmt.Errorf("%s has a format that this release does not know; upgrade Keeptime", path)
		}
		before, _, after := splitContract(strings.TrimSuffix(cmp.Or(content, "# Interaction contract"), "\n") + "\n")
		return encoding.Encode(before + contractBegin + words + "\n" + termsBegin + string(data) + termsEnd + contractEnd + after), nil
	})
}

// readContract returns the terms that the contract records. They are empty if it has none.
func readContract(dir workspace.Dir) (t terms, err error) {
	data, err := safefile.Read(dir.ContractFile(), safefile.StoreLimit)
	content, _, _ := text.Decode(data) // what cannot be decoded records nothing
	_, ours, _ := splitContract(content + "\n")
	_, recorded, found := strings.Cut(ours, termsBegin)
	if !found || json.NewDecoder(strings.NewReader(recorded)).Decode(&t) != nil {
		return termsOfEarlierRelease(ours), err
	}
	return t, nil
}

// termsOfEarlierRelease reads a contract that has no data comment yet. The next apply adds one. These patterns match
// what those releases wrote, and do not follow Describe.
func termsOfEarlierRelease(part string) terms {
	value := func(pattern string) string {
		if match := regexp.MustCompile(`(?m)^- ` + pattern + `\s*$`).FindStringSubmatch(part); match != nil {
			return match[1]
		}
		return ""
	}
	if part == "" {
		return terms{}
	}
	return terms{
		Status: SetupStatus(value(`Setup status: (\S+)`)), Cron: value("Reminder: .*\\(`(.+)`\\), .*"), Zone: value(`Reminder: .*\), (\S+)`),
		Channel: value(`Channel: (\S+)`), Quiet: value(`Quiet window: (\S+)`), Language: value(`Language: (.*\S)`),
	}
}

// CheckContract fails if the contract is missing, or records another rhythm than the profile.
func CheckContract(dir workspace.Dir, p Profile) error {
	recorded, err := readContract(dir)
	if err == nil && recorded != p.terms() {
		return errors.New("INTERACTION_CONTRACT.md does not say what the profile says")
	}
	return err
}
