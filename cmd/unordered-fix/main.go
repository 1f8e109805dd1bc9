// Command unordered-fix finds and fixes Terraform dynamic blocks that lose their order.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"tflint-ruleset-unordered/cmd/unordered-fix/internal/report"
)

// statusError ends a command that has already said why.
type statusError int

const (
	errFindings statusError = 1
	errReported statusError = 2
)

func (s statusError) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	err := newRootCommand().Execute()
	if err == nil {
		return
	}
	status := errReported
	if !errors.As(err, &status) {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, "unordered-fix:", report.Escape(line))
		}
	}
	os.Exit(int(status))
}
