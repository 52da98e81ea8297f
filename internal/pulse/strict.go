package pulse

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// A restriction is a setting that makes Pulse send less. Once any run has it, Pulse's home remembers it, so that it
// also binds a second machine and a poll without the workspace. Each is an empty file, because that can neither
// arrive half-synced nor lose to a conflict copy.
type restriction string

const (
	onlyByHand restriction = "answers-manual"
	onlyClear  restriction = "answers-review"
	onlyOptIn  restriction = "share-opt-in"
)

func (p *Pulse) restrictionPath(r restriction) string { return p.private("strict", string(r)) }

func (s Settings) restrictions() (all []restriction) {
	if s.Answers == AnswerManual {
		all = append(all, onlyByHand)
	}
	if s.Answers == AnswerReview {
		all = append(all, onlyClear)
	}
	if s.OptIn {
		all = append(all, onlyOptIn)
	}
	return all
}

// applyRestrictions sets p.Settings to the stricter of the configured settings and those in Pulse's home.
func (p *Pulse) applyRestrictions() {
	has := func(r restriction) bool { return safefile.Exists(p.restrictionPath(r)) }
	p.Settings = p.configured
	if has(onlyByHand) {
		p.Settings.Answers = AnswerManual
	} else if has(onlyClear) && p.Settings.Answers != AnswerManual {
		p.Settings.Answers = AnswerReview
	}
	p.Settings.OptIn = p.Settings.OptIn || has(onlyOptIn)
}

// remember records restrictions in Pulse's home. It writes only those that are new.
func (p *Pulse) remember(restrictions []restriction) (err error) {
	for _, r := range restrictions {
		if !p.DryRun && !safefile.Exists(p.restrictionPath(r)) {
			err = errors.Join(err, safefile.Write(p.restrictionPath(r), nil))
		}
	}
	return err
}

// restrictionWarnings explain why questions are treated more strictly than this run's settings say.
func (p *Pulse) restrictionWarnings() (warnings []string) {
	const format = "⚠ Pulse's home remembers `%[1]s: %[2]s`, which is stricter than this run's setting; `pulse-poll setup --%[1]s %[3]s` loosens it."
	if p.Settings.Answers != p.configured.Answers {
		warnings = append(warnings, fmt.Sprintf(format, "answers", p.Settings.Answers, p.configured.Answers))
	}
	if p.Settings.OptIn != p.configured.OptIn {
		warnings = append(warnings, fmt.Sprintf(format, "share", "opt-in", "opt-out"))
	}
	return warnings
}

// restrictionChange is what `setup --answers` and `--share` ask for.
type restrictionChange struct{ add, lift []restriction }

// planRestrictions reads the two flags, either of which may be empty. It refuses to lift what keeptime.yaml would
// bring back with the next poll.
func (p *Pulse) planRestrictions(answers, share string) (restrictionChange, error) {
	mode, err := text.Choose(cmp.Or(answers, string(AnswerAuto)), answerModes...)
	if err != nil {
		return restrictionChange{}, fmt.Errorf("--answers: %w", err)
	}
	share, err = text.Choose(cmp.Or(share, "unchanged"), "opt-out", "opt-in", "unchanged")
	if err != nil {
		return restrictionChange{}, errors.New("--share: give opt-in or opt-out")
	}
	change := restrictionChange{add: Settings{Answers: mode, OptIn: share == "opt-in"}.restrictions()}
	if answers != "" && mode != AnswerManual {
		change.lift = append(change.lift, onlyByHand)
		if mode != AnswerReview {
			change.lift = append(change.lift, onlyClear)
		}
	}
	if share == "opt-out" {
		change.lift = append(change.lift, onlyOptIn)
	}
	for _, r := range p.configured.restrictions() {
		if slices.Contains(change.lift, r) {
			return restrictionChange{}, fmt.Errorf("keeptime.yaml says `%s` under pulse; change that first, on every machine", strings.Replace(string(r), "-", ": ", 1))
		}
		change.add = append(change.add, r)
	}
	return change, nil
}

// changeRestrictions adds before it lifts, so that a crash leaves Pulse stricter than asked, and never looser.
func (p *Pulse) changeRestrictions(change restrictionChange) error {
	if err := p.remember(change.add); err != nil {
		return err
	}
	for _, r := range change.lift {
		if err := os.Remove(p.restrictionPath(r)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	p.applyRestrictions()
	return nil
}

func (s Settings) describeRestrictions() string {
	share := "opt-out"
	if s.OptIn {
		share = "opt-in"
	}
	return fmt.Sprintf("Now in force: `answers: %s`, `share: %s`.", s.Answers, share)
}
