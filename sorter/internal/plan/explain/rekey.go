package explain

// This file works out the advice for instances that shift: keys that do not depend on positions.
//
//	count = length(local.names)        for_each = toset(local.names)
//	name  = local.names[count.index]   name     = each.value
//
//	                                   moved {
//	                                     from = r.x[0]
//	                                     to   = r.x["web"]
//	                                   }

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/plan/config"
	"tflint-ruleset-unordered/sorter/internal/plan/match"
	"tflint-ruleset-unordered/sorter/internal/plan/value"
)

// Rekeying keeps each deployed instance with its values.
type Rekeying struct {
	// ForEach takes the place of the block's count or for_each. It is empty if the keys stay as planned.
	ForEach string
	// Rewrites are the other edits in the block.
	Rewrites []Substitution
	// Moved holds the addresses for moved blocks in the root module.
	Moved []Substitution
	// IsReferenced is set if other code refers to the instances, and IsShared if the block is in a module that
	// other configurations may call.
	IsReferenced, IsShared bool
	// KeepsPositions is set if some values are still made from positions.
	KeepsPositions bool
}

// Substitution is one piece of code in place of another.
type Substitution struct{ From, To string }

// rekey returns nil if it knows no stable keys, or must not show them.
func (s *shifts) rekey(found *shift) *Rekeying {
	if found.list.Sensitive {
		return nil // Nor could a sensitive value be a key.
	}
	if r := s.rekeyByElement(found); r != nil {
		return r
	}
	// The planned keys will do for now, unless moved blocks would form a chain.
	r := &Rekeying{}
	for _, m := range found.Members {
		if !found.HasMoved(m) {
			continue
		}
		if m.IsPlanned() || found.Heirs[m].IsDeployed() {
			return nil
		}
		r.Moved = append(r.Moved, Substitution{m.Address, found.Heirs[m].Address})
	}
	return r
}

// rekeyByElement keys the instances by a part of their elements. The block may be in several instances of its
// module, and then they all need moved blocks.
func (s *shifts) rekeyByElement(found *shift) *Rekeying {
	if found.repeated == nil || found.list.Cause.Stale || found.repeated.Block.Module.IsInstalled() {
		return nil
	}
	collection := found.collection()
	r, isKnown := s.rekeyings[collection]
	if collection != nil && !isKnown {
		r = s.rekeyOver(found, collection)
		s.rekeyings[collection] = r
	}
	return r
}

func (s *shifts) rekeyOver(found *shift, collection *module.Expr) *Rekeying {
	b := found.repeated.Block
	if s.SpellsSecret(collection) || s.SpellsSecret(b.Repeater()) {
		return nil
	}
	siblings := s.siblingsOf(b, collection)
	key, ok := stableKey(siblings)
	if !ok {
		return nil
	}
	r := &Rekeying{
		IsShared: b.Module != s.Root, IsReferenced: s.IsReferenced(b), KeepsPositions: found.positions.AsValues,
	}
	keyed := keying{attribute: key, ofStrings: !slices.ContainsFunc(siblings, sibling.hasOtherThanStrings)}
	if b.Feed() == nil {
		r.ForEach, r.Rewrites = keyed.inPlaceOf(b.Expr("count"), collection.Text()), indexRewrites(b, collection)
	} else {
		r.ForEach = keyed.over(found.elementsOf(collection))
	}
	for _, sibling := range siblings {
		moved, ok := s.movesOf(sibling, key)
		if !ok {
			return nil
		}
		r.Moved = append(r.Moved, moved...)
	}
	return r
}

// collection returns the expression that holds an element for each instance, or nil if there is none whose
// keys could change alone.
func (found *shift) collection() *module.Expr {
	b := found.repeated.Block
	if b.Feed() != nil && len(found.shifting) > 0 && !usesKey(b) {
		return b.Feed()
	}
	for _, list := range found.positions.Lists {
		if b.Feed() == nil && slices.Contains(found.shifting, list) {
			return list.Reads[0]
		}
	}
	return nil
}

// elementsOf returns code for the values of a map: the list itself for { for i, e in list : i => e }.
func (found *shift) elementsOf(feed *module.Expr) string {
	if feed.Op == module.For {
		loop := feed.Loop
		passesAllOn := loop.Filter == nil && !loop.Grouped && slices.Contains(loop.ValueUses, loop.Value)
		isSource := func(list *config.IndexedList) bool { return slices.Contains(list.Reads, loop.Source) }
		if passesAllOn && slices.ContainsFunc(found.shifting, isSource) {
			return loop.Source.Text()
		}
	}
	return "values(" + feed.Text() + ")"
}

// sibling is a block in one instance of its module, with the element of each planned key.
type sibling struct {
	address  string
	elements map[string]*value.Value
}

