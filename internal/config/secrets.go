package config

import (
	"slices"
	"strings"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/yamlfile"
)

// Secrets says where keeptime.yaml keeps them.
type Secrets struct {
	// Files are those that a key such as env_file or token_file names. Every key that ends in _file names a secret.
	Files []string
	// Inline are the keys whose value in keeptime.yaml itself looks like one.
	Inline []string
}

// Secrets looks through the whole file, whichever feature reads each part.
func (f *File) Secrets() Secrets {
	var found Secrets
	var visit func(m yamlfile.Mapping, path []string)
	visit = func(m yamlfile.Mapping, path []string) {
		isEnv := len(path) > 1 && path[len(path)-1] == "env"
		for key, v := range m.All {
			here := append(slices.Clip(path), key)
			switch {
			case v.IsMapping() && !v.Mapping().Has("literal"):
				visit(v.Mapping(), here)
			case !isEnv && strings.HasSuffix(key, "_file"):
				for _, item := range v.List() {
					if file := ReadPath(f.Dir, item); file != "" {
						found.Files = append(found.Files, file)
					}
				}
			case v.Missing():
			case key == "ping_url", key == "url" && here[0] == "channels", spellsSecret(key, v, isEnv):
				found.Inline = append(found.Inline, strings.Join(here, "."))
			}
		}
	}
	visit(f.root.Apart().Mapping(), nil)
	return found
}

// spellsSecret reports whether a variable, a command or any other text seems to spell out a secret.
func spellsSecret(key string, v yamlfile.Value, isVariable bool) bool {
	if v.IsMapping() {
		v = v.Mapping().Get("literal")
	}
	var words []string
	for _, item := range v.List() {
		words = append(words, item.Verbatim())
	}
	written := strings.Join(words, " ")
	return isVariable && written != "" && secret.Likely(key, written) || secret.LikelyIn(written)
}
