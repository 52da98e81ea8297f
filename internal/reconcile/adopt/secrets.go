package adopt

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/envfile"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// secretFiles chooses the env files for imported variables. Jobs with the same ones share a file, so that a new password
// has to be entered only once.
type secretFiles struct {
	folder  string
	content map[string]string // by path, of the files that exist or have been chosen
	paths   map[string]string // by content
}

func newSecretFiles(dir workspace.Dir) secretFiles {
	s := secretFiles{filepath.Join(string(dir), "secrets"), map[string]string{}, map[string]string{}}
	files, _ := os.ReadDir(s.folder) // writing reports a folder that cannot be used
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".env" { // such as the temporary file of a write that was cut short
			continue
		}
		path := filepath.Join(s.folder, file.Name())
		content, _ := safefile.Read(path, safefile.StoreLimit)
		s.content[path], s.paths[string(content)] = string(content), path
	}
	return s
}

// pathFor returns the file that holds exactly these variables, or else a free one that is named after them.
func (s secretFiles) pathFor(variables map[string]string) (string, error) {
	content, err := envfile.Format(variables)
	if err != nil {
		return "", err
	}
	name := jobName(strings.ToLower(strings.Join(slices.Sorted(maps.Keys(variables)), " ")))
	for n := 1; s.paths[content] == ""; n++ {
		path := filepath.Join(s.folder, config.Numbered(name, n)+".env")
		if _, taken := s.content[path]; !taken {
			s.content[path], s.paths[content] = content, path
		}
	}
	return s.paths[content], nil
}

// promised returns the env file that a job names and that is still to be written, and what belongs in it. There is one
// when the output of a plain import has been pasted into keeptime.yaml.
func (s secretFiles) promised(declared, original adapters.Job) (path string, variables map[string]string) {
	if len(declared.EnvFiles) != 1 || filepath.Dir(declared.EnvFiles[0]) != s.folder || safefile.Exists(declared.EnvFiles[0]) {
		return "", nil
	}
	variables = maps.Clone(original.Env)
	maps.DeleteFunc(variables, func(name, _ string) bool {
		_, inYAML := declared.Env[name]
		return inYAML
	})
	if path, err := s.pathFor(variables); err == nil && path == declared.EnvFiles[0] {
		return path, variables
	}
	return "", nil
}

// writeSecrets also keeps their folder out of git, in a workspace that has no .gitignore for it.
func writeSecrets(job Job) error {
	content, err := envfile.Format(job.Secrets)
	if err != nil {
		return err
	}
	if ignore := filepath.Join(filepath.Dir(job.SecretsFile), ".gitignore"); !safefile.Exists(ignore) {
		if err := safefile.Write(ignore, []byte("*\n")); err != nil {
			return err
		}
	}
	return safefile.Write(job.SecretsFile, []byte(content))
}
