package config

import (
	"maps"
	"runtime"
	"strings"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// readJobEnv adds a job's variables to those of the defaults. usesHome is true if the home folder was filled into one.
func readJobEnv(job, defaults yamlfile.Mapping) (env map[string]string, usesHome bool) {
	env, defaultsUseHome := readEnv(defaults.Get("env"), false)
	own, usesHome := readEnv(job.Get("env"), looksImported(job))
	maps.Copy(env, own)
	return env, usesHome || defaultsUseHome
}

// looksImported reports whether a job has the keys that `import` gave every job before there was {literal: TEXT}. Its
// variables are as cron or OpenClaw held them, and neither fills anything in. The keys are the only mark that a
// fresh clone of the workspace has too.
func looksImported(job yamlfile.Mapping) bool {
	has := func(key, value string) bool { return job.Get(key).Apart().Text() == value }
	return has("background", "keep") && (has("timeout", "none") || has("mail", "output")) || has("inherit", "true")
}

func readEnv(v yamlfile.Value, isImported bool) (env map[string]string, usesHome bool) {
	env = map[string]string{}
	for name, value := range v.Mapping().All {
		switch {
		case name == "" || !strings.ContainsAny(name[:1], letters+"_") || strings.Trim(name, letters+digits+"_") != "":
			value.Failf("a variable's name has letters, digits and underscores, and does not start with a digit")
		case name == workspace.EnvWorkspace || name == workspace.EnvJob || name == workspace.EnvRoute:
			value.Failf("Keeptime sets this variable itself; remove it")
		}
		var content string
		if isImported && value.MayBePlain() {
			content = value.Verbatim()
		} else {
			content = readExpanded(value)
			usesHome = usesHome || !value.IsMapping() && content != value.Verbatim()
		}
		env[variableKey(name, runtime.GOOS)] = withoutNUL(value, content)
	}
	return env, usesHome
}

// variableKey spells the search path's name as Keeptime does. Windows calls it Path, and ignores letter case.
func variableKey(name, system string) string {
	if system == "windows" && strings.EqualFold(name, "PATH") {
		return "PATH"
	}
	return name
}
