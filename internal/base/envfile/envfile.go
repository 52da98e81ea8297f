// Package envfile reads and writes dotenv files.
package envfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

const sizeLimit = 1 << 20

// spellingAids are variables by which some imported files spell a backslash and a quote. No job is given them.
var spellingAids = []string{"KEEPTIME_BACKSLASH", "KEEPTIME_QUOTE"}

// Read returns the variables that a dotenv file sets. A $NAME in it is looked up in the lines above, and then
// in the environment, a list of NAME=VALUE. A nil environment is one that is not known yet: then a $NAME that the file
// does not set stays as it is written. Its errors show nothing of what the file holds.
func Read(path string, environment []string) (map[string]string, error) {
	data, err := safefile.Read(path, sizeLimit)
	if err != nil {
		return nil, fmt.Errorf("cannot read its env_file: %w", err)
	}
	variables, err := Parse(data, environment)
	if err != nil {
		return nil, fmt.Errorf("cannot read its env_file %s: %w", path, err)
	}
	return variables, nil
}

// Parse is Read for the content of a file.
func Parse(data []byte, environment []string) (map[string]string, error) {
	source, _, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	var outer map[string]string
	if environment != nil {
		outer = map[string]string{}
	}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		outer[name] = value
	}
	variables, err := parseDotenv(source, outer)
	for _, name := range spellingAids {
		delete(variables, name)
	}
	return variables, err
}

// Format writes a dotenv file from which Read gets exactly these variables.
func Format(variables map[string]string) (string, error) {
	escaper := strings.NewReplacer("$", `\$`, "\n", `\n`, "\r", `\r`, `\`, `\\`, `"`, `\"`)
	var file strings.Builder
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value := variables[name]
		line := name + "='" + value + "'\n"
		if strings.ContainsAny(value, "'\n\r") {
			line = name + `="` + escaper.Replace(value) + "\"\n"
		}
		if read, err := Parse([]byte(line), nil); err != nil || !maps.Equal(read, map[string]string{name: value}) {
			return "", fmt.Errorf("an env_file cannot hold the variable %q: it takes plain names, and values that are UTF-8 text", name)
		}
		file.WriteString(line)
	}
	return file.String(), nil
}
