package move

import (
	"slices"
	"strings"
	"testing"
)

func TestAnExportSaysWhetherTheJobsGoOn(t *testing.T) {
	for _, c := range []struct {
		dryRun, retired bool
		want            string
	}{
		{true, true, "Would stop this machine's jobs"},
		{true, false, "Would export"},
		{false, true, "jobs are stopped"},
		{false, false, "jobs go on running"},
	} {
		e := Exported{Archive: &Archive{Manifest: Manifest{Retired: c.retired}}}
		if got := e.Result("a.tgz", c.dryRun); !strings.Contains(got.Summary, c.want) || len(got.Details) != 0 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAnExportNamesItsProjectsAndTheSecretsLeftOut(t *testing.T) {
	e := Exported{Archive: &Archive{}, Projects: []string{"app", "web"}, LeftOut: []string{"a.env"}}
	if got := e.Result("a.tgz", false).Details; !slices.Equal(got, []string{"Obligations of: app, web", "Secret left out: a.env"}) {
		t.Errorf("got %q", got)
	}
}

func TestWhatARestoreWarnsOf(t *testing.T) {
	retired, kept := Manifest{Retired: true}, []Step{{Action: Create, Path: "new"}, {Action: Conflict, Path: "mine"}}
	for name, c := range map[string]struct {
		restore   Restore
		performed bool
		want      string // how the only warning starts, if there is one
	}{
		"a move":          {restore: Restore{Manifest: retired}},
		"a backup":        {want: "the old machine was not retired"},
		"a backup in use": {restore: Restore{InUse: true}},
		"a plan to keep":  {restore: Restore{Manifest: retired, Steps: kept}},
		"a file was kept": {Restore{Manifest: retired, Steps: kept}, true, "mine was not restored"},
	} {
		if got := c.restore.Result(c.performed).Warnings; len(got) != min(len(c.want), 1) || !strings.HasPrefix(strings.Join(got, ""), c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAPlanShowsOnlyWhatChangesOrDiffers(t *testing.T) {
	here := Folders{Home: "home", Workspace: "ops"}
	for want, r := range map[string]Restore{
		"Home: old becomes home":     {Manifest: Manifest{From: Folders{"old", "ops"}}, To: here},
		"Workspace: old becomes ops": {Manifest: Manifest{From: Folders{"home", "old"}}, To: here},
		"~ replace file":             {Steps: []Step{{Action: Same, Path: "same"}, {Action: Replace, Path: "file"}}},
		"+ create " + here.Workspace.State("runs") + " (2 files)": {
			Manifest: Manifest{From: here}, To: here, Steps: []Step{{Action: Create, name: inState + "runs/a"}, {Action: Create, name: inState + "runs/b"}},
		},
		`+ create a "rent" in store, as a-2, since its id is taken`: {Steps: []Step{{Action: Create, Path: "store", Obligation: "rent", ID: "a", NewID: "a-2"}}},
	} {
		if got := r.details(); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
