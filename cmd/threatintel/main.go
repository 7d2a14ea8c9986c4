// Command threatintel reads indicator files as the provider does. It needs no Terraform, state or account.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

// version is set by the linker in a release.
var version = "dev"

const usage = `threatintel reads indicator files as the Terraform provider does, and sends nothing.

Usage:
  threatintel check [flags] PATH...       Show what the files give, and what is held back.
  threatintel why [flags] VALUE PATH...   Find a value in any spelling, and say what became of it.
  threatintel version

A PATH is a file or a folder. Flags may stand anywhere, and one for a list may be repeated.
The exit code is 1 if a plan would fail or why finds nothing, and 2 for a mistake in the command.

Flags:
`

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	out := &terminal{stdout: stdout, stderr: stderr}
	var o options
	words, err := o.parse(args)
	command := ""
	if len(words) > 0 {
		command, words = words[0], words[1:]
	}

	switch {
	case errors.Is(err, flag.ErrHelp), command == "help":
		out.print(usage + o.describeFlags())
	case err != nil:
		return out.misused(err.Error())
	case command == "version", o.version:
		out.print("threatintel " + version + "\n")
	case command == "check" && len(words)+len(o.textSources) > 0:
		check(out, o, words)
	case command == "check":
		return out.misused("name the files or folders to check")
	case command == "why" && len(words) > 0 && strings.TrimSpace(words[0]) != "" && len(words)+len(o.textSources) > 1:
		why(out, o, words[0], words[1:])
	case command == "why":
		return out.misused("give a value, and then the files or folders to search")
	case command == "":
		return out.misused("give a command: check or why")
	default:
		return out.misused(fmt.Sprintf("%q is not a command; give check or why", command))
	}
	if out.failed {
		return exitFailed
	}
	return 0
}
