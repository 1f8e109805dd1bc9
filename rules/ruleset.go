// Package rules adapts the engine to TFLint.
package rules

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/terraform-linters/tflint-plugin-sdk/hclext"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"tflint-ruleset-unordered/sorter"
)

// RuleSet is the ruleset called unordered.
type RuleSet struct {
	tflint.BuiltinRuleSet
	fixes   bool
	options hcl.Attributes
	// configured are the rules that have a block or a flag.
	configured []string
	// isDone means that the one root module of this process is checked, so only its children can follow.
	isDone bool
}

// NewRuleSet returns the ruleset with every rule of the engine.
func NewRuleSet() *RuleSet {
	set := &RuleSet{BuiltinRuleSet: tflint.BuiltinRuleSet{Name: "unordered", Version: sorter.Version}}
	for _, r := range sorter.Rules() {
		set.Rules = append(set.Rules, &rule{info: r, set: set})
	}
	return set
}

// ApplyGlobalConfig enables rules, and rejects a misspelled one with the nearest name.
func (s *RuleSet) ApplyGlobalConfig(config *tflint.Config) error {
	s.fixes, s.isDone = config.Fix, false
	for name := range config.Rules {
		if err := sorter.CheckRuleName(name); err != nil {
			return err
		}
	}
	s.configured = nil
	for _, r := range s.Rules {
		if config.Rules[r.Name()] != nil {
			s.configured = append(s.configured, r.Name())
		}
	}
	return s.BuiltinRuleSet.ApplyGlobalConfig(config)
}

// ConfigSchema describes plugin "unordered".
func (s *RuleSet) ConfigSchema() *hclext.BodySchema {
	schema := &hclext.BodySchema{}
	for _, name := range sorter.OptionNames() {
		schema.Attributes = append(schema.Attributes, hclext.AttributeSchema{Name: name})
	}
	return schema
}

// ApplyConfig keeps the options until a runner can say where their paths start.
func (s *RuleSet) ApplyConfig(content *hclext.BodyContent) error {
	s.options = content.Attributes.AsNative()
	return nil
}

// rule is one row of the engine's table. A finding gets a copy with its own severity.
type rule struct {
	tflint.DefaultRule
	info sorter.Rule
	set  *RuleSet
}

var severities = map[sorter.Severity]tflint.Severity{
	sorter.Notice: tflint.NOTICE, sorter.Warning: tflint.WARNING, sorter.Error: tflint.ERROR,
}

func (r *rule) Name() string              { return r.info.Name }
func (r *rule) Enabled() bool             { return true }
func (r *rule) Severity() tflint.Severity { return severities[r.info.Severity] }
func (r *rule) Link() string              { return r.info.Link() }

// Check lets the first enabled rule report for all. TFLint applies fixes between rules, so later
// ones would find their issues gone, and their annotations on other lines.
func (r *rule) Check(runner tflint.Runner) error {
	if r.set.isDone || r.set.EnabledRules[0] != tflint.Rule(r) {
		return nil
	}
	return r.set.check(runner)
}
