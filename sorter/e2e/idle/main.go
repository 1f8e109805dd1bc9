//go:build e2e

// The idle command is a TFLint plugin that checks nothing: the baseline of a benchmark.
package main

import (
	"github.com/terraform-linters/tflint-plugin-sdk/plugin"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"
)

func main() {
	plugin.Serve(&plugin.ServeOpts{RuleSet: &tflint.BuiltinRuleSet{Name: "unordered", Version: "0.0.0"}})
}
