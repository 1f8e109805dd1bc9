package module

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Block is a block at any depth. Override files are merged into it.
type Block struct {
	Type       string
	Labels     []string
	Attributes []*Attribute
	Blocks     []*Block
	Parent     *Block
	Module     *Module
	File       *source.File
	// Start and End are byte offsets; Open is that of the opening brace.
	Start, Open, End int
	// Iterator is the name that a dynamic block binds.
	Iterator string
	// Uses are the references to a dynamic block's iterator, or to a top-level block's each.
	Uses []*Expr

	overridden bool
	// caller and source are set on first use.
	caller *Caller
	source *address
}

// Attribute is an argument of a block or of a Caller, a local value, or the contents of a decoded file.
type Attribute struct {
	Name string
	Expr *Expr
	// Block is nil unless the attribute is written directly in one.
	Block      *Block
	Module     *Module
	File       *source.File
	Start, End int

	input *input
}

// Overridden reports whether an override file has a say in the attribute's top-level block, or
// defines the local. A fix there would break as soon as that file came or went.
func (a *Attribute) Overridden() bool {
	return a.Block != nil && (source.IsOverride(a.File.Path) || a.Block.Top().overridden)
}

// IsLocal reports whether the attribute defines a local value.
func (a *Attribute) IsLocal() bool {
	return a.Block != nil && a.Block.Parent == nil && a.Block.Type == "locals"
}

// Top returns the top-level block around b, which may be nil.
func (b *Block) Top() *Block {
	for b != nil && b.Parent != nil {
		b = b.Parent
	}
	return b
}

// Attribute returns the attribute called name, or nil.
func (b *Block) Attribute(name string) *Attribute {
	for _, a := range b.Attributes {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// Expr returns the expression of the attribute called name, or nil.
func (b *Block) Expr(name string) *Expr {
	if a := b.Attribute(name); a != nil {
		return a.Expr
	}
	return nil
}

// IsDynamic reports whether b is a well-formed dynamic block.
func (b *Block) IsDynamic() bool { return b != nil && b.Iterator != "" }

// Feed returns the expression of for_each, or nil.
func (b *Block) Feed() *Expr { return b.Expr("for_each") }

// Repeater returns the expression of for_each or of count, or nil.
func (b *Block) Repeater() *Expr { return cmp.Or(b.Feed(), b.Expr("count")) }

// Name returns the type of the blocks that b stands for.
func (b *Block) Name() string {
	if b.IsDynamic() {
		return b.Labels[0]
	}
	return b.Type
}

// Path returns the names of the nested blocks from the top-level block down to b.
func (b *Block) Path() []string {
	var path []string
	for ; b.Parent != nil; b = b.Parent {
		if !b.Parent.IsDynamic() {
			path = append(path, b.Name())
		}
	}
	slices.Reverse(path)
	return path
}

// Address returns the name by which Terraform knows a top-level block.
func (b *Block) Address() string {
	if b.Type == "resource" {
		return strings.Join(b.Labels, ".")
	}
	return strings.Join(append([]string{b.Type}, b.Labels...), ".")
}

// All yields b and the blocks in it, parents first.
func (b *Block) All() iter.Seq[*Block] {
	return func(yield func(*Block) bool) { b.visit(yield) }
}

func (b *Block) visit(yield func(*Block) bool) bool {
	return yield(b) && !slices.ContainsFunc(b.Blocks, func(inner *Block) bool { return !inner.visit(yield) })
}

// Exprs yields every expression in b, at any depth.
func (b *Block) Exprs() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		for block := range b.All() {
			for _, a := range block.Attributes {
				if !a.Expr.visit(yield) {
					return
				}
			}
		}
	}
}

func (m *Module) newBlock(file *source.File, node *hclsyntax.Block, parent *Block, in *scope) *Block {
	b := &Block{
		Type: node.Type, Labels: node.Labels, Parent: parent, Module: m, File: file,
		Start: node.TypeRange.Start.Byte, Open: node.OpenBraceRange.Start.Byte, End: node.CloseBraceRange.End.Byte,
	}
	isWellFormed := len(node.Labels) == 1 && node.Body.Attributes["for_each"] != nil
	if node.Type == "dynamic" && parent != nil && isWellFormed {
		b.Iterator = node.Labels[0]
		if iterator := node.Body.Attributes["iterator"]; iterator != nil {
			b.Iterator = hcl.ExprAsKeyword(iterator.Expr)
		}
	}
	b.add(file, node.Body, in)
	return b
}

func (b *Block) add(file *source.File, body *hclsyntax.Body, outer *scope) {
	inner := outer
	if b.IsDynamic() {
		inner = &scope{outer: outer, dynamic: b}
	}
	byPlace := func(x, y *hclsyntax.Attribute) int { return cmp.Compare(x.SrcRange.Start.Byte, y.SrcRange.Start.Byte) }
	for _, node := range slices.SortedFunc(maps.Values(body.Attributes), byPlace) {
		in := outer
		if node.Name == "labels" {
			in = inner
		} else if node.Name == "iterator" && b.IsDynamic() {
			in = nil // it declares a name, and reads none
		}
		b.Attributes = append(b.Attributes, b.Module.newAttribute(file, node, b, in))
	}
	for _, node := range body.Blocks {
		b.Blocks = append(b.Blocks, b.Module.newBlock(file, node, b, inner))
	}
}

// override replaces attributes by name and nested blocks by type, as Terraform does.
func (b *Block) override(file *source.File, body *hclsyntax.Body) {
	b.overridden = true
	b.Attributes = slices.DeleteFunc(b.Attributes, func(a *Attribute) bool { return body.Attributes[a.Name] != nil })
	b.Blocks = slices.DeleteFunc(b.Blocks, func(old *Block) bool {
		return slices.ContainsFunc(body.Blocks, func(node *hclsyntax.Block) bool {
			return node.Type == old.Name() || node.Type == "dynamic" && slices.Contains(node.Labels, old.Name())
		})
	})
	b.add(file, body, nil)
}

func (m *Module) newAttribute(file *source.File, node *hclsyntax.Attribute, b *Block, in *scope) *Attribute {
	a := &Attribute{
		Name: node.Name, Block: b, Module: m, File: file, Start: node.SrcRange.Start.Byte, End: node.SrcRange.End.Byte,
	}
	a.Expr = resolver{a}.expr(node.Expr, in)
	return a
}
