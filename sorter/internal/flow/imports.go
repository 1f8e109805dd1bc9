package flow

import "tflint-ruleset-unordered/sorter/internal/module"

// A Terragrunt file reads another as an object with the members locals and inputs:
//
//	include.root.locals.ports
//	read_terragrunt_config("env.hcl").inputs.ports
var localsStep, inputsStep = Step{"locals"}, Step{"inputs"}

// imported describes an expression that stands for other files.
func (a *Analysis) imported(e *module.Expr) (v Value) {
	for _, file := range e.Imports() {
		switch {
		case file.Config != nil:
			v = append(v, a.configuration(file.Config))
		case file.Data != nil:
			a.decoders[file.Data] = append(a.decoders[file.Data], e)
			v = append(v, a.Of(file.Data)...)
		default:
			v = append(v, a.external)
		}
	}
	return module.Unique(v)
}

func (a *Analysis) configuration(scope *module.Module) *Shape {
	unordered := &Order{Size: Many, Incidental: true}
	locals := &Shape{Kind: module.ObjectKind, ordered: unordered, parts: func(step Step) (cells []Cell) {
		for _, local := range scope.Locals() {
			if step == Each || step.Name == local.Name {
				cells = append(cells, Cell{Expr: local.Expr})
			}
		}
		return cells
	}}
	return &Shape{Kind: module.ObjectKind, ordered: unordered, parts: func(step Step) []Cell {
		switch step {
		case localsStep:
			return []Cell{{Shape: locals}}
		case inputsStep:
			return cellsOf(scope.Inputs()...)
		}
		return []Cell{{Shape: a.external}}
	}}
}

// exported follows a local of a Terragrunt file into the files that read it.
func (t *tracer) exported(local *module.Attribute, path Path) {
	t.followAll(local.Module.Importers(), prefixed(localsStep, prefixed(Step{local.Name}, path)))
}

// inputs follows the inputs of a unit or component, each member of which is an argument.
func (t *tracer) inputs(e *module.Expr, path Path) {
	if len(path) == 0 || path[0] == Each {
		t.note(Consumed, e, path)
	} else if receivers := e.Attribute.PassesTo(path[0].Name); len(receivers) > 0 {
		t.uses = append(t.uses, Use{Role: Passed, Expr: e, Path: path[1:], Receivers: receivers})
	}
	t.followAll(e.Attribute.InputsReaders(), prefixed(inputsStep, path))
}

// UsesBeside returns the uses that a new argument would have if it were written beside another. One
// among inputs is a new member of an object, or a new local, which others may read whole.
func (a *Analysis) UsesBeside(argument *module.Attribute, name string) []Use {
	switch value := argument.Expr; {
	case value.Attribute == argument:
		return nil
	case value.Parent != nil:
		return a.Uses(value.Parent, Path{{name}})
	default:
		return a.trace(false, Path{localsStep, {name}}, argument.Module.Importers()...)
	}
}
