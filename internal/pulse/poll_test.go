package pulse

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/pulse/shared"
	"keeptime/internal/workspace"
)

// desk is Ann's installation, with Bob as her teammate and the project acme.
type desk struct {
	*Pulse
	t   *testing.T
	bob string // his inbox
}

const acme = "project: Acme\nstatus: active\ncommitments: [{what: Send the runbook}]\nnotes: mine\n"

func newDesk(t *testing.T) desk {
	root := t.TempDir()
	d := desk{t: t, bob: filepath.Join(root, "Bob Stone's files - pending"), Pulse: &Pulse{
		Config: &config.Config{Dir: workspace.Dir(t.TempDir()), Zone: time.UTC}, Clock: clock.Clock{Fixed: time.Date(2027, 1, 13, 12, 0, 0, 0, time.UTC)},
		Settings: Settings{OneDrive: root, Handle: "ann", BroadcastNew: true},
	}}
	d.must(os.Mkdir(d.bob, 0o700))
	d.must(d.Locate())
	d.write(d.path("projects", "acme.yaml"), acme)
	_, err := d.Setup(t.Context(), SetupOptions{Name: "Ann Lee"})
	d.must(err)
	return d
}

func (d desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) write(path, content string) {
	d.must(os.MkdirAll(filepath.Dir(path), 0o700))
	d.must(os.WriteFile(path, []byte(content), 0o600))
}

func (d desk) receive(name, content string) {
	d.write(filepath.Join(d.pending(), name+".yaml"), content)
}

func request(id, from string) string {
	return fmt.Sprintf("{type: agent_request, request_id: %s, from_handle: %s, task: 'How is Acme?', created_at: 2027-01-13}\n", id, from)
}

func answer(id, slug, day string) string {
	return fmt.Sprintf("{type: agent_response, request_id: %s, project_id: '%s', from_handle: bob, status: answered, result: Fine., created_at: %s}\n", id, slug, day)
}

// poll checks the kinds of the events of one poll.
func (d desk) poll(want ...EventKind) Report {
	d.t.Helper()
	report, err := d.Poll(d.t.Context())
	var got []EventKind
	for _, e := range report.Events {
		got = append(got, e.Kind)
	}
	if err != nil || !slices.Equal(got, want) {
		d.t.Fatalf("got %q, want %q; %v %q", got, want, err, report.Warnings)
	}
	return report
}

// holds checks how many files a folder has, and that together they match a pattern.
func (d desk) holds(folder string, files int, pattern string) {
	d.t.Helper()
	entries, _ := os.ReadDir(folder)
	var all []byte
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		all = append(all, data...)
	}
	if len(entries) != files || !regexp.MustCompile(pattern).Match(all) {
		d.t.Fatalf("%s has %d files, want %d with %q:\n%s", filepath.Base(folder), len(entries), files, pattern, all)
	}
}

func (d desk) share(options ShareOptions) Shared {
	d.t.Helper()
	options.Slug = "acme"
	result, err := d.Share(d.t.Context(), options)
	d.must(err)
	return result
}

func (d desk) previews(pattern string) {
	d.t.Helper()
	preview, err := d.Preview(d.t.Context(), "What is outstanding?", "acme")
	if err != nil || !regexp.MustCompile(pattern).MatchString(preview.Answer.Result) {
		d.t.Fatalf("got %q, want %q; %v", preview.Answer.Result, pattern, err)
	}
}

func TestEachQuestionGetsOneReply(t *testing.T) {
	d := newDesk(t)
	d.share(ShareOptions{Always: true})
	d.receive("a", request("q1", "bob"))
	d.receive("b", request("q1", "bob"))
	d.DryRun = true
	d.poll(Answered)
	d.holds(d.bob, 0, "")
	d.DryRun = false
	d.poll(Answered, CopyFiled)
	d.holds(d.bob, 1, "Status of Acme: active")
	d.holds(d.pending(), 0, "")
	d.holds(d.completed(), 3, "")
	d.receive("c", strings.Replace(request("q1", "bob"), "How is", "Who leads", 1))
	d.receive("old", strings.Replace(request("q2", "bob"), "2027-01-13", "2026-12-13", 1))
	d.poll(Answered, OldFiled)
	d.holds(d.bob, 2, "")
	d.poll()
	if log, err := d.Log(1); err != nil || log.Total != 2 || len(log.Entries) != 1 || !log.Entries[0].Sent {
		t.Errorf("got %+v, %v", log, err)
	}
}

