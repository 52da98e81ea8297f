package openclaw_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
)

const (
	token       = "s3cret-token"
	created     = `{"created": true}`
	rateLimited = `{"ok": false, "error": {"message": "rate limit exceeded", "retryable": true, "retryAfterMs": 20}}`
)

// fakeScript plays faults that a real gateway cannot be made to have. It gives its replies in turn.
const fakeScript = `#!/bin/sh
cd "${0%/*}"
if [ "$3" = cron.status ]; then echo '{"enabled": true}'; exit; fi
printf '%s\n' "$*" >>calls
reply=reply$(($(wc -l <calls)))
cat "$reply" || exit 1
! grep -q '^{"ok": false, "error": {' "$reply"
`

type fakeHost struct {
	*openclaw.Host
	dir      string
	progress []string
}

func newFake(t *testing.T, replies ...string) *fakeHost {
	t.Helper()
	fake := &fakeHost{dir: t.TempDir()}
	err := os.WriteFile(filepath.Join(fake.dir, "openclaw"), []byte(fakeScript), 0o700)
	for i, reply := range replies {
		err = errors.Join(err, os.WriteFile(filepath.Join(fake.dir, fmt.Sprint("reply", i+1)), []byte(reply), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	fake.Host = openclaw.New(openclaw.Options{
		Path: []string{fake.dir}, Token: token, Progress: func(line string) { fake.progress = append(fake.progress, line) },
	})
	return fake
}

func (f *fakeHost) calls() []string {
	calls, _ := os.ReadFile(filepath.Join(f.dir, "calls"))
	return strings.Split(strings.TrimSpace(string(calls)), "\n")
}

func (f *fakeHost) listOne(t *testing.T) adapters.Installed {
	t.Helper()
	listing, err := f.List(t.Context(), "k:main:")
	if err != nil || len(listing.Jobs) != 1 {
		t.Fatalf("the listing gave %+v, %v", listing, err)
	}
	return listing.Jobs[0]
}

func listingOf(fields string) string {
	return `{"total": 1, "jobs": [{"id": "1", "declarationKey": "k:main:a", ` + fields + `}]}`
}

func creations(names ...string) []adapters.Change {
	var changes []adapters.Change
	for _, name := range names {
		job := adapters.Job{Key: "k:main:" + name, Command: []string{"true"}, Delivery: adapters.Delivery{Channel: "telegram", To: "telegram:" + chat}}
		changes = append(changes, adapters.Change{Action: adapters.Create, Key: job.Key, New: job})
	}
	return changes
}

func TestADoubtfulListingIsAnError(t *testing.T) {
	for reply, want := range map[string]string{
		`{"ok": false, "error": {"message": "store\nlocked"}}`:                             "store locked",
		`{"ok": false, "error": "with exit 0", "jobs": []}`:                                "with exit 0",
		`{"ok": false, "error": {"message": "Gateway not reachable at ws://x.\nSource:"}}`: "openclaw gateway run",
		`{"jobs": [], "total": 0, "hasMore": true}`:                                        "cut off",
		`{"jobs": [{}], "total": 3}`:                                                       "1 of 3 jobs",
		`{"jobs": {}}`:                                                                     "unreadable",
		`{"jobs": null}`:                                                                   `no "jobs"`,
		`{}`:                                                                               `no "jobs"`,
		`null`:                                                                             `no "jobs"`,
		`{"jobs": [{"id": "1"`:                                                             "JSON",
		`[]`:                                                                               "JSON",
		`Segmentation fault`:                                                               "JSON",
		``:                                                                                 "JSON",
		listingOf(`"payload": {"argv": 7}`):                                                "k:main:a",
		`{"jobs": [{"declarationKey": "k:main:a"}]}`: "no id",
	} {
		_, err := newFake(t, reply).List(t.Context(), "k:main:")
		expectError(t, err, want)
	}
}

func TestForeignJobsMayHaveAnyShape(t *testing.T) {
	newFake(t, `{"total": 6, "jobs": [null, 7, {"declarationKey": {}}, {"id": [], "payload": "x"},
		{"declarationKey": "k:mainly:a", "schedule": 1}, {"id": "1", "declarationKey": "k:main:a"}]}`).listOne(t)
}

func TestAMissingProgramIsNamed(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "nodeless"), []byte("#!/usr/bin/env no-such-node\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"no-such-openclaw": "npm install", filepath.Join(dir, "absent"): "npm install", filepath.Join(dir, "nodeless"): "Node 24",
	} {
		_, err := openclaw.New(openclaw.Options{Command: command}).List(t.Context(), "k:")
		expectError(t, err, want)
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	fake := newFake(t, created, rateLimited, rateLimited, created)
	if done, err := fake.Apply(t.Context(), creations("a", "b")); done != 2 || err != nil || len(fake.progress) != 2 {
		t.Errorf("made %d changes: %v; progress %q", done, err, fake.progress)
	}
	if calls := fake.calls(); calls[1] != calls[3] || strings.Contains(fmt.Sprint(calls), token) {
		t.Errorf("the calls were %q", calls)
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fake := newFake(t, strings.Replace(rateLimited, "20", "60000", 1))
	host := openclaw.New(openclaw.Options{Path: []string{fake.dir}, Progress: func(string) { cancel() }})
	if _, err := host.Apply(ctx, creations("a")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnApplyStopsAtTheFirstFailureAndKeepsSecrets(t *testing.T) {
	fake := newFake(t, created, `{"ok": false, "error": {"message": "no chat `+chat+` for `+token+`"}}`, created)
	done, err := fake.Apply(t.Context(), creations("a", "b", "c"))
	expectError(t, err, "cannot create k:main:b: no chat [hidden] for [hidden]")
	if done != 1 || len(fake.calls()) != 2 {
		t.Errorf("made %d changes in the calls %q", done, fake.calls())
	}
}

func TestAJobThatCameOrWentMeanwhileIsStale(t *testing.T) {
	for reply, action := range map[string]adapters.Action{
		`{"created": false, "updated": true}`:                                 adapters.Create,
		`{"ok": false, "error": {"details": {"code": "CRON_JOB_NOT_FOUND"}}}`: adapters.Remove,
	} {
		if _, err := newFake(t, reply).Apply(t.Context(), []adapters.Change{{Action: action}}); !errors.Is(err, adapters.ErrStale) {
			t.Errorf("%s gave %v", action, err)
		}
	}
}

func TestAnUnconfirmedWriteIsAnError(t *testing.T) {
	for _, action := range []adapters.Action{adapters.Create, adapters.Update, adapters.Remove} {
		_, err := newFake(t, `{}`).Apply(t.Context(), []adapters.Change{{Action: action, Old: adapters.Installed{ID: "1"}}})
		expectError(t, err, "does not confirm")
	}
}

func TestAnAutoDisabledJobCanConvergeOnDisabled(t *testing.T) {
	fake := newFake(t, listingOf(`"state": {"nextRunAtMs": 5, "autoDisabled": {"reason": "consecutive-failures"}}`),
		`{"id": "1", "configRevision": "placeholder"}`, `{"id": "1"}`)
	job := fake.listOne(t)
	if state, _, err := fake.Runs(t.Context(), job, adapters.Want{}); err != nil || !state.AutoDisabled || !state.Due.IsZero() || state.Last != nil {
		t.Errorf("the state is %+v, %v", state, err)
	}
	_, err := fake.Apply(t.Context(), []adapters.Change{{Action: adapters.Update, Old: job, New: job.Job}})
	if calls := fake.calls(); err != nil || !strings.Contains(calls[1], `"enabled":true`) || !strings.Contains(calls[2], `"placeholder"`) {
		t.Errorf("got %v from the calls %q", err, calls)
	}
}

// The states are those of a real gateway, cut down.
func TestStateTellsHowARunEnded(t *testing.T) {
	for fields, want := range map[string]adapters.Outcome{
		`"lastRunStatus": "error", "lastError": "command timed out"`:                                             adapters.TimedOut,
		`"lastRunStatus": "error", "lastError": "cron: job interrupted by gateway restart"`:                      adapters.Interrupted,
		`"lastRunStatus": "error", "lastDiagnostics": {"entries": [{"message": "command failed to start: no"}]}`: adapters.NotStarted,
		`"lastRunStatus": "skipped"`:              adapters.Skipped,
		`"lastRunStatus": "ok", "runningAtMs": 9`: adapters.Running,
		`"lastRunStatus": "ok", "lastDeliveryError": "chat not found (chat_id=` + chat + `)"`: adapters.OK,
	} {
		fake := newFake(t, listingOf(`"state": {"lastRunAtMs": 1, `+fields+`}`))
		state, _, err := fake.Runs(t.Context(), fake.listOne(t), adapters.Want{})
		if err != nil || state.Last.Outcome != want || strings.Contains(state.Last.DeliveryError, chat) {
			t.Errorf("%s gave %+v, %v", fields, state.Last, err)
		}
	}
}

func TestARunOfARunningJobIsSkipped(t *testing.T) {
	run, err := newFake(t, `{"ok": true, "ran": false, "reason": "already-running"}`).Run(t.Context(), adapters.Installed{})
	if err != nil || run.Outcome != adapters.Skipped {
		t.Errorf("got %+v, %v", run, err)
	}
}

func TestAConfigurationThatIsNotValidIsAnError(t *testing.T) {
	_, _, err := newFake(t, `{"valid": false}`).CheckHeartbeat(t.Context(), "main")
	expectError(t, err, "not valid")
}

func TestWhatIsDueAndWhatWentWell(t *testing.T) {
	for state, want := range map[string][3]int64{ // due, last success, failures
		`"nextRunAtMs": 9, "lastRunAtMs": 5, "lastRunStatus": "ok"`:                            {9, 5, 0},
		`"nextRunAtMs": 9, "runningAtMs": 9`:                                                   {0, 0, 0},
		`"nextRunAtMs": 9, "lastRunAtMs": 5, "lastRunStatus": "error", "consecutiveErrors": 2`: {9, 0, 2},
	} {
		fake := newFake(t, listingOf(`"enabled": true, "state": {`+state+`}`))
		got, _, err := fake.Runs(t.Context(), fake.listOne(t), adapters.Want{})
		if err != nil || [3]int64{max(0, got.Due.UnixMilli()), max(0, got.LastSuccess.UnixMilli()), int64(got.Failures)} != want {
			t.Errorf("%s gave %+v, %v", state, got, err)
		}
	}
}

func TestAListingAfterAWriteIsFresh(t *testing.T) {
	fake := newFake(t, listingOf(`"name": "a"`), `{"removed": true}`, `{"jobs": [{"id": "2"}]}`)
	_, err := fake.Apply(t.Context(), []adapters.Change{{Action: adapters.Remove, Old: fake.listOne(t)}})
	if found, foreignErr := fake.Foreign(t.Context()); err != nil || len(found) != 1 {
		t.Errorf("got %+v, %v, %v", found, err, foreignErr)
	}
}

func TestACreatedJobRepeatsNoSlotThatAnotherHostServed(t *testing.T) {
	// The gateway delays the job with the id 1 by this much of its hour of jitter.
	const delay = 0x6b86b273 % 3_600_000
	noon := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	reply := fmt.Sprintf(`{"created": true, "job": {"id": "1", "state": {"nextRunAtMs": %d}}}`, noon.UnixMilli()+delay)
	for served, isPutOff := range map[time.Time]bool{{}: false, noon.Add(-time.Second): false, noon: true, noon.Add(time.Minute): true} {
		fake, changes := newFake(t, reply, `{"id": "1"}`), creations("a")
		changes[0].Served, changes[0].New.Cron, changes[0].New.Zone, changes[0].New.Jitter = served, "0 12 * * *", "UTC", time.Hour
		_, err := fake.Apply(t.Context(), changes)
		calls := fake.calls()
		tomorrow := fmt.Sprintf(`"nextRunAtMs":%d`, noon.AddDate(0, 0, 1).UnixMilli()+delay)
		if err != nil || (len(calls) == 2) != isPutOff || strings.Contains(calls[len(calls)-1], tomorrow) != isPutOff {
			t.Errorf("served until %s: got %q, %v", served, calls, err)
		}
	}
}
