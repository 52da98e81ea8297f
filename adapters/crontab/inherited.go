package crontab

import (
	"slices"
	"strings"
)

// variablesAbove returns, for each position in the table and for its end, the variables that a job there would get.
func (t table) variablesAbove() [][]string {
	var variables []string
	above := make([][]string, 1, len(t.lines)+1)
	for _, line := range t.lines {
		name, value := variable(line)
		isVariable := strings.Contains(line, "=") && name != "" && !strings.ContainsAny(name, "#@* \t")
		if isVariable && name != "LOGNAME" { // cron sets that one itself
			variables = append(variables, name+"="+value)
		}
		above = append(above, slices.Clip(variables))
	}
	return above
}