func TestADraftLeavesOnlyAsItWasShown(t *testing.T) {
	d := newDesk(t)
	d.receive("a", request("q1", "bob"))
	d.poll(Answered)
	d.holds(d.bob, 1, "status: no_context")
	t.Setenv(workspace.EnvJob, "a:job")
	_, approveErr := d.Approve(t.Context(), Ref{ID: "q1"}, "")
	if _, err := d.Share(t.Context(), ShareOptions{Always: true}); err == nil || approveErr == nil {
		t.Fatal("a job has agreed for the owner")
	}
	t.Setenv(workspace.EnvJob, "")
	d.write(d.path("projects", "acme.yaml"), strings.Replace(acme, "active", "paused", 1))
	report, err := d.Approve(t.Context(), Ref{ID: "q1"}, "")
	if err == nil {
		t.Fatal("a draft that has changed was sent")
	}
	code := report.Events[0].Draft.Code()
	_, err = d.Approve(t.Context(), Ref{ID: "q1"}, code)
	d.must(err)
	_, _ = d.Approve(t.Context(), Ref{ID: "q1"}, code) // it is no longer open
	d.holds(d.bob, 2, "paused")
	d.holds(d.local("drafts"), 0, "")
}

func TestAHeldReplyIsMadeAnewUnlessItIsTheOwners(t *testing.T) {
	d := newDesk(t)
	d.share(ShareOptions{Lines: "On track."})
	d.receive("a", request("q1", "cy"))
	d.poll(ReplyHeld)
	_, err := d.Reply(t.Context(), Ref{ID: "q1"}, shared.Answer{Status: shared.Answered, Result: "Call me."})
	d.must(err)
	_, err = d.Unshare(t.Context(), "acme")
	d.must(err)
	cy := filepath.Join(d.root, "Cy Dunn's files - pending")
	d.must(os.Mkdir(cy, 0o700))
	d.poll(HeldReplySent, HeldReplySent)
	d.holds(cy, 2, "Call me")
	d.holds(cy, 2, "no_context")
	d.holds(d.bob, 0, "")
}

func TestAStagedReplyIsNotSentTwice(t *testing.T) {
	d := newDesk(t)
	d.must(d.outbox("key", staged).Save(outgoing{To: "bob", FileName: "r.yaml", Content: response}))
	d.poll(HeldReplySent)
	d.holds(d.bob, 0, "")
}

func TestTheOwnerIsToldBeforeAMessageIsFiled(t *testing.T) {
	d := newDesk(t)
	d.Announcer.Dir, d.Announcer.Clock, d.Announcer.Active = d.Config.Dir, d.Clock, true
	d.receive("a", request("q1", "bob"))
	d.receive("b", answer("a1", "", "2027-01-13"))
	d.poll(Answered, AnswerShown)
	d.Settings.Answers = AnswerManual
	d.receive("c", request("q2", "bob"))
	d.poll(QuestionWaits)
	d.poll(QuestionWaits)
	d.holds(d.bob, 1, "")
	if in, err := d.Inbox(t.Context()); err != nil || len(in.Messages) != 1 || len(in.Drafts) != 1 {
		t.Errorf("got %+v, %v", in, err)
	}
	if waiting, err := delivery.Waiting(d.Config.Dir); err != nil || len(waiting) != 3 {
		t.Errorf("got %+v, %v", waiting, err)
	}
	d.must(os.RemoveAll(d.Config.Dir.State("queue")))
	d.Clock.Fixed = d.Clock.Fixed.Add(2 * longestWait)
	d.poll(QuestionWaits)
	if waiting, _ := delivery.Waiting(d.Config.Dir); len(waiting) != 0 {
		t.Errorf("the owner was told again: %+v", waiting)
	}
}

