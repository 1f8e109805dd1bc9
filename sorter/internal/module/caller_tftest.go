package module

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// testVariables is a variables block in a test file. At the top of the file it reaches every module
// that the file runs:
//
//	variables {
//	  ports = { web = 80, admin = 81 }
//	}
type testVariables struct{ *Block }

func (t testVariables) callees() (found []*Module) {
	for _, run := range t.Module.tests() {
		isReached := run == t.Parent || t.Parent == nil && run.File == t.File
		if run.Type == "run" && isReached {
			found = append(found, listOf(run.Callee())...)
		}
	}
	return Unique(found)
}

func (t testVariables) arguments(name string) []*Attribute { return listOf(t.Attribute(name)) }

func (testVariables) gap(*Variable) *Gap { return nil }

func (m *Module) tests() (blocks []*Block) {
	for _, item := range m.valueFiles().testItems {
		blocks = append(blocks, m.block(item))
	}
	return blocks
}

// testsOf returns the variables blocks in m's tests that reach target.
func (m *Module) testsOf(target *Module) (found []*Caller) {
	var blocks []*Block
	reached := map[*source.File]bool{}
	for _, run := range m.tests() {
		if run.Type == "run" && run.Callee() == target {
			reached[run.File] = true
			blocks = append(blocks, run.Blocks...)
		}
	}
	for _, b := range slices.Concat(blocks, m.tests()) {
		if b.Type == "variables" && reached[b.File] {
			found = append(found, b.asCaller())
		}
	}
	return found
}
