package flow

import (
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Analysis describes the expressions of one workspace.
type Analysis struct {
	// DataFiles, if set, returns the contents of the files that a computed path may name.
	DataFiles func(DecodedFile) []*module.Expr

	// ProviderMarks, if set, reports whether what a resource, a data source or a remote module returns
	// at the end of some names is, or holds, something sensitive.
	ProviderMarks func(top *module.Block, names []string) bool

	// Schemas, if set, makes attributes sinks.
	Schemas Schemas

	values    map[*module.Expr]Value
	slots     map[*module.Variable]*Slot
	instances map[*module.Block]Value
	taints    map[*Shape]Taint
	statics   map[*module.Attribute]sized
	demands   map[*module.Module][]Demand
	readers   map[*module.Module]map[*Slot][]Sink
	dependent map[*module.Expr]bool
	loopKeys  map[*module.Expr]map[string]bool

	sinks         map[*module.Module][]Sink
	fedAttributes map[*module.Expr]bool

	readInputs map[*module.Module][]inputRead

	// secrets holds what is secret anywhere on its way, and secretLater what is further on.
	secrets, secretLater map[Cell]bool
	plainWays            map[footprint]bool
	// marked holds the sensitive twin of a shape.
	marked map[*Shape]*Shape
	// decoders holds, for the contents of a data file, the calls that decode it.
	decoders   map[*module.Expr][]*module.Expr
	references map[resourceType]map[string][]*module.Expr

	// computed is known after apply, external comes from a data source, and decoded is data from an
	// input, or from a file that was not found. Their members are themselves.
	computed, external, decoded *Shape
	text, number, null          *Shape
	// quoted stands for every string literal.
	quoted *Shape
}

// New returns an empty analysis.
func New() *Analysis {
	return &Analysis{
		values: map[*module.Expr]Value{}, slots: map[*module.Variable]*Slot{}, instances: map[*module.Block]Value{},
		taints: map[*Shape]Taint{}, statics: map[*module.Attribute]sized{}, demands: map[*module.Module][]Demand{},
		dependent: map[*module.Expr]bool{}, readers: map[*module.Module]map[*Slot][]Sink{},
		loopKeys: map[*module.Expr]map[string]bool{},
		secrets:  map[Cell]bool{}, secretLater: map[Cell]bool{}, plainWays: map[footprint]bool{},
		marked: map[*Shape]*Shape{}, decoders: map[*module.Expr][]*module.Expr{},
		references: map[resourceType]map[string][]*module.Expr{},
		sinks:      map[*module.Module][]Sink{}, fedAttributes: map[*module.Expr]bool{},
		readInputs: map[*module.Module][]inputRead{},
		computed:   &Shape{taint: Unknown}, external: &Shape{}, decoded: &Shape{ordered: &Order{Size: Many}},
		text: &Shape{Kind: module.StringKind}, number: &Shape{Kind: module.NumberKind},
		null: &Shape{Kind: module.NullKind}, quoted: &Shape{Kind: module.StringKind},
	}
}

// Of returns what an expression may be.
func (a *Analysis) Of(e *module.Expr) Value {
	if e.Op == module.Literal && e.Constant().Type() == cty.String {
		return Value{a.quoted}
	}
	v, ok := a.values[e]
	if !ok {
		a.values[e] = Value{a.external} // what a cycle sees
		v = a.describe(e)
		a.values[e] = v
	}
	return v
}

// In returns what the cells may hold.
func (a *Analysis) In(cells []Cell) Value {
	if len(cells) == 1 && cells[0].Expr != nil {
		return a.Of(cells[0].Expr)
	}
	var v Value
	for _, c := range cells {
		if c.Expr != nil {
			v = append(v, a.Of(c.Expr)...)
		} else {
			v = append(v, c.Shape)
		}
	}
	return module.Unique(v)
}

// IsLiteral reports whether a shape is a string, number or bool that is written out, and so has the type
// that its author last gave it.
func (a *Analysis) IsLiteral(s *Shape) bool {
	return s == a.quoted || s.Kind.IsPrimitive() && s.Expr != nil && s.Expr.Op == module.Literal
}

// Elements returns what the members of a collection may be.
func (a *Analysis) Elements(v Value) Value { return a.In(v.Parts(Each)) }

// At returns the cells that a path leads to from an expression.
func (a *Analysis) At(e *module.Expr, path Path) []Cell {
	cells := []Cell{{Expr: e}}
	for _, step := range path {
		cells = a.In(cells).Parts(step)
	}
	return cells
}

// Cells returns the places that e reads, if it is an access, a lookup() without its default, or a
// reference to a variable, local or element.
func (a *Analysis) Cells(e *module.Expr) ([]Cell, bool) {
	switch {
	case e.Op == module.Access, e.IsCall("lookup") && len(e.Args) > 1:
		return a.Of(e.Args[0]).Parts(StepOf(e.Args[1])), true
	case e.Ref == module.VariableRef && e.Module().Variable(e.Name) != nil:
		return []Cell{{Shape: a.Slot(e.Module().Variable(e.Name)).shape}}, true
	case e.Ref == module.LocalRef && e.Module().Local(e.Name) != nil:
		return []Cell{{Expr: e.Module().Local(e.Name).Expr}}, true
	case e.Ref == module.EachValueRef, e.Ref == module.IteratorValueRef, e.Ref == module.LoopValueRef:
		if source := Iterated(e); source != nil {
			return a.Of(source).Parts(Each), true
		}
	}
	return nil, false
}

// Iterated returns the collection of which a reference names a key or an element, or nil.
func Iterated(e *module.Expr) *module.Expr {
	switch {
	case e.Block != nil:
		return e.Block.Feed()
	case e.Binder != nil:
		return e.Binder.Args[0]
	}
	return nil
}

// StepOf returns the step that a key expression takes.
func StepOf(key *module.Expr) Step {
	name, _ := key.AsKey()
	return Step{name}
}