func TestAnswersReachTheirProject(t *testing.T) {
	d := newDesk(t)
	d.Settings.BroadcastNew = false
	d.receive("a", answer("a1", "acme", "2027-01-13T10:00:00Z"))
	d.receive("b", answer("a2", "atlas", "2027-01-13T11:00:00Z"))
	d.poll(AnswerRecorded, AnswerOrphaned)
	d.receive("a", answer("a1", "acme", "2027-01-13T10:00:00Z"))
	d.receive("late", answer("a3", "acme", "2027-01-13T09:00:00Z"))
	d.poll(AnswerOutranked, CopyFiled)
	d.write(d.path("projects", "atlas.yaml"), "team_context: no list\n")
	d.poll()
	d.holds(d.orphans(), 1, "atlas")
	d.write(d.path("projects", "atlas.yaml"), "status: new\n")
	d.poll(AnswerRecorded)
	d.holds(d.orphans(), 0, "")
}

func TestAnIncompleteFileWaitsForSync(t *testing.T) {
	d := newDesk(t)
	d.receive("cut", "type: agent_request\nrequest_id: q\nfrom_handle: bob\ntask: Tell me ab")
	d.receive("empty", "")
	d.receive("theirs", "type: digest\n")
	if report := d.poll(); len(report.Warnings) != 0 {
		t.Errorf("at first: got %q", report.Warnings)
	}
	d.Clock.Fixed = d.Clock.Fixed.Add(syncGrace)
	if report := d.poll(Answered); len(report.Warnings) != 1 {
		t.Errorf("later: got %q", report.Warnings)
	}
	d.holds(d.pending(), 2, "digest")
}

func TestApprovedTextStaysAsApproved(t *testing.T) {
	d, file := newDesk(t), func(d desk) string { return d.path("projects", "acme.yaml") }
	digest := shared.Digest(d.share(ShareOptions{}).Drafts...)
	d.share(ShareOptions{Review: func(draft shared.Text) (shared.Text, bool, error) { return draft, false, nil }})
	if _, err := d.Share(t.Context(), ShareOptions{Slug: "acme", Accept: "another"}); err == nil {
		t.Error("a wrong digest was accepted")
	}
	d.previews("nothing shared")
	d.share(ShareOptions{Accept: digest})
	d.write(file(d), strings.Replace(acme, "active", "paused", 1))
	d.poll(TextOutdated)
	d.poll()
	d.previews("active\n.*runbook")
	d.write(file(d), strings.Replace(acme, "runbook", "runbook, share: false", 1))
	d.previews(`active\n\(As approved`)
	d.write(file(d), acme+"private: true\n")
	d.poll(ShareEnded)
	if _, err := d.Share(t.Context(), ShareOptions{Slug: "acme", Always: true}); err == nil {
		t.Error("a private project was shared")
	}
	d.write(file(d), acme)
	d.previews("nothing shared")
}

func TestAnOpenProjectFollowsOnlyAWholeFile(t *testing.T) {
	d := newDesk(t)
	file, paused := d.path("projects", "acme.yaml"), strings.Replace(acme, "active", "paused", 1)
	d.share(ShareOptions{Always: true})
	d.write(file, strings.TrimSuffix(paused, "notes: mine\n"))
	d.previews("runbook$")
	d.write(file, paused)
	d.previews("paused")
	d.write(d.path("projects", "acme-LAPTOP.yaml"), acme)
	d.previews("runbook$")
}

func TestAPrivateProjectIsNeverNamed(t *testing.T) {
	d := newDesk(t)
	d.write(d.path("projects", "acme.yaml"), acme+"share: false\n")
	if _, err := d.Ask(t.Context(), Question{Text: "Advice?", Project: "acme"}); err != nil {
		t.Fatal(err)
	}
	d.holds(d.bob, 1, `project_id: ""`)
	d.holds(d.path("projects"), 1, "relevance: pending")
	d.receive("a", answer(readMessages(d.bob)[0].RequestID, "", "2027-01-13"))
	d.receive("b", request("q1", "bob"))
	if events := d.poll(AnswerRecorded, Answered).Events; events[0].Question != "Advice?" || events[1].Draft.Text != "" {
		t.Errorf("got %+v", events)
	}
}

