package verify

// This file walks both states of a root side by side, for one set of inputs, down through its calls.

import (
	"fmt"
	"maps"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// maxInstances bounds the instances of one block that are compared. Their addresses all are.
const maxInstances = 32

// maxCalls bounds the module instances that one run enters, which can double at each level.
const maxCalls = 256

type run struct {
	verifier *verifier
	root     string
	inputs   inputs
	isReal   bool
	// was spells the old state, and is the new one.
	was, is *speller

	failedBefore, isOpen bool
	calls                int
	// compared holds the modules in which something was compared.
	compared    map[string]bool
	differences []Difference
}

func evaluate(root *module.Module, in eval.Inputs) *eval.Evaluation {
	return eval.New(root, eval.Setup{Inputs: in, Budget: eval.BudgetFor(0), Strict: true, SkipsPlaces: true})
}

func newRun(v *verifier, before, after *module.Module, in inputs) *run {
	r := &run{verifier: v, root: before.Dir, inputs: in, compared: map[string]bool{}}
	_, r.isReal = in.(*written)
	mayMove := func(list List) bool {
		order := v.Order(list)
		return order == Unordered || order == Moves && (!v.KeepOrder || !r.isReal)
	}
	r.was, r.is = newSpeller(mayMove), newSpeller(mayMove)
	was, is := evaluate(before, in), evaluate(after, in)
	r.module(was.Root, is.Root, nil)
	if r.failedBefore = r.failedBefore || was.HasFailed; is.HasFailed && len(r.differences) == 0 {
		verdict := fails
		if was.MayClash() {
			verdict = unsure
		}
		r.note(List{Dir: after.Dir, Address: "a variable or local"}, verdict)
	}
	if was.Spent() || is.Spent() {
		r.compared = nil
	}
	return r
}

// module compares the reached parts of one module instance. passed names the arguments that may differ.
func (r *run) module(before, after *eval.Instance, passed []string) {
	reached := r.verifier.reachOf(before.Module, after.Module, passed)
	for _, blockType := range blockTypes {
		for _, both := range reached.pairs(blockType) {
			if r.failedBefore {
				return
			}
			r.block(before, after, both, slices.Sorted(maps.Keys(reached.parts[both.after.Address()])))
		}
	}
}

func (r *run) block(before, after *eval.Instance, both pair, parts []string) {
	at := List{Dir: before.Module.Dir, Address: both.after.Address()}
	if both.after.Type == "variable" {
		// Only whether the value is accepted counts here. What it holds counts where it is read.
		r.note(at, compare(acceptance(before, both.before), acceptance(after, both.after)))
		return
	}
	if both.before == nil {
		return
	}
	was, is := before.Expand(both.before), after.Expand(both.after)
	verdict := compare(r.was.instances(before, both.before), r.is.instances(after, both.after))
	if verdict != same {
		r.note(List{at.Dir, at.Address, "instances"}, verdict)
	}
	if verdict > unsure || len(was.All) != len(is.All) {
		return
	}
	r.isOpen = r.isOpen || len(was.All) > maxInstances
	for i, old := range was.All[:min(len(was.All), maxInstances)] {
		if old.Callee != nil && is.All[i].Callee != nil {
			r.call(old, is.All[i], parts)
			continue
		}
		for _, part := range parts {
			at.Path = part
			oldTree, newTree := r.was.part(old.Scope, both.before, part), r.is.part(is.All[i].Scope, both.after, part)
			r.note(at, compare(oldTree, newTree))
			r.compared[at.Dir] = true
		}
	}
}

// call judges the arguments of a module that is at hand by all that they do there.
func (r *run) call(before, after *eval.Repetition, parts []string) {
	if r.calls++; r.calls > maxCalls {
		r.isOpen = true
		return
	}
	for _, part := range parts {
		isLost := before.Callee.Module.Variable(part) != nil || before.Block.Attribute(part) == nil
		if isLost && after.Block.Attribute(part) != nil && after.Callee.Module.Variable(part) == nil {
			r.note(List{before.Block.Module.Dir, before.Block.Address(), part}, fails)
		}
	}
	passed := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "source" })
	r.module(before.Callee, after.Callee, passed)
	if r.compared[before.Callee.Module.Dir] {
		r.compared[before.Block.Module.Dir] = true
	}
}

var consequences = map[verdict]string{
	reordered: "would change its order", hidden: "would change in what is sensitive",
	differs: "would get other values", fails: "would fail",
}

func (r *run) note(at List, v verdict) {
	switch v {
	case same:
	case void:
		r.failedBefore = true
	case unsure:
		r.isOpen = true
	default:
		what := at.Address
		if at.Path != "" {
			what = at.Path + " of " + what
		}
		r.compared[at.Dir] = true
		found := Difference{at, r.root, fmt.Sprintf("with %s, %s %s", r.inputs, what, consequences[v])}
		if !slices.Contains(r.differences, found) {
			r.differences = append(r.differences, found)
		}
	}
}
