package flow

import (
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Locals can double in size at each step, and loops multiply. Past these bounds a value is unknown.
const (
	maxStaticSize = 1_000_000
	maxStaticWork = 4_000_000
)

// grownSize is what a call counts for if it can make a long list of short arguments.
const grownSize = 1024

var functions = funcs.Implementations()

type sized struct {
	value cty.Value
	size  int
}

// Static evaluates an expression without providers or callers. Variables have the value that a
// plain `terraform plan` of their module would give them, and names holds those of enclosing loops.
// Whatever else it reads, sensitive variables included, is unknown.
func (a *Analysis) Static(e *module.Expr, names map[string]cty.Value) cty.Value {
	return a.evaluate(e, e.Node, names, true)
}

// Constant is Static with every variable unknown, so its result holds whatever the inputs are.
func (a *Analysis) Constant(e *module.Expr, names map[string]cty.Value) cty.Value {
	return a.evaluate(e, e.Node, names, false)
}

// HasConstantKeys reports whether no input has a say in the keys of a map, or in the members of a set.
func (a *Analysis) HasConstantKeys(e *module.Expr) bool {
	if e.Op != module.For || e.Loop.Key == nil {
		return !a.dependsOnInput(e)
	}
	return !slices.ContainsFunc([]*module.Expr{e.Loop.Source, e.Loop.Key, e.Loop.Filter}, func(clause *module.Expr) bool {
		return clause != nil && a.dependsOnInput(clause)
	})
}

// evaluate evaluates node, which reads no more than e does. Variables are unknown unless inputs is set.
func (a *Analysis) evaluate(e *module.Expr, node hcl.Expression, names map[string]cty.Value, inputs bool) cty.Value {
	scopes := map[string]map[string]cty.Value{}
	ctx := &hcl.EvalContext{Functions: functions, Variables: map[string]cty.Value{}}
	size, loops, missing := 0, 0, false
	for part := range e.All() {
		size++
		switch {
		case part.Op == module.For:
			loops = max(loops, part.LoopDepth(e))
		case part.Op == module.Call:
			missing = missing || !funcs.Of(part.Name).IsComputable()
			if funcs.Of(part.Name).Has(funcs.Grows) {
				size += grownSize
			}
		case part.Op == module.Reference && !e.Holds(part.Binder):
			size += a.bindReference(part, names, inputs, scopes, ctx)
		}
		if Called(part).Has(funcs.Recovers) && hasUnknownFunction(part) {
			return cty.DynamicVal
		}
	}
	if size > maxStaticSize || math.Pow(float64(size), float64(loops)) > maxStaticWork {
		return cty.DynamicVal
	}
	for root, members := range scopes {
		ctx.Variables[root] = cty.ObjectVal(members)
	}
	v, diags := node.Value(ctx)
	if diags.HasErrors() && !missing || v.ContainsMarked() {
		return cty.DynamicVal
	}
	return v
}

// hasUnknownFunction guards try(), which would take a function missing here for a failure.
func hasUnknownFunction(e *module.Expr) bool {
	for part := range e.All() {
		if part.Op == module.Call && !funcs.Of(part.Name).IsComputable() {
			return true
		}
	}
	return false
}

// bindReference makes one reference known to ctx, and returns the size of its value.
func (a *Analysis) bindReference(
	e *module.Expr, names map[string]cty.Value, inputs bool,
	scopes map[string]map[string]cty.Value, ctx *hcl.EvalContext,
) int {
	traversal, _ := hcl.AbsTraversalForExpr(e.Node)
	if len(traversal) == 0 {
		return 0
	}
	root, name, found := traversal.RootName(), e.Name, sized{value: cty.DynamicVal}
	switch {
	case e.Ref == module.LocalRef:
		found = a.localValue(e, inputs)
	case e.Ref == module.VariableRef && inputs:
		found = a.variableValue(e)
	case e.Ref == module.VariableRef:
	case root == "path" && e.Ref == module.AmbientRef:
		name = e.Name[len("path."):]
		found.value = folderOf(e)
	default:
		if value, ok := names[root]; ok {
			found.value = value
		}
		ctx.Variables[root] = found.value
		return 0
	}
	if scopes[root] == nil {
		scopes[root] = map[string]cty.Value{}
	}
	scopes[root][name] = found.value
	return found.size
}

// folderOf returns the value of path.module, path.root or path.cwd.
func folderOf(e *module.Expr) cty.Value {
	if e.Name == "path.module" {
		return cty.StringVal(e.Module().Dir)
	}
	if root, isKnown := e.Module().RootDir(); isKnown {
		return cty.StringVal(root)
	}
	return cty.UnknownVal(cty.String)
}

func (a *Analysis) localValue(e *module.Expr, inputs bool) sized {
	local := e.Module().Local(e.Name)
	if local == nil || !inputs && a.dependsOnInput(local.Expr) {
		return sized{value: cty.DynamicVal}
	}
	return a.remember(local, func() cty.Value { return a.Static(local.Expr, nil) })
}

func (a *Analysis) variableValue(e *module.Expr) sized {
	v := e.Module().Variable(e.Name)
	if v == nil || v.Sensitive {
		return sized{value: cty.DynamicVal}
	}
	given := v.Autoloaded()
	if given == nil {
		given = v.Block.Attribute("default")
	}
	if given == nil {
		return sized{value: cty.DynamicVal}
	}
	return a.remember(given, func() cty.Value {
		value, _ := v.Type.Convert(a.Static(given.Expr, nil))
		return value
	})
}

func (a *Analysis) remember(definition *module.Attribute, compute func() cty.Value) sized {
	found, ok := a.statics[definition]
	if !ok {
		a.statics[definition] = sized{value: cty.DynamicVal} // what a cycle sees
		found.value = compute()
		found.size = funcs.Measure(found.value, maxStaticSize)
		a.statics[definition] = found
	}
	return found
}

// dependsOnInput reports whether an expression reads a variable, itself or through locals.
func (a *Analysis) dependsOnInput(e *module.Expr) bool {
	depends, ok := a.dependent[e]
	if ok {
		return depends
	}
	a.dependent[e] = true // what a cycle sees
	for part := range e.All() {
		depends = depends || part.Ref == module.VariableRef
		if cells, ok := a.Cells(part); ok && part.Ref == module.LocalRef {
			depends = depends || a.dependsOnInput(cells[0].Expr)
		}
	}
	a.dependent[e] = depends
	return depends
}