func TestOptInKeepsAProjectOutOfDrafts(t *testing.T) {
	d := newDesk(t)
	d.Settings.OptIn = true
	for content, want := range map[string]int{acme: 0, acme + "share: true\n": 1} {
		d.write(d.path("projects", "acme.yaml"), content)
		if result, err := d.Share(t.Context(), ShareOptions{}); err != nil || len(result.Drafts) != want {
			t.Errorf("got %+v, %v", result, err)
		}
	}
}

func TestANewProjectIsAskedAboutOnce(t *testing.T) {
	d := newDesk(t)
	d.write(d.path("projects", "atlas.yaml"), "status: new\n")
	d.write(d.path("projects", "onyx.yaml"), "share: false\n")
	draft := d.poll(DraftOffered).Events[0].Draft
	d.poll()
	d.holds(d.bob, 0, "")
	for range 2 { // as after a crash that kept the draft
		d.must(d.draftFile(draft.key).Save(draft))
		_, err := d.Approve(t.Context(), Ref{ID: draft.ID}, "")
		d.must(err)
		d.holds(d.bob, 1, "What do you know about atlas")
	}
	for i := range maxNewProjects + 1 {
		d.write(d.path("projects", fmt.Sprint("p", i, ".yaml")), "status: new\n")
	}
	d.poll()
}

func TestAFoldedMarkStillCounts(t *testing.T) {
	d := newDesk(t)
	d.receive("a", request("q1", "bob"))
	d.must(d.fold([]string{readMessages(d.pending())[0].key()}))
	d.poll(CopyFiled)
	d.write(d.private("folded", keyOf("whole")), "wh")
	d.receive("b", request("q2", "bob"))
	if _, err := d.Poll(t.Context()); err == nil {
		t.Error("a half-synced list of marks was trusted")
	}
	d.holds(d.bob, 0, "")
}

func TestAnEarlierHomeIsUpgradedOnce(t *testing.T) {
	d := newDesk(t)
	d.must(d.stateFile().Save(state{Handle: "ann"}))
	d.write(d.path("projects", "acme.yaml"), acme+"sensitivity: high\n")
	d.receive("a", request("q1", "bob"))
	d.must(fileAt[outgoing](d.Pulse, d.private("done", readMessages(d.pending())[0].idKey())).Save(outgoing{Question: "How is Acme?"}))
	d.receive("b", strings.Replace(request("q1", "bob"), "How is", "Who leads", 1))
	d.must(d.outbox("owners", held).Save(outgoing{To: "bob", FileName: "a.yaml", Content: response}))
	d.must(d.outbox("unapproved", held).Save(outgoing{To: "bob", FileName: "b.yaml", Project: "acme", Content: request("q2", "ann")}))
	if events := d.poll(HeldReplySent, NothingApproved, CopyFiled, Answered).Events; events[3].Draft.Text != "" {
		t.Errorf("a project that was private has the draft %q", events[3].Draft.Text)
	}
	d.holds(d.bob, 2, "one\n  two")
	if s, err := d.load(); err != nil || s.homeNeedsUpgrade() || s.recordNeedsUpgrade() {
		t.Errorf("the upgrade would run again: %v", err)
	}
}

func TestWhoIsATeammate(t *testing.T) {
	d := newDesk(t)
	for _, folder := range []string{"Ann Lee's files - pending", "Beta Tester's files - pending", "Cy Young's files - jobs/pending", "Bob Roe's files - pending"} {
		d.must(os.MkdirAll(filepath.Join(d.root, folder), 0o700))
	}
	team, err := d.Teammates()
	if err != nil || !slices.Equal(handlesOf(team.Members), []string{"bob", "bob", "cy"}) || team.Members[0].OverShared || !team.Members[2].OverShared {
		t.Fatalf("got %+v, %v", team, err)
	}
	for who, want := range map[string]int{"": 3, "Cy": 1, "stone": 1, "bob": 0, "dee": 0} {
		if found, _ := team.recipients(who); len(found) != want {
			t.Errorf("%q: got %+v", who, found)
		}
	}
	d.receive("a", request("q1", "bob"))
	d.poll(ReplyHeld)
	d.holds(d.bob, 0, "")
}

