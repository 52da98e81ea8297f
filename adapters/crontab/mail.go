package crontab

import (
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/child"
)

// CanMail implements adapters.Mailer. Every cron hands its mail to sendmail.
func (h *Host) CanMail() bool {
	return child.LookIn([]string{"/usr/sbin", "/usr/lib", "/usr/bin"}, "sendmail") != ""
}

// Muted implements adapters.Mailer. A line is muted below MAILTO="". A job with no line yet is judged where it would go.
func (h *Host) Muted(jobs []adapters.Job) map[string]bool {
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
