package workspace

import (
	"runtime"
	"strings"

	"keeptime/internal/base/yamlfile"
)

func readEnv(v yamlfile.Value) map[string]string {
	env := map[string]string{}
	for name, value := range v.Mapping().All {
		switch {
		case name == "" || !strings.ContainsAny(name[:1], letters+"_") || strings.Trim(name, letters+digits+"_") != "":
			value.Failf("a variable's name has letters, digits and underscores, and does not start with a digit")
		case name == EnvWorkspace || name == EnvJob || name == EnvRoute:
			value.Failf("Keeptime sets this variable itself; remove it")
		}
		env[variableKey(name, runtime.GOOS)] = withoutNUL(value, value.Verbatim())
	}
	return env
}

// variableKey spells the search path's name as Keeptime does. Windows calls it Path, and ignores letter case.
func variableKey(name, system string) string {
	if system == "windows" && strings.EqualFold(name, "PATH") {
		return "PATH"
	}
	return name
}
