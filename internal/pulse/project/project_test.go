package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTextOfAProject(t *testing.T) {
	const acme = "project: Acme\nstatus: active\nsummary: Moving the billing.\n"
	for name, c := range map[string]struct {
		files      map[string]string
		has, lacks string
		isPrivate  bool
	}{
		"a marker as an item of its own": {files: map[string]string{"acme": acme + "commitments:\n- what: Agree terms\n- share: false\n"}, has: "Status of Acme", lacks: "terms"},
		"an unknown switch":              {files: map[string]string{"acme": acme + "timeline: [{event: Terms, secret: true}, {event: Demo}]\n"}, has: "Demo", lacks: "Terms"},
		"a teammate's answer":            {files: map[string]string{"acme": acme + "timeline: [{event: '[TEAM] bob: Terms'}]\n"}, has: "billing", lacks: "Terms"},
		"pronouns":                       {files: map[string]string{"acme": "summary: You told Mir Ali. Du auch.\n"}, has: "Summary: You told Mir Ali. Du auch."},
		"finished commitments": {
			files: map[string]string{"acme": "commitments: [{what: Plan, status: Done.}, {what: Demo, done: true}, {what: Runbook, status: not done}]"},
			has:   "Closed commitment: Plan (Done.)\nClosed commitment: Demo (done)\nOpen commitment: Runbook (not done)",
		},
		"a marker in a conflict copy": {files: map[string]string{"acme": acme, "acme-laptop": "project: Acme Billing\nsummary: Moving the billing.\nshare: false\n"}, isPrivate: true},
		"a marker on another project": {files: map[string]string{"acme": acme, "acme-renewal": "project: Acme Renewal\nsummary: New terms.\nshare: false\n"}, has: "billing"},
		"a marker that is a sentence": {files: map[string]string{"acme": acme + "share: ask me first\n"}, isPrivate: true},
	} {
		var paths []string
		dir := t.TempDir()
		for slug, content := range c.files {
			paths = append(paths, filepath.Join(dir, slug+".yaml"))
			if err := os.WriteFile(paths[len(paths)-1], []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		folder := NewFolder(paths)
		form, isPrivate := folder.Text(folder.Get("acme")).Form(), folder.Marker(folder.Get("acme")) != ""
		if isPrivate != c.isPrivate || !strings.Contains(form, c.has) || c.lacks != "" && strings.Contains(form, c.lacks) {
			t.Errorf("%s: private is %t, and the text is\n%s", name, isPrivate, form)
		}
	}
}

func TestEarlierMarkers(t *testing.T) {
	marked := []string{
		"do_not_share: true", "no_share: true", "dont_share: true", "hidden: true", "privacy: private", "access: restricted", "visibility: internal",
		"confidentiality: high", "audience: me", "category: hr", "teilen: nein", "shared:", "public: false", "is_confidential: true", "internal: true",
		"pulse: {share: false}", "meta: {private: true}", "labels: [confidential]", "tag: private", "tags: [personal]", "tags: [do-not-share]",
		"status: confidential", "project: '[CONFIDENTIAL] Acme'", "timeline: [{event: The code is 8812, visibility: private}]",
	}
	plain := []string{
		"share: true", "summary: A private cloud for the legal team", "tags: [cloud, shared-services]", "type: engagement",
		"commitments: [{what: Terms, share: false}, {what: Plan, due_confidence: inferred, source: shared notes}]",
	}
	for _, line := range slices.Concat(marked, plain) {
		var p Project
		if err := p.parse([]byte("risk_level: low\n" + line + "\n")); err != nil || p.MayHaveEarlierMarker() != slices.Contains(marked, line) {
			t.Errorf("%s: got %t, %v", line, p.MayHaveEarlierMarker(), err)
		}
	}
}

func TestEveryStartOfAFileLooksCut(t *testing.T) {
	const file = "project: Acme\nstatus: active\ncommitments:\n  - what: Agree terms\n    share: false\n"
	shape := func(content string) (Shape, error) {
		var p Project
		err := p.parse([]byte(content))
		return p.Shape, err
	}
	whole, _ := shape(file)
	for end := range len(file) {
		if part, err := shape(file[:end]); err == nil && !part.LooksCut(whole) {
			t.Errorf("%q passes for whole", file[:end])
		}
	}
	if edited, _ := shape(strings.Replace(file, "active", "paused", 1)); edited.LooksCut(whole) {
		t.Error("an edit looks like a cut")
	}
}
