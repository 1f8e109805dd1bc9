package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/plan/value"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// secretSites finds where the source spells out what it goes on to mark as sensitive. The plan may
// hold those texts only inside others, encoded, or not at all.
type secretSites struct {
	target Target
	// isImported is set if a secret comes from a data file or from another Terragrunt file.
	isImported bool
	calls      map[*module.Module][]*module.Block
	seen       map[part]bool
	byFile     map[*source.File][]value.Site
}

// maxSecretPath bounds the paths that are told apart. Beyond it, all of a value counts as secret.
const maxSecretPath = 4

// part is the part of an expression at a path.
type part struct {
	expr *module.Expr
	path string
}

func (c *Config) secretSitesIn(file *source.File) []value.Site {
	if c.secretSites == nil {
		s := &secretSites{
			target: c.Target, calls: c.Calls, seen: map[part]bool{}, byFile: map[*source.File][]value.Site{},
		}
		for m := range c.Calls {
			for _, blockType := range blockTypes {
				for _, b := range m.Blocks(blockType) {
					s.scan(b)
				}
			}
		}
		c.secretSites = s
	}
	if c.secretSites.isImported && (source.IsData(file.Path) || source.MayBeTerragrunt(file.Path)) {
		return []value.Site{{File: file, End: len(file.Bytes)}}
	}
	return c.secretSites.byFile[file]
}

// SpellsSecret reports whether the text of an expression holds a secret.
func (c *Config) SpellsSecret(e *module.Expr) bool {
	isInside := func(at value.Site) bool { return at.Start < e.End && e.Start < at.End }
	return slices.ContainsFunc(c.secretSitesIn(e.File()), isInside) || c.Plan.Secrets.InSource(e.Text())
}

func (s *secretSites) scan(b *module.Block) {
	if b.Type == "variable" && b.IsSecret() {
		s.variable(VariableOf(b), nil)
	} else if b.Type == "output" && b.IsSecret() {
		s.mark(b.Expr("value"), nil)
	}
	for e := range b.Exprs() {
		if e.Op == module.Call && funcs.Of(e.Name).Has(funcs.Hides) {
			s.mark(e, nil)
		}
	}
}

// keepsPaths are the effects of the functions that leave each part of an argument at its path.
var keepsPaths = []funcs.Effect{funcs.Chooses, funcs.Unifies, funcs.Merges}

// mark notes the constants that the part of e at path may be made of. e may be nil.
func (s *secretSites) mark(e *module.Expr, path flow.Path) {
	path = path[:min(len(path), maxSecretPath)]
	key := part{expr: e, path: fmt.Sprintf("%q", path)}
	if e == nil || s.seen[key] {
		return
	}
	s.seen[key] = true
	s.isImported = s.isImported || e.DecodedPath() != nil || e.Imports() != nil
	switch e.Op {
	case module.Literal:
		if !e.IsNull() && e.Constant().Type() != cty.Bool {
			s.byFile[e.File()] = append(s.byFile[e.File()], value.SiteOf(e))
		}
	case module.Reference:
		s.reference(e, path)
	case module.Access:
		s.mark(e.Args[0], slices.Concat(flow.Path{flow.StepOf(e.Args[1])}, path))
	case module.Conditional:
		s.mark(e.Args[1], path)
		s.mark(e.Args[2], path)
	case module.Tuple:
		for _, element := range e.Args {
			s.mark(element, path[min(1, len(path)):])
		}
	case module.Object:
		for _, entry := range e.Entries() {
			if len(path) == 0 {
				s.mark(entry.Key, nil)
				s.mark(entry.Value, nil)
			} else if mayMeet(flow.Path{flow.StepOf(entry.Key)}, path) {
				s.mark(entry.Value, path[1:])
			}
		}
	default:
		if !slices.Contains(keepsPaths, flow.Called(e).Effect) {
			path = nil
		}
		for _, arg := range e.Args {
			s.mark(arg, path)
		}
	}
}

func (s *secretSites) reference(e *module.Expr, path flow.Path) {
	m, inElement := e.Module(), slices.Concat(flow.Path{flow.Each}, path)
	switch e.Ref {
	case module.VariableRef:
		s.variable(m.Variable(e.Name), path)
	case module.LocalRef:
		if local := m.Local(e.Name); local != nil {
			s.mark(local.Expr, path)
		}
	case module.CallRef:
		s.outputs(e.Declaration(), path)
	case module.ResourceRef:
		s.arguments(e.Declaration(), path)
	case module.EachValueRef, module.IteratorValueRef:
		s.mark(e.Block.Feed(), inElement)
	case module.EachKeyRef, module.IteratorKeyRef, module.IteratorRef:
		s.mark(e.Block.Feed(), nil)
	default: // A loop's source is among its Args.
	}
}

func (s *secretSites) variable(v *module.Variable, path flow.Path) {
	if v == nil {
		return
	}
	s.mark(v.Default, path)
	for _, setting := range s.target.settingsOf(v) {
		s.mark(setting.Expr, path)
	}
	for _, call := range s.calls[v.Block.Module] {
		s.mark(call.Expr(v.Name), path)
	}
	if t := v.Block.Expr("type"); t != nil {
		for e := range t.All() {
			if e.IsCall("optional") && len(e.Args) == 2 && mayMeet(PathInType(e), path) {
				s.mark(e.Args[1], nil)
			}
		}
	}
}

// mayMeet reports whether one path may lead to or through the other's end.
func mayMeet(a, b flow.Path) bool {
	n := min(len(a), len(b))
	mayBeEqual := func(x, y flow.Step) bool { return x == y || x == flow.Each || y == flow.Each }
	return slices.EqualFunc(a[:n], b[:n], mayBeEqual)
}

// outputs marks the outputs of a call that a path may lead through.
func (s *secretSites) outputs(call *module.Block, path flow.Path) {
	if call == nil || call.Callee() == nil {
		return
	}
	path = inInstance(call, path)
	for _, output := range call.Callee().Blocks("output") {
		if mayMeet(flow.Path{{Name: strings.Join(output.Labels, "")}}, path) {
			s.mark(output.Expr("value"), path[min(1, len(path)):])
		}
	}
}

// arguments marks what is written for the attribute of a resource that a path leads to.
func (s *secretSites) arguments(resource *module.Block, path flow.Path) {
	if resource == nil {
		return
	}
	path = inInstance(resource, path)
	for b := range resource.All() {
		for _, a := range b.Attributes {
			name := append(b.Path(), a.Name)[0]
			// terraform_data echoes its input as its output.
			if mayMeet(flow.Path{{Name: name}}, path) || name == "input" && path[0].Name == "output" {
				s.mark(a.Expr, nil)
			}
		}
	}
}

// inInstance drops the key of a repeated block from a path.
func inInstance(b *module.Block, path flow.Path) flow.Path {
	if len(path) > 0 && b.Repeater() != nil {
		return path[1:]
	}
	return path
}

// Revealer returns a test of whether the whole lines between two offsets of a file hold a secret.
func (c *Config) Revealer(file *source.File) func(start, end int) bool {
	lines := map[int]bool{}
	for _, at := range c.secretSitesIn(file) {
		for line := file.Line(at.Start); line <= file.Line(max(at.Start, at.End-1)); line++ {
			lines[line] = true
		}
	}
	return func(start, end int) bool {
		line := file.Line(start)
		for text := range strings.Lines(file.Text(start, end)) {
			if lines[line] || c.Plan.Secrets.InSource(text) {
				return true
			}
			line++
		}
		return false
	}
}
