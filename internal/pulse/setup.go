package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
)

const sharingSteps = `
📤 Share your pending folder with each teammate, in OneDrive on the web or from the file manager:
   %s
   → grant "Can edit". Share ONLY this folder — never the parent.

📥 When a teammate shares theirs, open it under "Shared with me" and click "Add shortcut to my files".
   Replies cannot reach them without that shortcut.

⏱  Once OneDrive has synced, ` + "`pulse-poll teammates` shows them, and `pulse-poll ask NAME QUESTION` reaches them.\n" +
	"   Teammates get nothing from your projects until you agree to it, with `pulse-poll share --all`."

const macAdvice = `

🍎 In Finder, choose "Always keep on this device" for Pulse's home and for each teammate's shortcut. A scheduled poll
   cannot read a file that is only in the cloud ("resource deadlock avoided").
   macOS may also deny cron and launchd a folder that a terminal can read ("operation not permitted"). Then give
   /usr/sbin/cron, or the program that launchd starts, Full Disk Access in System Settings → Privacy & Security.`

// firstSteps tells a new user what is left to do.
func firstSteps(goos, inbox string) string {
	if goos == "darwin" {
		return fmt.Sprintf(sharingSteps, inbox) + macAdvice
	}
	return fmt.Sprintf(sharingSteps, inbox)
}

// SetupOptions are the options of `pulse-poll setup`.
type SetupOptions struct {
	Email, Name  string
	RemoveLegacy bool
	// Confirm asks the person at the terminal, and is nil if there is none.
	Confirm func(question string) (bool, error)
}

// Setup makes the folders, remembers the handle and brings in legacy data. It is safe to repeat.
func (p *Pulse) Setup(ctx context.Context, options SetupOptions) (cli.Result, error) {
	if err := p.chooseHandle(ctx, options.Email); err != nil {
		return cli.Result{}, err
	}
	name := p.chooseName(ctx, options)
	renamed := name != p.state.Name
	folders := []string{p.path("projects"), p.pending(), p.completed(), p.path("digests"), p.path("intel"), p.path("pulse-signals")}
	fresh := p.state.Handle != p.handle || slices.ContainsFunc(folders, func(folder string) bool { return !isFolder(folder) })
	result := cli.Result{Summary: fmt.Sprintf("✓ Pulse already set up. Handle: %s.", p.handle), Data: struct {
		Handle string `json:"handle"`
		Home   string `json:"home"`
		Inbox  string `json:"inbox_path"`
	}{p.handle, p.home, p.pending()}}
	if p.DryRun {
		result.Summary = fmt.Sprintf("Would set Pulse up in %s. Handle: %s.", p.home, p.handle)
		return result, nil
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return cli.Result{}, err
	}
	defer unlock()
	for _, folder := range folders {
		err = errors.Join(err, os.MkdirAll(folder, 0o700))
	}
	p.state.NeedsApproval = p.state.NeedsApproval || p.state.Handle == ""
	p.state.Handle = p.handle
	p.state.Name = name
	if err == nil {
		err = p.noteFirstProjects()
	}
	if err == nil && (fresh || renamed) {
		err = p.stateFile().Save(p.state)
	}
	if err != nil {
		return cli.Result{}, err
	}
	var steps []string
	if fresh {
		result.Summary = fmt.Sprintf("✅ Pulse folders ready. Your handle: %s.", p.handle)
	}
	if unsynced := p.whyUnsynced(); unsynced != "" {
		result.Summary = fmt.Sprintf("Pulse's folders are in %s, but no teammate can write there yet. Your handle: %s.", p.home, p.handle)
		result.Warnings = []string{"⚠ " + unsynced}
	}
	if renamed && name != "" {
		steps = append(steps, fmt.Sprintf("Your questions carry the name %s. If OneDrive shows another, give it with `pulse-poll setup --name`.", safeLine(name, 80)))
	} else if fresh && name == "" {
		steps = append(steps, "If a colleague has your first name, run `pulse-poll setup --name \"FULL NAME\"`, so that your replies do not go to them.")
	}
	if fresh {
		steps = append(steps, firstSteps(runtime.GOOS, p.pending()))
	}
	if fresh && !safefile.Exists(p.Config.Dir.ConfigFile()) {
		steps = append(steps, "\nTo have the inbox polled every five minutes, run `reconcile init`, and then this command again.")
	}
	migrated, err := p.moveLegacy(options)
	if fresh && options.Confirm != nil {
		openFileManager(p.pending())
	}
	result.Text = joinLines([]string{result.Summary}, migrated, result.Warnings, steps, cli.ErrorLines(err))
	return result, err
}

// whyUnsynced says why nothing seems to carry the inbox to teammates, or is "". Someone who lists their teammates'
// folders and has no OneDrive syncs in a way of their own.
func (p *Pulse) whyUnsynced() string {
	if p.rootErr != nil {
		return p.rootErr.Error()
	}
	isInside := func(resolve func(string) (string, error)) bool {
		root, _ := resolve(p.root)
		inbox, _ := resolve(p.pending())
		relative, err := filepath.Rel(root, inbox)
		return err == nil && filepath.IsLocal(relative)
	}
	if p.root == "" || isInside(filepath.Abs) || isInside(filepath.EvalSymlinks) {
		return ""
	}
	return fmt.Sprintf("the inbox is not inside %s, so OneDrive does not sync it; set pulse.home to a folder in there", p.root)
}

// openFileManager shows a folder in the desktop's file manager, which keeps running after we exit. A failure is
// ignored, because the path is printed too.
func openFileManager(folder string) {
	program := cmp.Or(map[string]string{"windows": "explorer", "darwin": "open"}[runtime.GOOS], "xdg-open")
	_ = exec.Command(program, folder).Start()
}
