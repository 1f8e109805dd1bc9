// The tflint-ruleset-unordered command is the TFLint plugin.
package main

import (
	"github.com/terraform-linters/tflint-plugin-sdk/plugin"

	"tflint-ruleset-unordered/rules"
)

func main() {
	plugin.Serve(&plugin.ServeOpts{RuleSet: rules.NewRuleSet()})
}
