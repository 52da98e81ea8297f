package pulse

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"keeptime/internal/base/shell"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/shared"
)

// Review shows a draft at the terminal, and asks until the person has decided. An edited draft is shown again, since
// leaving an editor is no yes.
func (r Renderer) Review(call *cli.Call, draft shared.Text) (shared.Text, bool, error) {
	call.Progress("\n" + r.text(draft))
	for {
		answer, err := call.Ask("Share this? (y)es, (e)dit, (r)eplace, (n)o", "n")
		if err != nil {
			return draft, false, err
		}
		var changed shared.Text
		switch choice, _ := text.Choose(answer, "y", "yes", "e", "edit", "r", "replace", "n", "no"); choice {
		case "y", "yes":
			return draft, true, nil
		case "n", "no":
			return draft, false, nil
		case "e", "edit":
			changed, err = edit(draft)
		case "r", "replace":
			changed, err = typeLines(call, draft)
		default:
			continue
		}
		if err != nil {
			call.Progress("The draft is unchanged: " + err.Error())
			continue
		}
		draft = changed
		call.Progress("\n" + r.text(draft))
	}
}

func typeLines(call *cli.Call, draft shared.Text) (shared.Text, error) {
	var lines []string
	for {
		line, err := call.Ask(fmt.Sprintf("Line %d, or nothing to end", len(lines)+1), "")
		if err != nil {
			return draft, err
		}
		if line == "" {
			return draft.Replaced(strings.Join(lines, "\n"))
		}
		lines = append(lines, line)
	}
}

// edit opens the draft in the person's editor, which needs the terminal for itself.
func edit(draft shared.Text) (shared.Text, error) {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	editor, err := shell.Words(cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback))
	if err != nil {
		return draft, fmt.Errorf("$VISUAL or $EDITOR: %w", err)
	}
	file, err := os.CreateTemp("", "pulse-*.txt")
	if err != nil {
		return draft, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(draft.Form())
	if err := errors.Join(err, file.Close()); err != nil {
		return draft, err
	}
	command := exec.Command(editor[0], append(editor[1:], file.Name())...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return draft, err
	}
	data, err := os.ReadFile(file.Name())
	if err != nil {
		return draft, err
	}
	form, _, err := text.Decode(data)
	if err != nil {
		return draft, err
	}
	return draft.Edited(form)
}
