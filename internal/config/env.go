package config

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// environment is the job's variables. Unlike other keys, its own are added to those of the defaults; see readJobEnv.
var environment = value{
	schema:    ref("variables"),
	read:      func(input, *Job) {},
	arguments: func(job *Job) []string { return assignments(job.Env) },
	parse: func(job *Job, s string) error {
		name, content, _ := strings.Cut(s, "=")
		job.Env[name] = content
		return nil
	},
	compare: compareVariables,
	yaml: func(_ *Config, job *Job) yamlfile.Node {
		if len(job.Env) == 0 || len(job.Command) == 0 {
			return nil
		}
		var variables []yamlfile.Field
		for _, name := range slices.Sorted(maps.Keys(job.Env)) {
			variables = append(variables, yamlfile.Key(name, portable(job.Env[name])))
		}
		return yamlfile.Object(variables...)
	},
}

func compareVariables(old, job *Job) (differences []adapters.Difference) {
	if maps.Equal(old.Env, job.Env) {
		return nil
	}
	show := func(env map[string]string, name string) string {
		value, isSet := env[name]
		return when(isSet, shellescape.Quote(value))
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(old.Env)), maps.Keys(job.Env))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if before, after := show(old.Env, name), show(job.Env, name); before != after {
			isSecret := secret.Likely(name, old.Env[name]) || secret.Likely(name, job.Env[name])
			differences = append(differences, difference("env."+name, before, after, isSecret))
		}
	}
	return differences
}

// envFiles are one argument each, since a path may hold a comma.
var envFiles = func() value {
	v := listOf(file).at(func(j *Job) *[]string { return &j.EnvFiles })
	v.text = func(job *Job) string { return strings.Join(job.EnvFiles, ", ") }
	v.arguments = func(job *Job) []string { return job.EnvFiles }
	v.parse = func(job *Job, path string) error {
		job.EnvFiles = append(job.EnvFiles, path)
		return nil
	}
	v.yaml = func(c *Config, job *Job) yamlfile.Node { // an import makes one at most
		return plainOrNil(c.abbreviate(strings.Join(job.EnvFiles, "")))
	}
	return v
}()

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
