package crontab

import (
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/child"
)

// hasSendmail reports whether cron can send mail. Every cron hands its mail to sendmail.
func hasSendmail() bool {
	return child.LookIn([]string{"/usr/sbin", "/usr/lib", "/usr/bin"}, "sendmail") != ""
}

// muted reports by key whether a line stands below MAILTO="". A job with no line yet is judged where it would go.
func (h *Host) muted(jobs []adapters.Job) map[string]bool {
	isMuted := []bool{false} // by the index of a line
	for _, line := range h.listed.lines {
		muted := isMuted[len(isMuted)-1]
		if name, value := variable(line); name == "MAILTO" {
			muted = value == ""
		}
		isMuted = append(isMuted, muted)
	}
	if !slices.Contains(isMuted, true) {
		return nil
	}
	muted := map[string]bool{}
	for _, job := range jobs {
		muted[job.Key] = isMuted[h.listed.end]
	}
	entries, _ := h.listed.entries("")
	for _, e := range entries {
		muted[e.job.Key] = isMuted[e.index]
	}
	return muted
}
