package obligation

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/workspace"
)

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

// site fills in from the environment what the settings leave out.
func (s JiraSettings) site(dir workspace.Dir, env []string) *jira.Site {
	site := &jira.Site{URL: cmp.Or(s.URL, condition.Getenv(env, "JIRA_URL")), Email: s.Email, Command: s.Command, Dir: string(dir), Env: env}
	// An email means Cloud, so one from the shell must not change what a configured Data Center is.
	if s.URL == "" || jira.IsCloudURL(s.URL) {
		site.Email = cmp.Or(s.Email, condition.Getenv(env, "JIRA_EMAIL"))
	}
	site.Token = sync.OnceValues(func() (string, error) {
		if s.TokenFile != "" {
			return safefile.ReadSecret(s.TokenFile)
		}
		if token := strings.TrimSpace(condition.Getenv(env, "JIRA_API_TOKEN")); token != "" {
			return token, nil
		}
		return "", errors.New("Jira needs a token; set jira.token_file in keeptime.yaml, or JIRA_API_TOKEN")
	})
	return site
}
