package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Scope is a module instance and, innermost first, the loops and repeated blocks around an expression.
type Scope struct {
	*Instance
	outer *Scope
	// One of loop and block binds key and value.
	loop       *module.Expr
	block      *module.Block
	key, value *Term
}

func (s *Scope) within(loop *module.Expr, block *module.Block, key, value *Term) *Scope {
	return &Scope{s.Instance, s, loop, block, key, value}
}

// application is the latest evaluation of an expression. Repeating it for every instance or element
// would make element(aws_subnet.this[*].id, count.index) quadratic.
type application struct {
	args   []*Term
	result *Term
}

// Eval leaves operators, conversions and functions to HCL, and keeps track of elements around them.
func (s *Scope) Eval(e *module.Expr) *Term {
	if t := s.inUnit(e); t != nil {
		return t
	}
	operands := e.Args
	switch e.Op {
	case module.Reference:
		return s.reference(e)
	case module.For:
		return s.comprehension(e)
	case module.Splat:
		// The accesses run once for each element, so the operands are the source and what they read.
		operands = slices.DeleteFunc(slices.Collect(e.Args[1].All()), func(part *module.Expr) bool {
			return part.Op != module.Reference || part.Binder != nil && e.Holds(part.Binder)
		})
		operands = slices.Insert(operands, 0, e.Args[0])
	case module.Access:
		if output := s.output(e); output != nil {
			return output
		}
		return s.access(e)
	default:
	}
	args := make([]*Term, len(operands))
	for i, operand := range operands {
		args[i] = s.Eval(operand)
	}
	return s.applyOnce(e, args)
}

// access has a short way for a.b, the commonest of all expressions.
func (s *Scope) access(e *module.Expr) *Term {
	collection, key := s.Eval(e.Args[0]), e.Args[1]
	if key.Op == module.Literal && !collection.Failed && !collection.IsSensitive() {
		if element := collection.child(key.Constant()); element != nil {
			return element
		}
	}
	return s.applyOnce(e, []*Term{collection, s.Eval(key)})
}

func (s *Scope) applyOnce(e *module.Expr, args []*Term) *Term {
	last, ok := s.shared.applied[e]
	if !ok || !slices.Equal(last.args, args) {
		last = application{args, s.apply(e, args).bounded(s.shared.size, e, args)}
		s.shared.applied[e] = last
	}
	return last.result
}

func (s *Scope) apply(e *module.Expr, args []*Term) *Term {
	switch {
	case e.Op == module.Conditional:
		return s.conditional(e, args)
	case flow.Called(e).Has(funcs.Recovers):
		return attempt(e, args)
	case e.Op != module.Binary && slices.ContainsFunc(args, hasFailed):
		return failure(e, args...)
	case s.shared.isStrict && e.IsComparison() && slices.ContainsFunc(args, isUnknown):
		// HCL may know that it is not null, but an unknown lacks the marks that the result would get from it.
		t := opaque(e, args...)
		t.Value, t.Failed = cty.UnknownVal(cty.Bool), slices.ContainsFunc(args, hasFailed)
		return t
	}
	switch e.Op {
	case module.Literal:
		return computed(e.Constant(), e)
	case module.Access:
		if element := args[0].child(args[1].Value); element != nil {
			return element.hiddenBy(args...)
		}
		return delegate(e, &hclsyntax.IndexExpr{Collection: literal(args[0]), Key: literal(args[1])}, args)
	case module.Splat:
		return s.splat(e, args)
	case module.Call:
		return s.call(e, args)
	case module.Tuple:
		entries := make([]Entry, len(args))
		for i, arg := range args {
			entries[i] = Entry{Term: arg, Place: Place{{Origin: Origin{By: Literal, Expr: e}, Index: i}}}
		}
		return listOf(entries, e)
	case module.Object:
		var keys []*Term
		var names []string
		members := map[string]*Term{}
		for pair := range slices.Chunk(args, 2) {
			key := pair[0].Value
			if key.IsKnown() && (key.IsNull() || !key.Type().IsPrimitiveType()) {
				return failure(e, args...)
			}
			name, ok := module.KeyText(key)
			if !ok {
				return opaque(e, args...)
			}
			members[name], keys, names = pair[1], append(keys, pair[0]), append(names, name)
		}
		return objectOf(members, e).writtenAs(names, nil).hiddenBy(keys...)
	default:
		return operate(e, args)
	}
}

func hasFailed(t *Term) bool { return t.Failed }

// opaque returns the unknown result of an expression.
func opaque(e *module.Expr, inputs ...*Term) *Term {
	t := computed(cty.DynamicVal, e, inputs...)
	t.label = Mix(uint64(e.Op), Label(e.Name))
	if e.Op == module.Binary {
		t.label = Label(e.File().Text(e.Args[0].OuterEnd, max(e.Args[0].OuterEnd, e.Args[1].OuterStart)))
	}
	return t
}

func failure(e *module.Expr, inputs ...*Term) *Term {
	t := opaque(e, inputs...)
	t.Failed = true
	return t
}

