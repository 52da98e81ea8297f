package obligation

import "keeptime/internal/config"

// Settings are those under `obligations:` and `jira:` in keeptime.yaml.
type Settings struct {
	SkillCommand []string
	Jira         JiraSettings
}

// JiraSettings say how to reach Jira.
type JiraSettings struct {
	URL, Email, TokenFile string
	Command               []string
}

// ReadSettings reads `obligations:` and `jira:`.
func ReadSettings(file *config.File) Settings {
	skill := file.Section("obligations").Mapping("skill_command").Get("skill_command")
	if !skill.Missing() && !skill.IsList() {
		skill.Failf("must be a list, such as [claude, -p, \"/{skill} {args}\"]: it never goes through a shell")
	}
	jira := file.Section("jira").Mapping("url", "email", "token_file", "command")
	return Settings{
		SkillCommand: config.ReadCommand(file.Dir, skill),
		Jira: JiraSettings{
			URL:       config.ReadURL(jira.Get("url"), "https", "http"),
			Email:     jira.Get("email").Text(),
			TokenFile: config.ReadPath(file.Dir, jira.Get("token_file")),
			Command:   config.ReadCommand(file.Dir, jira.Get("command")),
		},
	}
}
