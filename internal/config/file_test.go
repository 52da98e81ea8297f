package config

import (
	"os"
	"strings"
	"testing"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

func workspaceWith(t *testing.T, content string) workspace.Dir {
	t.Helper()
	dir := workspace.Dir(t.TempDir())
	if err := os.WriteFile(dir.ConfigFile(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOnlyACronValueGainsQuotes(t *testing.T) {
	const others = `  c:  # was cron: */5 * * * *
    every: 1h
    description: "cron: @daily"
    command: [echo, 'cron: * * * * *']
    stdin: |
      cron: */5 * * * *
      cron: @daily
      cron: * x
`
	dir := workspaceWith(t, "jobs:\n  a:\n    cron: */5 * * * *  # often\n    command: x\n  b: {cron: * 1,2 * * *, command: x}\n"+others)
	cfg, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	a, b, c := cfg.Jobs[0], cfg.Jobs[1], cfg.Jobs[2]
	if a.Schedule.Cron.String() != "*/5 * * * *" || b.Schedule.Cron.String() != "* 1,2 * * *" {
		t.Errorf("the schedules are %s and %s", a.Schedule.Cron, b.Schedule.Cron)
	}
	if c.Stdin != "cron: */5 * * * *\ncron: @daily\ncron: * x\n" || c.Description != "cron: @daily" || c.Command[1] != "cron: * * * * *" {
		t.Errorf("another job's text has changed: %q, %q, %q", c.Stdin, c.Description, c.Command)
	}
	err = AddJobs(dir, []Entry{{Name: "d", YAML: yamlfile.Object(yamlfile.Key("every", yamlfile.Word("1h")))}})
	if edited, _ := os.ReadFile(dir.ConfigFile()); err != nil || !strings.HasSuffix(string(edited), others+"  d:\n    every: 1h\n") {
		t.Errorf("%v, after an edit:\n%s", err, edited)
	}
}

func TestAMistakeBesideAnUnquotedCronIsNamedByItsLine(t *testing.T) {
	for _, mistake := range []string{"cron: * x", "command: *nope", "command: @x", "cron: */5 * * * * !"} {
		_, err := Load(workspaceWith(t, "jobs:\n  a:\n    cron: */5 * * * *\n  b:\n    "+mistake+"\n  c: {}\n"))
		if err == nil || !strings.Contains(err.Error(), "keeptime.yaml:5: ") {
			t.Errorf("%s: %v", mistake, err)
		}
	}
}

func TestAValueThatWouldBeMisreadIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		"stdin: ! grep x":                       "put the value in quotes",
		"env: {É: a, PW: !x7 }":                 "put the value in quotes",
		"stdin: &x7":                            "put the value in quotes",
		`ping_url: "https://a.example/${UUID}"`: "no variable is filled into a URL",
		"dir: {a: b}":                           "must be a single value",
		"stdin: '! grep x'":                     "",
		"stdin: &text hello! # !":               "",
		"stdin: !!str 1":                        "",
	} {
		_, err := Load(workspaceWith(t, "jobs:\n  a:\n    every: 1h\n    command: x\n    "+line+"\n"))
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ":5: ")) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
