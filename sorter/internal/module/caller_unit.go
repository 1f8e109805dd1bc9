package module

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// unit is a folder with a terragrunt.hcl. Without a source it calls the module in that folder:
//
//	include "root" { path = find_in_parent_folders("root.hcl") }
//	terraform { source = "../../modules//service" }
//	inputs = { ports = { web = 80, admin = 81 } }
type unit struct {
	estate *estate
	caller *Caller
	dir    string
	// root is nil if the file is not valid. It is among configs, with all that it reads.
	root     *config
	configs  map[string]*config
	imports  map[*Expr][]Import
	readings map[*Module][]*reading

	sources []address
	modules []*Module
	inputs  inputs
	tfvars  []*Caller
	unread  *Unread
}

func (s *estate) addUnits(dirs []string) {
	var units []*unit
	included := map[string]bool{}
	for _, dir := range dirs {
		path := s.workspace.Store.List(dir).Terragrunt
		file, _ := s.workspace.Store.Read(path)
		u := &unit{
			estate: s, dir: dir,
			configs: map[string]*config{}, imports: map[*Expr][]Import{}, readings: map[*Module][]*reading{},
		}
		file = cmp.Or(file, source.NewFile(path, nil))
		u.caller = &Caller{Kind: Unit, Name: filepath.Base(path), File: file, form: u}
		if u.root, units = u.config(path), append(units, u); u.root == nil {
			continue
		}
		for _, other := range u.root.includes {
			if other.reading != nil {
				included[other.scope.top.File.Path] = true
			}
		}
	}
	for _, u := range units {
		// The root of an older estate is called terragrunt.hcl too, but is never run.
		if !included[u.caller.File.Path] || s.workspace.Store.List(u.dir).IsModule {
			u.load()
		}
	}
}

func (u *unit) load() {
	s := u.estate
	if u.root == nil {
		u.unread = &Unread{UnknownUnit, Gap{File: u.caller.File, Reason: "the file does not parse"}}
		if strings.HasSuffix(u.caller.Name, ".json") {
			u.unread.Reason = "Terragrunt's JSON syntax is not read"
		}
		s.add(u.caller, true)
		return
	}
	u.link(u.root, map[*config]bool{})
	u.inputs = s.newInputs(u.caller, u.root.inputHolders())
	for _, file := range u.root.merged() {
		if e := file.scope.ownInputs(); e != nil {
			s.users[e.Attribute] = append(s.users[e.Attribute], u.caller)
		}
	}
	u.findModules()
	if gap := u.includeGap(); gap != nil {
		u.unread = &Unread{UnknownUnit, *gap}
	}
	if u.unread != nil && u.unread.File != u.caller.File {
		// Each of the units that include the file counts.
		place := fmt.Sprintf("in %s:%d, ", u.root.own.scope.PathTo(u.unread.File), u.unread.File.Line(u.unread.Start))
		u.unread.Gap = Gap{File: u.caller.File, Reason: place + u.unread.Reason}
	}
	mayInheritSource := len(u.sources) == 0 && u.includeGap() != nil
	s.add(u.caller, mayInheritSource || slices.ContainsFunc(u.sources, address.isUnknown))
	for _, path := range Unique(u.variableFiles()) {
		u.tfvars = append(u.tfvars, s.workspace.tfvars(path))
		s.passers[path] = append(s.passers[path], u.caller)
		for _, callee := range u.modules {
			s.callers[callee] = append(s.callers[callee], s.workspace.tfvars(path))
		}
	}
}

// variableFiles returns the tfvars files in the unit's folder, and those that extra_arguments name.
func (u *unit) variableFiles() (paths []string) {
	store := u.estate.workspace.Store
	paths = slices.Clone(store.List(u.dir).Files)
	u.eachExtraArguments(func(r *reading, b *Block) {
		for _, name := range []string{"required_var_files", "optional_var_files", "arguments"} {
			for _, text := range r.knownTexts(b.Expr(name)) {
				paths = append(paths, r.absolute(strings.TrimPrefix(text, "-var-file=")))
			}
		}
	})
	return slices.DeleteFunc(paths, func(path string) bool { return !source.IsVariables(path) || !store.Exists(path) })
}

func (u *unit) eachExtraArguments(visit func(*reading, *Block)) {
	for _, file := range u.root.merged() {
		for _, settings := range file.scope.Blocks("terraform") {
			for _, b := range settings.Blocks {
				if b.Type == "extra_arguments" {
					visit(file, b)
				}
			}
		}
	}
}

// knownTexts returns the strings that are known in a list, which may be nil.
func (r *reading) knownTexts(list *Expr) (texts []string) {
	if list == nil {
		return nil
	}
	var elements []cty.Value
	if list.Op == Tuple {
		// One that fails must not hide the others.
		for _, element := range list.Args {
			elements = append(elements, r.value(element))
		}
	} else if v := r.value(list); v.IsKnown() && !v.IsNull() && v.CanIterateElements() {
		elements = v.AsValueSlice()
	}
	for _, element := range elements {
		if text, ok := KeyText(element); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// reads reports whether the unit includes, imports or passes a file.
func (u *unit) reads(path string) bool {
	for _, c := range u.configs {
		includes := func(other include) bool { return other.reading != nil && other.scope.top.File.Path == path }
		if c != nil && (c.own.scope.top.File.Path == path || slices.ContainsFunc(c.includes, includes)) {
			return true
		}
	}
	isDataFile := func(file Import) bool { return file.Data != nil && file.Data.File().Path == path }
	for _, found := range u.imports {
		if slices.ContainsFunc(found, isDataFile) {
			return true
		}
	}
	return slices.Contains(u.estate.passers[path], u.caller)
}

func (u *unit) hasUnknownFiles() bool { return u.root == nil || u.includeGap() != nil }

func (u *unit) callees() []*Module { return u.modules }

func (u *unit) arguments(name string) []*Attribute { return u.inputs.arguments(name) }

func (u *unit) inForce(name string) []*Attribute {
	if u.mergesDeeply() {
		return append(u.arguments(name), argumentsOf(u.tfvars, name)...)
	}
	return append(u.inputs.inForce(name), argumentsOf(u.tfvars, name)...)
}

func (u *unit) mergesDeeply() bool {
	return u.root != nil && slices.ContainsFunc(u.root.includes, func(other include) bool { return other.isDeep })
}

// joins reports whether a deep merge always joins all the arguments for a variable.
func (u *unit) joins(name string) bool {
	isShallow := func(other include) bool { return other.isMerged && !other.isDeep }
	if !u.mergesDeeply() || slices.ContainsFunc(u.root.includes, isShallow) {
		return false
	}
	alwaysSets := func(h holder) bool { return !h.isOptional && u.estate.layer(h)[name] != nil }
	setters := 0
	for _, file := range u.root.merged() {
		if slices.ContainsFunc(file.holdersOfAll(listOf(file.scope.ownInputs())), alwaysSets) {
			setters++
		}
	}
	// Any more would replace one another within a file.
	return setters == len(u.inForce(name))
}
