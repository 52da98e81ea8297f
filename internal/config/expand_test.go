//go:build unix

package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keeptime/adapters"
)

func TestTheHomeFolderIsFilledIn(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	cfg, err := Load(workspaceWith(t, `
path: ["$HOME/bin:~/go/bin", {literal: "/a/$B"}]
defaults: {env: {A: "${HOME}/a"}}
jobs:
  a:
    every: 1h
    command: ["$HOME/run", "$HOME"]
    dir: ${HOME}/work
    env_file: [$HOME/a.env, {literal: /$X/b.env}]
    env:
      B: ~/b:~/c
      C: {literal: "${HOME}/$X"}
      D: pa$word, 5$, $2y$10$abc and a~/b
`))
	if err != nil {
		t.Fatal(err)
	}
	job := cfg.Jobs[0]
	got := slices.Concat(cfg.Path, job.Command, []string{job.Dir}, job.EnvFiles)
	if want := "/home/me/bin /home/me/go/bin /a/$B /home/me/run $HOME /home/me/work /home/me/a.env /$X/b.env"; strings.Join(got, " ") != want {
		t.Errorf("the paths are %q", got)
	}
	want := map[string]string{"A": "/home/me/a", "B": "/home/me/b:/home/me/c", "C": "${HOME}/$X", "D": "pa$word, 5$, $2y$10$abc and a~/b"}
	if !maps.Equal(job.Env, want) {
		t.Errorf("the variables are %q", job.Env)
	}
}

func TestOtherReferencesAreRefused(t *testing.T) {
	for _, key := range []string{"dir: %q", "env_file: %q", "ping_url_file: %q", "shell: %q", "env: {A: %q}"} {
		for _, value := range []string{"$DATA", "/a/${USER}", "$HOME/$X", "${HOME:-/}", "$HOME_2", "$base/a", "/a/$(date)", "~bob/a", `%APPDATA%\a`} {
			line := fmt.Sprintf(key, value)
			_, err := Load(workspaceWith(t, "jobs:\n  a:\n    every: 1h\n    command: x\n    "+line))
			if err == nil || !strings.Contains(err.Error(), ":5: ") || !strings.Contains(err.Error(), "only ~ and $HOME") {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
}

func TestWhatAnEarlierImportWroteStaysLiteral(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	cfg, err := Load(workspaceWith(t, `
jobs:
  echo:
    cron: "1 2 * * *"
    command: echo $DATA
    dir: "~"
    env:
      DATA: ${HOME}/data
      PATH: $HOME/bin:$PATH
      QUOTED: '$A: b'
      T: ~/x
      TAB: "$A\tb"
      ADDED: "${HOME}/new"
    background: keep
    timeout: none
`))
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"DATA": "${HOME}/data", "PATH": "$HOME/bin:$PATH", "QUOTED": "$A: b", "T": "~/x", "TAB": "$A\tb", "ADDED": "/home/me/new"}
	if got := cfg.Jobs[0].Env; !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAWrittenVariableReadsBack(t *testing.T) {
	cfg, err := Load(workspaceWith(t, "jobs: {}"))
	if err != nil {
		t.Fatal(err)
	}
	pieces := rapid.SampledFrom([]string{"$", "$A", "${HOME}", "$HOME", "~", "/", ":", "a", "'", `"`, " ", "\t", "\n", "%", ","})
	rapid.Check(t, func(t *rapid.T) {
		env := map[string]string{"A": strings.Join(rapid.SliceOf(pieces).Draw(t, "value"), "")}
		written := cfg.JobYAML(adapters.Job{Cron: "0 0 * * *", Zone: "UTC", Command: []string{"x"}, Env: env}, false)
		if job, err := cfg.ParseEntry(Entry{Name: "a", YAML: written}); err != nil || !maps.Equal(job.Env, env) {
			t.Fatalf("%q reads as %q, %v", env, job.Env, err)
		}
	})
}
