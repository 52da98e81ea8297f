package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/store"
	"keeptime/internal/obligation/watch"
)

// Add creates an obligation.
func Add(ctx context.Context, c obligation.Checker, f Fields) (Detail, error) {
	ownerZone := c.Now().Location()
	c, err := f.inZone(c)
	if err != nil {
		return Detail{}, err
	}
	o, err := create(f, c.Now())
	if err != nil {
		return Detail{}, err
	}
	added, err := insert(ctx, c, o)
	added.OwnerZone = ownerZone
	return added, err
}

// AddEntry creates an obligation from one entry in the store's own form, as YAML or JSON.
func AddEntry(ctx context.Context, c obligation.Checker, entry []byte) (Detail, error) {
	o, err := store.ParseNew("stdin", entry, c.Now())
	if err != nil {
		return Detail{}, err
	}
	o.Created, o.Condition = cmp.Or(o.Created, c.Now()), o.Condition.StartedAt(c.Now())
	return insert(ctx, c, o)
}

// HandoffRequest names a task that has been handed off, by its branch.
type HandoffRequest struct {
	TaskKey string `json:"task_key"`
	Repo    string `json:"repo,omitempty"`
}

var taskKey = text.Pattern(`^\w[\w./+@-]*$`)

// Handoff creates the watch that tells of a review or a merge on a task's branch.
func Handoff(ctx context.Context, c obligation.Checker, r HandoffRequest) (Detail, error) {
	if !taskKey().MatchString(r.TaskKey) {
		return Detail{}, fmt.Errorf("%q is not a task key; it names a branch, such as PROJ-1234 or feature/login", r.TaskKey)
	}
	return Add(ctx, c, Fields{
		Name:      new("handoff-watch-" + r.TaskKey),
		CreatedBy: new(watch.HandoffCreator),
		DedupKey:  new(watch.HandoffKeyPrefix + r.TaskKey),
		Repo:      &r.Repo,
		GH:        new("gh pr list --head " + r.TaskKey + " --json reviewDecision,state,title,url"),
		Predicate: new(`state == "MERGED" OR reviewDecision == "APPROVED" OR reviewDecision == "CHANGES_REQUESTED"`),
		Message:   new(watch.HandoffMessage(r.TaskKey, language.English)),
		Expires:   new("+14d"),
	})
}

// insert fills in what a new obligation still lacks, validates it and stores it.
func insert(ctx context.Context, c obligation.Checker, o *store.Obligation) (Detail, error) {
	if len(c.Stores) != 1 {
		return Detail{}, errors.New("an obligation belongs to one project; name it with --project")
	}
	s := c.Stores[0]
	o.Name = cmp.Or(o.Name, nameFrom(cmp.Or(o.Action.Message, o.Action.Skill, o.Condition.Query)))
	o.CreatedBy = cmp.Or(o.CreatedBy, "user")
	o.Action.Message = cmp.Or(o.Action.Message, o.Name)
	if o.Condition = o.Condition.WithCheckout(findCheckout(ctx, s, o.Condition)); o.Condition.LacksRepo() {
		return Detail{}, errors.New("which repository? This folder is not a checkout of one, so give --repo OWNER/NAME")
	}
	if err := cmp.Or(validate(o, c.Now()), permit(c, nil, o)); err != nil {
		return Detail{}, err
	}
	var tracked obligation.Report
	c.Track(ctx, s, false, &tracked) // the new entry would hide a loss
	if err := s.Add(ctx, c.View(s), o); err != nil {
		return Detail{Warnings: tracked.Warnings}, err
	}
	c.Track(ctx, s, true, &tracked)
	added := describe(c, &store.File{Store: s}, o)
	added.Warnings = append(tracked.Warnings, added.Warnings...)
	if o.Action.Kind != store.Notify && len(c.Settings.SkillCommand) == 0 {
		added.Warnings = append(added.Warnings, "its action cannot run: "+obligation.ErrNoSkillCommand.Error())
	}
	return added, nil
}

func permit(c obligation.Checker, before, after *store.Obligation) error {
	if c.Permit == nil {
		return nil
	}
	return c.Permit(before, after)
}

// nameFrom makes a name of the first six words of a text.
func nameFrom(s string) string {
	words := strings.Split(watch.Slug(s), "-")
	return cmp.Or(strings.Join(words[:min(6, len(words))], "-"), "reminder")
}

// findCheckout returns the current folder and, if the condition needs one, the current repository. They are stored,
// because a scheduled check runs elsewhere.
func findCheckout(ctx context.Context, s store.Store, c condition.Condition) (at gh.Checkout) {
	if folder := store.CurrentFolder(); s.IsFor(folder) {
		at.Dir = folder
	}
	if !c.LacksRepo() {
		return at
	}
	at.Repo = os.Getenv("GH_REPO")
	if at.Repo == "" && at.Dir != "" && gh.TopLevel() != "" {
		return gh.Inspect(ctx, at.Dir)
	}
	return at
}
