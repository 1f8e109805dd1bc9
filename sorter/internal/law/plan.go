package law

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Plan evaluates the root module in files as `terraform plan` would with an empty state.
func Plan(files Files) (Outcome, error) {
	return outcomeOf(files, false)
}

// Apply is Plan once the providers have computed their ids and secrets.
func Apply(files Files) (Outcome, error) {
	return outcomeOf(files, true)
}

func outcomeOf(files Files, isApplied bool) (Outcome, error) {
	p, err := plan(files, isApplied)
	if err != nil {
		return nil, err
	}
	return p.outcome, nil
}

func plan(files Files, isApplied bool) (*planner, error) {
	attrs, err := RootArguments(files)
	if err != nil {
		return nil, err
	}
	arguments := map[string]cty.Value{}
	for name, attr := range attrs {
		// Without a context, references and function calls fail, as they do in a tfvars file.
		var diags hcl.Diagnostics
		if arguments[name], diags = attr.Expr.Value(nil); diags.HasErrors() {
			return nil, diags
		}
	}
	p := &planner{files: files, configs: map[string]config{}, outcome: Outcome{}, isApplied: isApplied}
	p.base = (&hcl.EvalContext{Functions: functions}).NewChild()
	p.base.Functions = fileFunctions(files)
	if _, err := p.module(".", "", arguments); err != nil {
		return nil, err
	}
	return p, nil
}

// planner is the state that the module instances of one plan share.
type planner struct {
	files   Files
	configs map[string]config
	base    *hcl.EvalContext
	// attributeNames stands in for provider schemas: see withUnsetAttributes.
	attributeNames []string
	outcome        Outcome
	variables      []heldValue
	isApplied      bool
}

// heldValue is the value of a variable in one module instance.
type heldValue struct {
	module, name string
	value        cty.Value
}

// instance is one instance of a module. It evaluates each declaration once, when first needed.
type instance struct {
	*planner
	config      config
	dir, prefix string
	arguments   map[string]cty.Value
	// values holds cty.NilVal for a declaration that is being evaluated.
	values map[string]cty.Value
}

// bindings are the values of `each`, `count` and the like.
type bindings map[string]cty.Value

const maxModuleDepth = 32

// module plans one instance of the module in dir, and returns its outputs.
func (p *planner) module(dir, prefix string, arguments map[string]cty.Value) (cty.Value, error) {
	if strings.Count(prefix, "module.") > maxModuleDepth {
		return cty.NilVal, errors.New("modules call each other in a cycle")
	}
	if p.configs[dir] == nil {
		loaded, err := loadConfig(p.files, dir)
		if err != nil {
			return cty.NilVal, err
		}
		p.configs[dir] = loaded
	}
	in := &instance{
		planner: p, config: p.configs[dir], dir: dir, prefix: prefix,
		arguments: arguments, values: map[string]cty.Value{},
	}
	for name := range arguments {
		// In a tfvars file, an undeclared name is only a warning.
		if prefix != "" && in.config["var."+name] == nil {
			return cty.NilVal, fmt.Errorf("unsupported argument %q", name)
		}
	}
	outputs := map[string]cty.Value{}
	for _, address := range sortedKeys(in.config) {
		val, err := in.resolve(address)
		if err != nil {
			return cty.NilVal, err
		}
		if name, ok := strings.CutPrefix(address, "output."); ok {
			outputs[name] = val
		}
	}
	return cty.ObjectVal(outputs), nil
}

func (in *instance) resolve(address string) (val cty.Value, err error) {
	if val, seen := in.values[address]; seen {
		if val.Type() == cty.NilType {
			return val, fmt.Errorf("cycle through %s", address)
		}
		return val, nil
	}
	body := in.config[address]
	if body == nil {
		return val, fmt.Errorf("reference to undeclared %s", address)
	}
	in.values[address] = cty.NilVal
	switch kind, name, _ := strings.Cut(address, "."); kind {
	case "var":
		val, err = in.variable(name, body)
		in.variables = append(in.variables, heldValue{in.prefix, name, val})
	case "local":
		val, err = in.argument(body, "value", nil)
	case "output":
		val, err = in.output(address, body)
	case "module":
		val, err = in.repeat(address, body, in.call)
	default:
		val, err = in.repeat(address, body, in.resource)
	}
	if err != nil {
		return val, fmt.Errorf("%s: %w", address, err)
	}
	in.values[address] = val
	return val, nil
}

func (in *instance) output(address string, body *hclsyntax.Body) (cty.Value, error) {
	if err := in.check(body, "precondition", nil); err != nil {
		return cty.NilVal, err
	}
	val, err := in.argument(body, "value", nil)
	if err != nil {
		return val, err
	}
	if val, err = conform(val, body); err != nil {
		return val, err
	}
	if isSetTo(body, "sensitive", cty.True) {
		val = val.Mark(sensitive)
	} else if in.prefix == "" && val.ContainsMarked() {
		return val, errors.New("output refers to sensitive values")
	}
	in.outcome[in.prefix+address] = fromCty(val)
	return val, nil
}

var callMetaArguments = []string{"source", "version", "count", "for_each", "providers", "depends_on"}

func (in *instance) call(address string, body *hclsyntax.Body, bound bindings) (cty.Value, error) {
	source, err := in.argument(body, "source", nil)
	if err != nil {
		return cty.NilVal, err
	}
	if source.Type() != cty.String || !strings.HasPrefix(source.AsString(), ".") {
		return cty.NilVal, errors.New("the source is not a local folder")
	}
	arguments := map[string]cty.Value{}
	for name := range body.Attributes {
		if slices.Contains(callMetaArguments, name) {
			continue
		}
		if arguments[name], err = in.argument(body, name, bound); err != nil {
			return cty.NilVal, err
		}
	}
	return in.module(path.Join(in.dir, source.AsString()), in.prefix+address+".", arguments)
}

// isSetTo reports whether body sets the argument to the bool, which may be spelled as a string.
func isSetTo(body *hclsyntax.Body, name string, constant cty.Value) bool {
	attr := body.Attributes[name]
	if attr == nil {
		return false
	}
	val, _ := attr.Expr.Value(nil)
	val, err := convert.Convert(val, cty.Bool)
	return err == nil && val.RawEquals(constant)
}
