package obligation

import "keeptime/internal/workspace"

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
func ReadSettings(file *workspace.File) Settings {
	skill := file.Section("obligations").Mapping("skill_command").Get("skill_command")
	if !skill.Missing() && !skill.IsList() {
		skill.Failf("must be a list, such as [claude, -p, \"/{skill} {args}\"]: it never goes through a shell")
	}
	jira := file.Section("jira").Mapping("url", "email", "token_file", "command")
	return Settings{
		SkillCommand: file.Dir.ReadCommand(skill),
		Jira: JiraSettings{
			URL:       workspace.ReadURL(jira.Get("url"), "https", "http"),
			Email:     jira.Get("email").Text(),
			TokenFile: file.Dir.ReadPath(jira.Get("token_file")),
			Command:   file.Dir.ReadCommand(jira.Get("command")),
		},
	}
}