func TestAFailedPollIsNotQuiet(t *testing.T) {
	if result, _ := (Renderer{}).Poll(Report{}, errors.New("disk error")); result.Summary+result.Text != "" {
		t.Errorf("got %+v", result)
	}
}

func TestADraftNeverWaitsInTheOutbox(t *testing.T) {
	d := newDesk(t)
	d.receive("a", request("q1", "cy"))
	d.poll(ReplyHeld)
	if _, err := d.Approve(t.Context(), Ref{ID: "q1"}, ""); err == nil {
		t.Error("a draft for someone who cannot be reached was approved")
	}
	d.holds(d.private("outbox"), 1, "no_context")
}

func TestARefNamesOneRequest(t *testing.T) {
	m := Message{Request: shared.Request{Type: typeRequest, RequestID: "abcdef12-3456", From: "bob"}}
	for ref, want := range map[Ref]bool{
		{"abcdef12-3456", ""}: true, {"abcdef12", "Bob"}: true, {m.key()[:keyPrefix], ""}: true, {"abcdef1", ""}: false, {"abcdef12", "cy"}: false,
	} {
		if ref.names(m) != want {
			t.Errorf("%+v: want %t", ref, want)
		}
	}
}

func TestAQuestionWaitsForAnOpenProjectsFile(t *testing.T) {
	d := newDesk(t)
	d.share(ShareOptions{Always: true})
	d.write(d.path("projects", "acme.yaml"), "{")
	d.receive("a", request("q1", "bob"))
	if report := d.poll(); report.Waiting != 1 {
		t.Errorf("got %+v", report)
	}
	d.must(os.Remove(d.path("projects", "acme.yaml")))
	d.poll(ShareEnded, Answered)
	d.holds(d.bob, 1, "no_context")
}

func TestOnlyTheOldestMarksAreFolded(t *testing.T) {
	d := newDesk(t)
	oldest := d.private("done", keyOf("oldest"))
	d.write(oldest, "")
	d.must(os.Chtimes(oldest, time.Time{}, time.Unix(1, 0)))
	d.write(d.private("newer"), "")
	for i := range 2 * marksKept {
		d.must(os.Link(d.private("newer"), d.private("done", keyOf(strconv.Itoa(i)))))
	}
	d.must(d.trimMarks())
	d.holds(d.private("done"), marksKept, "")
	d.holds(d.private("folded"), 1, "^"+keyOf("oldest"))
}

func TestSetupMovesLegacyFilesAndDeletesOnlyIfAsked(t *testing.T) {
	d := newDesk(t)
	d.receive("a", "ours")
	d.write(filepath.Join(d.legacy(), "jobs", "pending", "a.yaml"), "legacy")
	for _, remove := range []bool{false, true} {
		_, err := d.Setup(t.Context(), SetupOptions{Name: "Ann Lee", RemoveLegacy: remove})
		if d.holds(d.pending(), 2, "legacyours"); err != nil || isFolder(d.legacy()) == remove {
			t.Errorf("remove is %t: %v", remove, err)
		}
	}
	if len(Unattended(d.Config, d.Settings)) != 1 {
		t.Error("that no job polls went unnoticed")
	}
}

func TestShareAllOffersOnlyWhatHasChanged(t *testing.T) {
	d := newDesk(t)
	offers := func(want int) {
		t.Helper()
		if result, err := d.Share(t.Context(), ShareOptions{}); err != nil || len(result.Drafts) != want {
			t.Errorf("got %+v, %v", result, err)
		}
	}
	d.share(ShareOptions{Lines: "On track."})
	offers(0)
	d.write(d.path("projects", "acme.yaml"), "status: paused\n")
	offers(1)
	d.share(ShareOptions{Always: true})
	d.write(d.path("projects", "acme.yaml"), acme)
	offers(0)
}
