package child

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// cmdSpecial are the characters that cmd.exe may act on in an argument.
const cmdSpecial = "\"%!^&|<>\r\n"

// Shell returns the arguments that have the system's shell run a line. /d skips the user's start-up commands, and /s
// keeps the quotes inside the line.
func Shell(line string) []string {
	program := filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32", "cmd.exe")
	return []string{program, "/d", "/s", "/c", line}
}

// prepareForCmdExe deals with cmd.exe, which does not understand the quoting that other programs use. A Shell line is
// passed as it is written. A batch file is run by cmd.exe too, so an argument that could become a command is refused.
func prepareForCmdExe(cmd *exec.Cmd) error {
	last := len(cmd.Args) - 1
	if slices.Equal(cmd.Args, Shell(cmd.Args[last])) {
		cmd.SysProcAttr.CmdLine = fmt.Sprintf(`%s %s "%s"`, syscall.EscapeArg(cmd.Args[0]), strings.Join(cmd.Args[1:last], " "), cmd.Args[last])
		return nil
	}
	program, err := exec.LookPath(cmd.Path) // adds the extension, if that was left out
	if err != nil {
		program = cmd.Path
	}
	if extension := strings.ToLower(filepath.Ext(program)); extension != ".bat" && extension != ".cmd" {
		return nil
	}
	for _, argument := range cmd.Args[1:] {
		if i := strings.IndexAny(argument, cmdSpecial); i >= 0 {
			return fmt.Errorf("a batch file cannot safely be given an argument with %q; name the program that it starts", argument[i])
		}
	}
	return nil
}
