package tick

import (
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/secret"
)

// transcript says how to keep a job's output for cron to mail. It is nil unless the job has `mail: output`.
//
// An imported job has all of its variables in an env_file, whose values are hidden in what Keeptime records and sends.
// Its mail stays as cron wrote it: a plain setting that the crontab itself gives to the line is shown there.
func transcript(job adapters.Job, fromCron, secrets []string) *child.Transcript {
	if !job.MailOutput {
		return nil
	}
	isPlainSetting := func(hidden string) bool {
		given := false
		for _, variable := range fromCron {
			if name, value, _ := strings.Cut(variable, "="); value == hidden {
				if secret.Likely(name, value) {
					return false
				}
				given = true
			}
		}
		return given
	}
	return &child.Transcript{OnePipe: !delivers(job), Secrets: slices.DeleteFunc(slices.Clone(secrets), isPlainSetting)}
}
