package crontab

import (
	"strings"

	"keeptime/adapters"
)

// Variables implements adapters.VariableGiver. A line gets the variables that stand above it.
func (h *Host) Variables(job adapters.Installed) []string {
	position := h.listed.end
	entries, _ := h.listed.entries(job.Key)
	for _, e := range entries {
		if e.id == job.ID {
			position = e.index
		}
	}
	var variables []string
	for _, line := range h.listed.lines[:position] {
		name, value := variable(line)
		isVariable := strings.Contains(line, "=") && name != "" && !strings.ContainsAny(name, "#@* \t")
		if isVariable && name != "LOGNAME" { // cron sets that one itself
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}
