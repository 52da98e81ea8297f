// Helper is the job and the channel of the tests under Wine, which has few programs of its own.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"time"

	"keeptime/internal/base/safefile"
)

func main() {
	verb, file := os.Args[1], os.Args[2]
	switch verb {
	case "append": // adds stdin to the file
		out, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		check(err)
		_, err = io.Copy(out, os.Stdin)
		check(err)
	case "hold": // keeps the file locked, by which others can tell that this process lives
		_, err := safefile.Lock(context.Background(), file, time.Minute)
		check(err)
		time.Sleep(5 * time.Minute)
	case "leave": // exits, and leaves a holder behind
		startHolder(file)
	case "hang": // starts a holder, and does not exit
		startHolder(file)
		time.Sleep(5 * time.Minute)
	case "held":
		_, err := os.Stat(file)
		check(err)
		fmt.Println(safefile.IsLocked(file))
	default:
		log.Fatal("no such verb: ", verb)
	}
}

func startHolder(file string) {
	self, err := os.Executable()
	check(err)
	check(exec.Command(self, "hold", file).Start())
	for !safefile.IsLocked(file) {
		time.Sleep(20 * time.Millisecond)
	}
	fmt.Println("holding")
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
