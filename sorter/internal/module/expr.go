package module

import (
	"iter"
	"math/big"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Op is the form of an expression.
type Op uint8

// The forms. Each says what its Args are.
const (
	Other       Op = iota // whatever it holds
	Literal               // none: see Constant
	Template              // its parts
	Reference             // none: see Ref
	Access                // the collection and the key, however spelled: a.b, a["b"], a[b]
	Splat                 // the source, and the accesses that follow on an ItemRef
	Call                  // its arguments: see Name and Spread
	Conditional           // the condition and the two results
	For                   // its clauses: see Loop
	Tuple                 // its elements
	Object                // keys and values in turn: see Entries
	Binary                // its two operands: see Operation
)

// RefKind says what a Reference names.
type RefKind uint8

// The kinds of reference.
const (
	NoRef            RefKind = iota
	VariableRef              // var.Name
	LocalRef                 // local.Name
	CallRef                  // module.Name
	ResourceRef              // Name is the address of a resource or data source
	AmbientRef               // Name is path.module, count.index and the like
	EachKeyRef               // each.key of Block
	EachValueRef             // each.value of Block
	IteratorRef              // the whole iterator of Block
	IteratorKeyRef           // it.key of Block
	IteratorValueRef         // it.value of Block
	LoopKeyRef               // the first of two variables of the For in Binder
	LoopValueRef             // the last variable of the For in Binder
	ItemRef                  // the element of the Splat in Binder
	IncludeRef               // include.Name in Terragrunt, where Name may be ""
)

// Expr is an expression with its place and its references resolved. Parentheses and "${...}"
// wrappers have no Expr of their own.
type Expr struct {
	Op  Op
	Ref RefKind
	// Spread is set on a Call whose last argument has an ellipsis.
	Spread bool
	Args   []*Expr
	Parent *Expr
	// Attribute holds the outermost expression.
	Attribute *Attribute
	// Node evaluates the expression.
	Node hclsyntax.Expression
	// Start and End are byte offsets. OuterStart and OuterEnd include the wrappers.
	Start, End, OuterStart, OuterEnd int

	// Name is that of the function or of the thing referred to.
	Name   string
	Loop   *Loop
	Block  *Block
	Binder *Expr
}

// Loop holds the clauses of a For. Key is nil if it yields a tuple, and Filter if it has none.
type Loop struct {
	KeyName, ValueName         string
	Source, Key, Value, Filter *Expr
	Grouped                    bool
	// KeyUses and ValueUses are the references to the loop's variables.
	KeyUses, ValueUses []*Expr
}

// Entry is one member of an Object.
type Entry struct{ Key, Value *Expr }

// Entries returns the members of an Object, as written.
func (e *Expr) Entries() []Entry {
	if e.Op != Object {
		return nil
	}
	entries := make([]Entry, len(e.Args)/2)
	for i := range entries {
		entries[i] = Entry{e.Args[2*i], e.Args[2*i+1]}
	}
	return entries
}

// Member returns the value that an Object gives to the literal key name, or nil.
func (e *Expr) Member(name string) *Expr {
	for i := len(e.Args) - 2; e.Op == Object && i >= 0; i -= 2 {
		if key, ok := e.Args[i].AsKey(); ok && key == name {
			return e.Args[i+1]
		}
	}
	return nil
}

// Constant returns the value of a Literal, or cty.DynamicVal.
func (e *Expr) Constant() cty.Value {
	if e.Op != Literal {
		return cty.DynamicVal
	}
	return e.Node.(*hclsyntax.LiteralValueExpr).Val
}

// AsKey returns the string that a Literal is when used as a key.
func (e *Expr) AsKey() (string, bool) { return KeyText(e.Constant()) }

// KeyText returns the string that a known primitive is when used as a key.
func KeyText(v cty.Value) (string, bool) {
	switch {
	case !v.IsKnown() || v.IsNull():
		return "", false
	case v.Type() == cty.String:
		return v.AsString(), true
	case v.Type() == cty.Number:
		number := v.AsBigFloat()
		// Text searches for the shortest spelling, which takes far longer.
		if whole, accuracy := number.Int64(); accuracy == big.Exact && number.IsInt() && whole != 0 {
			return strconv.FormatInt(whole, 10), true
		}
		if exponent := number.MantExp(nil); exponent < -1000 || exponent > 1000 {
			return "", false
		}
		return number.Text('f', -1), true
	case v.Type() == cty.Bool && v.True():
		return "true", true
	}
	return "false", v.Type() == cty.Bool
}

// IsNull reports whether the expression is the literal null.
func (e *Expr) IsNull() bool { return e.Constant().IsNull() }

// IsEmpty reports whether the expression is [] or {}.
func (e *Expr) IsEmpty() bool { return (e.Op == Tuple || e.Op == Object) && len(e.Args) == 0 }

// IsCall reports whether the expression calls one of the functions, without an ellipsis.
func (e *Expr) IsCall(names ...string) bool {
	for _, name := range names {
		if e != nil && e.Op == Call && e.Name == name && !e.Spread && len(e.Args) > 0 {
			return true
		}
	}
	return false
}

// BoundingOperand returns the collection of whose members a loop, a splat or a conversion keeps some, or nil.
func (e *Expr) BoundingOperand() *Expr {
	if e.Op == For || e.Op == Splat || e.IsCall("keys", "values", "tolist", "toset", "tomap", "distinct", "compact") {
		return e.Args[0]
	}
	return nil
}

// NameRange returns where the function's name stands in a Call, with its namespace.
func (e *Expr) NameRange() hcl.Range { return e.Node.(*hclsyntax.FunctionCallExpr).NameRange }

func (e *Expr) calledName() string { return e.Node.(*hclsyntax.FunctionCallExpr).Name }

// rootName returns the first name of a Reference.
func (e *Expr) rootName() string {
	if node, ok := e.Node.(*hclsyntax.ScopeTraversalExpr); ok {
		return node.Traversal.RootName()
	}
	return ""
}

// LoopDepth counts a For and those around it, up to outer, that repeat it.
func (e *Expr) LoopDepth(outer *Expr) int {
	depth := 1
	for ; e != outer; e = e.Parent {
		if e.Parent.Op == For && e.Parent.Loop.Source != e {
			depth++
		}
	}
	return depth
}

// Operation returns the operator of a Binary, or nil.
func (e *Expr) Operation() *hclsyntax.Operation {
	if e == nil || e.Op != Binary {
		return nil
	}
	return e.Node.(*hclsyntax.BinaryOpExpr).Op
}

// IsComparison reports whether the expression is == or !=.
func (e *Expr) IsComparison() bool {
	return e.Operation() == hclsyntax.OpEqual || e.Operation() == hclsyntax.OpNotEqual
}

// Opposite returns the other operand of a Binary, or the other result of a Conditional.
func (e *Expr) Opposite() *Expr {
	args := e.Parent.Args
	if args[len(args)-1] == e {
		return args[len(args)-2]
	}
	return args[len(args)-1]
}

// File returns the file that holds the expression.
func (e *Expr) File() *source.File { return e.Attribute.File }

// Module returns the module in whose scope the expression is evaluated.
func (e *Expr) Module() *Module { return e.Attribute.Module }

// Declaration returns the resource, data source or module call that a reference names, or nil.
func (e *Expr) Declaration() *Block {
	switch e.Ref {
	case ResourceRef:
		return e.Module().Declaration(e.Name)
	case CallRef:
		return e.Module().Declaration("module." + e.Name)
	default:
		return nil
	}
}

// InstanceFeed returns the for_each of what a reference names, or nil.
func (e *Expr) InstanceFeed() *Expr {
	if declared := e.Declaration(); declared != nil {
		return declared.Feed()
	}
	return nil
}

// Text returns the expression as written.
func (e *Expr) Text() string { return e.File().Text(e.Start, max(e.Start, e.End)) }

// Holds reports whether inner is e or a part of it.
func (e *Expr) Holds(inner *Expr) bool {
	for ; inner != nil; inner = inner.Parent {
		if inner == e {
			return true
		}
	}
	return false
}

// All yields the expression and all its parts, parents first.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.visit(yield) }
}

func (e *Expr) visit(yield func(*Expr) bool) bool {
	if !yield(e) {
		return false
	}
	for _, arg := range e.Args {
		if !arg.visit(yield) {
			return false
		}
	}
	return true
}

// textOf returns the text of a Literal. For anything else, nil included, it returns "".
func textOf(e *Expr) string {
	if e == nil {
		return ""
	}
	text, _ := e.AsKey()
	return text
}
