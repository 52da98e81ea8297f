package hosts

import (
	"net/url"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// ReadPlace reads `host:` and that host's settings. The other hosts' sections are checked too, though not used.
func ReadPlace(file *config.File, prefix string) state.Place {
	place := state.Place{Host: yamlfile.Choose(file.Section("host"), kinds[0].Name, Names()...), Prefix: prefix}
	for _, kind := range kinds {
		settings := readSettings(file, kind)
		if kind.Name == place.Host {
			place.Settings = settings
		}
	}
	return place
}

func readSettings(file *config.File, kind adapters.Kind) map[string]string {
	section := file.Section(kind.Name).Mapping()
	settings := map[string]string{}
	var known []string
	for _, setting := range kind.Settings {
		known = append(known, setting.Key)
		if value := readSetting(file.Dir, setting, section.Get(setting.Key)); value != "" {
			settings[setting.Key] = value
		}
	}
	section.Only(known...)
	return settings
}

func readSetting(dir workspace.Dir, setting adapters.Setting, v yamlfile.Value) string {
	switch setting.Type {
	case adapters.PathSetting:
		return config.ReadPath(dir, v)
	case adapters.ProgramSetting:
		return config.ReadProgram(dir, v)
	case adapters.URLSetting:
		return config.ReadURL(v, setting.Schemes...)
	}
	return v.Text()
}

// Same reports whether two places are known to be on one scheduler. Two URLs that differ may still lead to one.
func Same(a, b state.Place) bool {
	kind, err := Find(a.Host)
	if err != nil || a.Host != b.Host {
		return false
	}
	for _, setting := range kind.Settings {
		valueA, valueB := a.Settings[setting.Key], b.Settings[setting.Key]
		same := valueA == valueB || setting.Type == adapters.PathSetting && safefile.Same(valueA, valueB)
		if setting.Locates && !same {
			return false
		}
	}
	return true
}

// address is the server that a place names by URL, or "". The rest of the URL is left out, since it can be a secret.
func address(kind adapters.Kind, place state.Place) string {
	for _, setting := range kind.Settings {
		if u, err := url.Parse(place.Settings[setting.Key]); err == nil && setting.Type == adapters.URLSetting && u.Host != "" {
			return u.Host
		}
	}
	return ""
}

// OtherWorkspace returns the workspace that installed any of these jobs, if it is not this one and still exists.
func OtherWorkspace(dir workspace.Dir, installed ...adapters.Installed) string {
	for i := range installed {
		other := installed[i].Workspace
		if other != "" && !safefile.Same(string(dir), other) && safefile.Exists(workspace.Dir(other).ConfigFile()) {
			return other
		}
	}
	return ""
}
