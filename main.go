// The tflint-ruleset-unordered command is the TFLint plugin.
package main

import (
	"runtime/debug"

	"github.com/terraform-linters/tflint-plugin-sdk/plugin"

	"tflint-ruleset-unordered/rules"
)

func main() {
	// TFLint starts a process for each folder, which mostly ends before collecting would pay.
	debug.SetGCPercent(800)
	plugin.Serve(&plugin.ServeOpts{RuleSet: rules.NewRuleSet()})
}
