package manual

import (
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"keeptime/internal/cli"
	"keeptime/internal/config"
)

func TestAFlagIsExplainedWhereItFirstAppears(t *testing.T) {
	json, dryRun := cli.Option{Spellings: []string{"--json"}, Common: true}, cli.Option{Spellings: []string{"--dry-run"}, Common: true}
	file, all := cli.Option{Spellings: []string{"--file"}, Value: "PATH", Usage: "read ~/PATH"}, cli.Option{Spellings: []string{"--all"}, Usage: "every one"}
	program := Program{"p", flatten(cli.Topic{Path: "p", Usage: "do", Options: []cli.Option{file, json}, Commands: []cli.Topic{
		{Path: "p add", Args: "NAME", Usage: "add", Options: []cli.Option{all, file, dryRun, json}},
		{Path: "p end", Usage: "end", Options: []cli.Option{all, file, dryRun, json}},
	}})}
	want := "\n### p\n\n- **'p'**: do\n  - '--file PATH': read \\~/PATH\n- **'p add NAME'**: add\n  - '--all': every one\n- **'p end'**: end. Takes '--all'\n"
	if got := strings.ReplaceAll(commands([]Program{program}), "`", "'"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSettingsKeepTheOrderOfTheSchema(t *testing.T) {
	var s schema
	source := `{"properties": {"z": {"description": "Z.", "enum": ["a", "b"], "default": "a"}, "a": {"properties": {"on": {"description": "On.", "default": true}}}}}`
	if err := yaml.Unmarshal([]byte(source), &s); err != nil {
		t.Fatal(err)
	}
	if got := s.keys("", ""); got != "- `z`: Z. One of `a`, `b`. Default: `a`.\n- `a.on`: On. Default: `true`.\n" {
		t.Errorf("got %s", got)
	}
}

func TestEachJobKeyIsInOneList(t *testing.T) {
	lists := "\n" + jobKeys(0, config.Tick) + jobKeys(config.Agent) + jobKeys(config.Container)
	for _, field := range config.Fields {
		if count := strings.Count(lists, "\n- `"+field.Key+"`"); field.Help != "" && count != 1 {
			t.Errorf("%s is listed %d times", field.Key, count)
		}
	}
}
