package flow

import (
	"cmp"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file bounds the blocks that are read back from a resource by those that are written in it:
//
//	{ for i, disk in example_vm.data.disk : i => disk }

// IndexesFewBlocks reports whether e keys the blocks of a resource by indexes that never reach 10.
func IndexesFewBlocks(e *module.Expr) bool {
	return e.Op == module.For && e.Loop.Key != nil && countsFrom(e.Loop.Key, e) && writtenBlocks(e.Loop.Source) <= digits
}

// writtenBlocks returns how many blocks e reads, if it reads a resource in which all of that name are static.
func writtenBlocks(e *module.Expr) int {
	if e.Op != module.Access {
		return unbounded
	}
	resource, count := resourceOfInstance(e.Args[0]), 0
	if resource == nil {
		return unbounded
	}
	for _, b := range resource.Blocks {
		if b.Name() != StepOf(e.Args[1]).Name {
			continue
		}
		if b.IsDynamic() {
			return unbounded
		}
		count++
	}
	return cmp.Or(count, unbounded) // Where none is written, the provider may set any number.
}

// resourceOfInstance returns the resource of which e is one instance, or nil.
func resourceOfInstance(e *module.Expr) *module.Block {
	isIndexed := e.Op == module.Access
	if isIndexed {
		e = e.Args[0]
	}
	resource := e.Declaration()
	if resource == nil || isIndexed != (resource.Repeater() != nil) {
		return nil
	}
	return resource
}
