package pulse

import (
	"errors"
	"fmt"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// AnswerMode is who writes the answer to a teammate's question.
type AnswerMode string

// The modes.
const (
	AnswerAuto    AnswerMode = "auto"
	AnswerCommand AnswerMode = "command"
	AnswerReview  AnswerMode = "review" // the same as AnswerAuto: the owner reviews all that is not shared
	AnswerManual  AnswerMode = "manual"
)

var answerModes = []AnswerMode{AnswerAuto, AnswerCommand, AnswerReview, AnswerManual}

// Settings are those under `pulse:` in keeptime.yaml. A folder or handle that is left empty is detected.
type Settings struct {
	OneDrive, Home, Handle string
	Teammates              map[string]string // folders as written: a relative one may be in OneDrive
	Answers                AnswerMode
	AnswerCommand          []string
	OptIn                  bool // `share: opt-in`: only projects that say `share: true` get drafts
	BroadcastNew           bool
}

// ReadSettings reads `pulse:`.
func ReadSettings(file *config.File) Settings {
	m := file.Section("pulse").Mapping("onedrive", "home", "handle", "teammates", "answers", "answer_command", "share", "broadcast_new")
	s := Settings{
		OneDrive:      config.ReadFolder(file.Dir, m.Get("onedrive")),
		Home:          config.ReadFolder(file.Dir, m.Get("home")),
		Handle:        m.Get("handle").Text(),
		Teammates:     map[string]string{},
		Answers:       yamlfile.Choose(m.Get("answers"), AnswerAuto, answerModes...),
		BroadcastNew:  m.Get("broadcast_new").Bool(true),
		AnswerCommand: config.ReadCommand(file.Dir, m.Get("answer_command")),
		OptIn:         yamlfile.Choose(m.Get("share"), "opt-out", "opt-out", "opt-in") == "opt-in",
	}
	for handle, folder := range m.Get("teammates").Mapping().All {
		s.Teammates[handle] = config.ReadPathText(folder)
		if s.Teammates[handle] == "" {
			folder.Failf("needs a folder")
		}
	}
	if (s.Answers == AnswerCommand) != (s.AnswerCommand != nil) && s.Answers != AnswerManual {
		m.Get("answer_command").Failf("goes together with `answers: command`")
	}
	return s
}

// Declare sets a key under `pulse:` in keeptime.yaml: answers, share, onedrive or home.
func (p *Pulse) Declare(key, value string) error {
	node := yamlfile.String(value)
	if choices := map[string][]string{"answers": {"auto", "review", "manual"}, "share": {"opt-in", "opt-out"}}[key]; choices != nil {
		choice, err := text.Choose(value, choices...)
		if err != nil {
			return err
		}
		node = yamlfile.Word(choice)
		if key == "answers" && choice != "manual" && p.Settings.AnswerCommand != nil {
			return errors.New("keeptime.yaml has pulse.answer_command; remove that first")
		}
	}
	if file := p.Config.Dir.ConfigFile(); !safefile.Exists(file) {
		return fmt.Errorf("%s %w", file, workspace.ErrMissing)
	}
	if p.DryRun {
		return nil
	}
	return config.Edit(p.Config.Dir, func(root yamlfile.Mapping) error {
		root.Own("pulse", yamlfile.Object()).Mapping().Set(key, node)
		return nil
	})
}
