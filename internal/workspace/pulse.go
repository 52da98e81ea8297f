package workspace

import "keeptime/internal/yamlfile"

// AnswerMode is who writes the answer to a teammate's question.
type AnswerMode string

// The modes.
const (
	AnswerAuto    AnswerMode = "auto"
	AnswerCommand AnswerMode = "command"
	AnswerManual  AnswerMode = "manual"
)

// PulseSettings are those under `pulse:`. Whatever is empty is detected.
type PulseSettings struct {
	OneDrive, Home, Handle string
	Teammates              map[string]string // folders as written: a relative one may be in OneDrive
	Answers                AnswerMode
	AnswerCommand          []string
}

func (d Dir) pulse(v yamlfile.Value) PulseSettings {
	m := v.Mapping("onedrive", "home", "handle", "teammates", "answers", "answer_command")
	p := PulseSettings{
		OneDrive: d.path(m.Get("onedrive")), Home: d.path(m.Get("home")), Handle: m.Get("handle").Text(), Teammates: map[string]string{},
		AnswerCommand: d.command(m.Get("answer_command")), Answers: yamlfile.Choose(m.Get("answers"), AnswerAuto, AnswerAuto, AnswerCommand, AnswerManual),
	}
	for handle, folder := range m.Get("teammates").Mapping().All {
		if p.Teammates[handle] = folder.Text(); folder.Text() == "" {
			folder.Failf("needs a folder")
		}
	}
	if (p.Answers == AnswerCommand) != (p.AnswerCommand != nil) && p.Answers != AnswerManual {
		m.Get("answer_command").Failf("goes together with `answers: command`")
	}
	return p
}
