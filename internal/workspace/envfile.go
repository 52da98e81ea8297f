package workspace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

const envFileLimit = 1 << 20

// The dotenv parser cannot read a quoted value that ends in a backslash or a quote. FormatEnvFile spells such a value
// with these two variables, which no job is given.
const (
	backslashVariable = "KEEPTIME_BACKSLASH"
	quoteVariable     = "KEEPTIME_QUOTE"
)

// ReadEnvFile returns the variables that a dotenv file sets. A $NAME in it is looked up in the lines above, and then
// in the environment, a list of NAME=VALUE. Its errors show nothing of what the file holds.
func ReadEnvFile(path string, environment []string) (map[string]string, error) {
	data, err := safefile.Read(path, envFileLimit)
	if err != nil {
		return nil, fmt.Errorf("cannot read its env_file: %w", err)
	}
	variables, err := parseEnvFile(string(data))
	if err != nil {
		return nil, fmt.Errorf("cannot read its env_file %s: %w", path, err)
	}
	// The parser knows only the variables of the text that it is given, so the environment goes in front.
	source, _, _ := text.Decode(data) // it has just been parsed
	var known strings.Builder
	for _, variable := range environment {
		if name, value, _ := strings.Cut(variable, "="); strings.Contains(source, name) {
			line, _ := formatVariable(name, value) // one that cannot be written stays unknown
			known.WriteString(line)
		}
	}
	expanded, err := parseEnvFile(known.String() + source)
	for name := range variables {
		variables[name] = expanded[name]
	}
	return variables, err
}

func parseEnvFile(content string) (map[string]string, error) {
	source, _, err := text.Decode([]byte(content))
	if err != nil {
		return nil, err
	}
	variables, err := godotenv.Unmarshal(source + "\n")
	if err != nil { // its message quotes the file
		return nil, errors.New("a line is not NAME=VALUE, or a quote is not closed")
	}
	for name := range variables {
		if name == "" || strings.ContainsAny(name, " \t") {
			return nil, errors.New("a variable's name is empty, or has a space")
		}
	}
	delete(variables, backslashVariable)
	delete(variables, quoteVariable)
	return variables, nil
}

// FormatEnvFile writes a dotenv file from which ReadEnvFile gets exactly these variables.
func FormatEnvFile(variables map[string]string) (string, error) {
	var file strings.Builder
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		line, err := formatVariable(name, variables[name])
		if err != nil {
			return "", err
		}
		file.WriteString(line)
	}
	return file.String(), nil
}

// formatVariable returns the plainest spelling that reads back.
func formatVariable(name, value string) (string, error) {
	common := []string{"$", `\$`, "\n", `\n`, "\r", `\r`}
	escaped := strings.NewReplacer(append(common, `\`, `\\`, `"`, `\"`)...).Replace(value)
	indirect := strings.NewReplacer(append(common, `\`, "${"+backslashVariable+"}", `"`, "${"+quoteVariable+"}")...).Replace(value)
	spellings := []string{
		name + `="` + escaped + "\"\n",
		backslashVariable + "=\\\n" + quoteVariable + "='\"'\n" + name + `="` + indirect + "\"\n",
	}
	if !strings.ContainsAny(value, "'\n") {
		spellings = slices.Insert(spellings, 0, name+"='"+value+"'\n")
	}
	for _, spelling := range spellings {
		if read, err := parseEnvFile(spelling); err == nil && maps.Equal(read, map[string]string{name: value}) {
			return spelling, nil
		}
	}
	return "", fmt.Errorf("an env_file cannot hold the variable %q: it takes plain names, and values that are UTF-8 text", name)
}