// siblingsOf returns nil if the instances do not each have an element of their own in the collection.
func (s *shifts) siblingsOf(b *module.Block, collection *module.Expr) (siblings []sibling) {
	for _, repeated := range s.RepeatedAs(b) {
		if len(repeated.All) == 0 {
			continue
		}
		all := repeated.Eval(collection)
		elements := maps.Clone(all.Fields)
		if b.Feed() == nil {
			elements = map[string]*value.Value{}
			for i, item := range all.Items {
				elements[strconv.Itoa(i)] = item
			}
		}
		if len(elements) != len(repeated.All) {
			return nil
		}
		siblings = append(siblings, sibling{repeated.Address, elements})
	}
	return siblings
}

// stableKey returns the attribute that tells all elements apart, or "" if they are scalars that differ.
func stableKey(siblings []sibling) (attribute string, ok bool) {
	if len(siblings) == 0 {
		return "", false
	}
	first := siblings[0].elements[slices.Min(slices.Collect(maps.Keys(siblings[0].elements)))]
	for _, attribute := range match.LeavesOf(first).ByName() {
		repeats := func(s sibling) bool {
			seen := map[string]bool{}
			for _, element := range s.elements {
				key := keyOf(element, attribute)
				if key.Kind != value.Scalar || seen[key.Text] {
					return true
				}
				seen[key.Text] = true
			}
			return false
		}
		if (attribute == "" || hclsyntax.ValidIdentifier(attribute)) && !slices.ContainsFunc(siblings, repeats) {
			return attribute, true
		}
	}
	return "", false
}

func keyOf(element *value.Value, attribute string) *value.Value {
	if attribute == "" {
		return element
	}
	return element.Field(attribute)
}

func (s sibling) hasOtherThanStrings() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.elements)), func(v *value.Value) bool { return !v.Quoted })
}

// keying is a way to key the elements of a list.
type keying struct {
	attribute string
	// ofStrings is set if a set will do. for_each rejects a set of anything else.
	ofStrings bool
}

func (k keying) over(list string) string {
	if k.ofStrings {
		return "toset(" + list + ")"
	}
	return fmt.Sprintf("{ for item in %s : %s => item }", list, strings.TrimSuffix("item."+k.attribute, "."))
}

// inPlaceOf keeps the conditions under which a count is 0.
func (k keying) inPlaceOf(count *module.Expr, list string) string {
	switch text, _ := count.AsKey(); {
	case count.Op == module.Conditional:
		condition := count.File().Text(count.Args[0].OuterStart, count.Args[0].OuterEnd)
		yes, no := k.inPlaceOf(count.Args[1], list), k.inPlaceOf(count.Args[2], list)
		return fmt.Sprintf("%s ? %s : %s", condition, yes, no)
	case text == "0" && k.ofStrings:
		return "[]"
	case text == "0":
		return "{}"
	}
	return k.over(list)
}

// indexRewrites returns what takes the place of each use of count.index.
func indexRewrites(b *module.Block, list *module.Expr) (rewrites []Substitution) {
	var other []Substitution
	for e := range b.Exprs() {
		if e.Ref != module.AmbientRef || e.Name != "count.index" {
			continue
		}
		if read := config.ListReadBy(e); read == nil || !read.Equals(list) {
			other = []Substitution{{"count.index", fmt.Sprintf("index(%s, each.value)", list.Text())}}
		} else if rewrite := (Substitution{e.Parent.Text(), "each.value"}); !slices.Contains(rewrites, rewrite) {
			rewrites = append(rewrites, rewrite)
		}
	}
	return append(rewrites, other...)
}

// movesOf returns the moved blocks for one instance of the module around a block.
func (s *shifts) movesOf(sib sibling, attribute string) (moved []Substitution, ok bool) {
	f := s.families[sib.address]
	if f == nil {
		return nil, true
	}
	for _, m := range f.Members {
		heir := m
		if found := s.at(sib.address); found != nil {
			heir = found.Heirs[m]
		} else if s.displaced[m.Changes[0]] != nil {
			return nil, false // The module around it moves.
		}
		if !m.IsDeployed() || heir == nil || !heir.IsPlanned() {
			continue
		}
		element := sib.elements[heir.Key]
		if element == nil || s.Plan.Secrets.Hides(keyOf(element, attribute)) {
			return nil, false
		}
		key := hclwrite.TokensForValue(cty.StringVal(keyOf(element, attribute).Text)).Bytes()
		moved = append(moved, Substitution{m.Address, fmt.Sprintf("%s[%s]", sib.address, key)})
	}
	return moved, true
}

// usesKey reports whether values are made from each.key, and so would change with it.
func usesKey(b *module.Block) bool {
	return slices.ContainsFunc(b.Uses, func(use *module.Expr) bool { return use.Ref == module.EachKeyRef })
}
