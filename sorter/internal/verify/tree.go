package verify

// This file spells what a block receives as a tree, without the differences that no plan shows: between
// a list and a tuple, a map and an object, or 80 and "80" where a provider converts the value anyway.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/module"
)

type kind uint8

const (
	null kind = iota
	scalar
	list
	object
	unknown
	failure
)

type node struct {
	kind kind
	// text spells a scalar, says whether a list is a set, and identifies the computation of an unknown.
	text string
	// isHidden is set on a sensitive scalar, and mayMove on a list whose order does not count.
	isHidden, mayMove bool
	// isUnsettled is set on blocks from a set with an unknown member, whose place is not known either.
	isUnsettled bool
	// names are those of an object's items.
	names []string
	items []*node
	sum   uint64
	// term is the computation of an unknown.
	term *eval.Term
}

// speller spells the values of one state of the files.
type speller struct {
	mayMove func(List) bool
	// moving holds the digests of the values that feed lists which may move.
	moving map[uint64]bool
}

func newSpeller(mayMove func(List) bool) *speller {
	return &speller{mayMove: mayMove, moving: map[uint64]bool{}}
}

// spot is where a value stands.
type spot struct {
	List
	// isTyped means that the type of the value shows, isHidden that something around it is sensitive, and
	// handsOn that a list which moves elsewhere may move here too.
	isTyped, isHidden, handsOn bool
}

// untypedResources take values of any type, and keep that type.
var untypedResources = []string{"terraform_data", "kubernetes_manifest", "azapi_resource"}

// acceptance spells only whether a variable, which may be nil, takes its value.
func acceptance(in *eval.Instance, variable *module.Block) *node {
	if variable == nil {
		return &node{}
	}
	isRejected := in.Variable(strings.Join(variable.Labels, "")).Failed
	for _, validation := range variable.Blocks {
		if condition := validation.Expr("condition"); condition != nil {
			holds := in.Top.Eval(condition)
			isRejected = isRejected || holds.Failed || holds.Value.RawEquals(cty.False)
		}
	}
	if isRejected {
		return &node{kind: failure}
	}
	return &node{}
}

// instances spells the keys of a top-level block's instances.
func (s *speller) instances(in *eval.Instance, b *module.Block) *node {
	series := in.Expand(b)
	feed := b.Repeater()
	switch {
	case feed == nil:
		return &node{}
	case !series.Feed.Value.IsKnown():
		return s.feed(in.Top.Eval(feed))
	}
	keys := &node{kind: list}
	for _, r := range series.All {
		keys.items = append(keys.items, &node{kind: scalar, text: r.Key})
	}
	return keys
}

// feed spells a for_each or count that gives no known instances: it is unknown, or not valid.
func (s *speller) feed(t *eval.Term) *node {
	if t.Failed || t.Value.IsNull() {
		return &node{kind: failure}
	}
	return &node{kind: unknown, text: strconv.FormatUint(t.Digest(), 16), term: t}
}

// part spells one part of a top-level block.
func (s *speller) part(in *eval.Scope, top *module.Block, name string) *node {
	if slices.Contains([]string{"for_each", "count", "depends_on"}, name) {
		return &node{}
	}
	leaves := top.Type == "output" || top.Type == "module"
	isTyped := leaves || len(top.Labels) > 0 && slices.Contains(untypedResources, top.Labels[0])
	at := spot{List: List{top.Module.Dir, top.Address(), name}, isTyped: isTyped, handsOn: leaves}
	return s.member(in, top, name, at)
}

// member spells the attribute, or the nested blocks, of one name in a block.
func (s *speller) member(in *eval.Scope, b *module.Block, name string, at spot) *node {
	if name == "error_message" {
		return &node{} // It is evaluated only on failure.
	}
	if e := b.Expr(name); e != nil {
		return s.attribute(in.Eval(e), at)
	}
	blocks := &node{kind: list, mayMove: s.mayMove(at.List)}
	for _, nested := range b.Blocks {
		switch {
		case nested.Name() != name:
		case !nested.IsDynamic():
			blocks.items = append(blocks.items, s.body(in, nested, at))
		default:
			if instead := s.generate(in, nested, at, blocks); instead != nil {
				return instead
			}
		}
	}
	if len(blocks.items) == 0 {
		return &node{}
	}
	return blocks
}

// generate adds the blocks of a dynamic block to a list, or returns what the whole list is instead.
func (s *speller) generate(in *eval.Scope, dynamic *module.Block, at spot, blocks *node) *node {
	feed := in.Eval(dynamic.Feed())
	if feed.Failed || feed.Value.IsKnown() && !eval.IsIterable(feed.Value) {
		return &node{kind: failure}
	}
	if !feed.Value.IsKnown() {
		// Without blocks to compare, the two states are alike only if their text is.
		unknown := s.feed(feed)
		unknown.text += dynamic.File.Text(dynamic.Start, dynamic.End)
		return unknown
	}
	if blocks.mayMove {
		s.moving[feed.Digest()] = true
	}
	blocks.isUnsettled = blocks.isUnsettled || feed.Value.Type().IsSetType() && !feed.Value.IsWhollyKnown()
	at.isHidden = at.isHidden || feed.IsSensitive()
	scopes, _ := in.Iterations(nil, dynamic, feed)
	for _, inner := range scopes {
		for _, content := range dynamic.Blocks {
			blocks.items = append(blocks.items, s.body(inner, content, at))
		}
	}
	return nil
}

func (s *speller) body(in *eval.Scope, b *module.Block, at spot) *node {
	body := &node{kind: object}
	for _, a := range b.Attributes {
		body.names = append(body.names, a.Name)
	}
	for _, nested := range b.Blocks {
		body.names = append(body.names, nested.Name())
	}
	slices.Sort(body.names)
	body.names = slices.Compact(body.names)
	for _, name := range body.names {
		inner := at
		inner.Path += "." + name
		body.items = append(body.items, s.member(in, b, name, inner))
	}
	return body
}

// attribute spells the value of an argument, or of an attribute of an object in it.
func (s *speller) attribute(t *eval.Term, at spot) *node {
	value := s.value(t, at)
	if value.kind == list && s.mayMove(at.List) {
		value.mayMove, s.moving[t.Digest()] = true, true
	}
	return value
}

func (s *speller) value(t *eval.Term, at spot) *node {
	at.isHidden = at.isHidden || t.IsSensitive()
	switch {
	case t.Failed, !t.Value.IsKnown():
		return s.feed(t)
	case t.Value.IsNull():
		return &node{}
	case !eval.IsIterable(t.Value):
		text, _ := module.KeyText(t.Value)
		if at.isTyped {
			text += " " + t.Value.Type().FriendlyName()
		}
		return &node{kind: scalar, text: text, isHidden: at.isHidden}
	}
	collection := &node{kind: list, mayMove: at.handsOn && s.moving[t.Digest()]}
	if at.isTyped && t.Value.Type().IsSetType() {
		collection.text = "set"
	}
	if eval.IsKeyed(t.Value) {
		collection.kind, collection.mayMove = object, false
	}
	for _, e := range t.Entries() {
		if collection.kind != object {
			collection.items = append(collection.items, s.value(e.Term, at))
			continue
		}
		inner := at
		inner.Path += "." + e.Key.AsString()
		collection.names = append(collection.names, e.Key.AsString())
		collection.items = append(collection.items, s.attribute(e.Term, inner))
	}
	return collection
}