func literal(t *Term) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: t.withMarks()} }

func literals(terms []*Term) (nodes []hclsyntax.Expression) {
	for _, t := range terms {
		nodes = append(nodes, literal(t))
	}
	return nodes
}

// delegate has HCL evaluate a copy of e's node whose operands are literals.
func delegate(e *module.Expr, node hclsyntax.Expression, args []*Term) *Term {
	v, diags := node.Value(&hcl.EvalContext{Functions: functions})
	if diags.HasErrors() {
		return failure(e, args...)
	}
	t := opaque(e, args...)
	t.Value = v
	if mayHaveMarks := slices.ContainsFunc(args, (*Term).hasMarks) || funcs.Of(e.Name).Has(funcs.Hides); mayHaveMarks {
		if plain, marks := v.UnmarkDeep(); len(marks) > 0 {
			t.Value, t.marked = plain, v
		}
	}
	return t
}

func operate(e *module.Expr, args []*Term) *Term {
	switch node := e.Node.(type) {
	case *hclsyntax.TemplateExpr:
		return delegate(e, &hclsyntax.TemplateExpr{Parts: literals(args)}, args)
	case *hclsyntax.TemplateJoinExpr:
		if IsIterable(args[0].Value) {
			return delegate(e, &hclsyntax.TemplateJoinExpr{Tuple: literal(args[0])}, args)
		}
	case *hclsyntax.UnaryOpExpr:
		return delegate(e, &hclsyntax.UnaryOpExpr{Op: node.Op, Val: literal(args[0])}, args)
	case *hclsyntax.BinaryOpExpr:
		if e.IsComparison() && comparesWithNull(args) {
			areEqual := args[0].Value.IsNull() && args[1].Value.IsNull()
			return computed(cty.BoolVal(areEqual == (node.Op == hclsyntax.OpEqual)), e)
		}
		// && and || may not need an operand that failed.
		t := delegate(e, &hclsyntax.BinaryOpExpr{Op: node.Op, LHS: literal(args[0]), RHS: literal(args[1])}, args)
		t.Failed = t.Failed || !t.Value.IsKnown() && slices.ContainsFunc(args, hasFailed)
		return t
	}
	return opaque(e, args...)
}

// comparesWithNull spares the commonest comparison HCL's walks through the whole of its other operand.
func comparesWithNull(args []*Term) bool {
	isOpen := func(t *Term) bool { return !t.Value.IsKnown() || t.hasMarks() }
	return (args[0].Value.IsNull() || args[1].Value.IsNull()) && !slices.ContainsFunc(args, isOpen)
}

func (s *Scope) conditional(e *module.Expr, args []*Term) *Term {
	chosen := args[2]
	switch truth, known := module.KeyText(args[0].Value); {
	case args[0].Failed:
		return failure(e, args...)
	case !known:
		return opaque(e, args...)
	case truth == "true":
		chosen = args[1]
	}
	node := &hclsyntax.ConditionalExpr{
		Condition: literal(args[0]), TrueResult: literal(args[1]), FalseResult: literal(args[2]),
	}
	unified := delegate(e, node, args)
	if s.shared.isStrict && (isUndecided(unified, chosen, args[1:]) || mayComeToBeHidden(unified, args[1:])) {
		return opaque(e, args...)
	}
	if !unified.Failed {
		if !s.shared.needsDraft(unified.Value) {
			unified.Failed = chosen.Failed
			return unified
		}
		result := chosen.as(unified.Value, unified.origin)
		result.marked = unified.marked
		return result
	}
	if s.shared.isStrict {
		return unified
	}
	// Values from a plan's JSON, and unknown ones, have lost the types that made the results agree.
	return chosen
}

// isUndecided reports whether unknown results leave open what a conditional makes of the chosen one:
// their types may clash with it, or turn its tuple into a set.
func isUndecided(unified, chosen *Term, results []*Term) bool {
	if unified.Failed {
		a, b := results[0].Value, results[1].Value
		differInKind := IsIterable(a) && IsIterable(b) && IsKeyed(a) != IsKeyed(b)
		return !differInKind && (!a.IsWhollyKnown() || !b.IsWhollyKnown())
	}
	isUntyped := func(t *Term) bool { return isUnknown(t) && t.Value.Type() == cty.DynamicPseudoType }
	return len(chosen.Entries()) > 0 && slices.ContainsFunc(results, isUntyped)
}

// attempt evaluates try and can.
func attempt(e *module.Expr, args []*Term) *Term {
	i := slices.IndexFunc(args, func(arg *Term) bool { return !arg.Failed })
	switch {
	case i >= 0 && !args[i].Value.IsKnown():
		return opaque(e, args...)
	case e.Name == "can":
		return computed(cty.BoolVal(i >= 0), e)
	case i < 0:
		return failure(e, args...)
	}
	return args[i]
}

func isUnknown(t *Term) bool { return !t.Failed && !t.Value.IsKnown() }
