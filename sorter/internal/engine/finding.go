package engine

import (
	"fmt"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/rewrite"
)

// Severity ranks findings as TFLint does.
type Severity int

// The severities, lowest first.
const (
	Notice Severity = iota
	Warning
	Error
)

var severityNames = []string{"notice", "warning", "error"}

func (s Severity) String() string { return severityNames[s] }

// ParseSeverity is the inverse of Severity.String.
func ParseSeverity(name string) (Severity, error) {
	if i := slices.Index(severityNames, name); i >= 0 {
		return Severity(i), nil
	}
	return 0, fmt.Errorf("unknown severity %q: use %s", name, strings.Join(severityNames, ", "))
}

// Position is a place in a file. Line and Column start at 1 and Column counts graphemes.
// Byte starts at 0 and counts a byte order mark.
type Position struct{ Line, Column, Byte int }

// Location is a stretch of a file, which is named by its absolute path.
type Location struct {
	File       string
	Start, End Position
}

// Grade says what it takes to fix a finding.
type Grade string

// The grades of a fix.
const (
	// Safe fixes are applied by a plain Fix.
	Safe Grade = "safe"
	// Unsafe fixes move blocks that are not known to move without harm, and need Options.Unsafe.
	Unsafe Grade = "unsafe"
	// Interface fixes change a module's variables or their callers, and need Options.Inputs.
	Interface Grade = "interface"
	// Declined findings have no fix.
	Declined Grade = "declined"
)

// Finding is one block or attribute that loses its order, one argument whose order is discarded, or one
// read by position.
type Finding struct {
	Rule     string
	Severity Severity
	// Message states the problem and Advice the way out: a command, or why there is no fix and what
	// to do by hand. Both quote users' files, so hosts escape them.
	Message, Advice string
	// Location is the block's for_each argument, the attribute, the caller's argument, or the read.
	Location Location
	// Origin is where the order was lost, and OriginNote a few words on what happens there.
	Origin     Location
	OriginNote string
	// Resource is the address of what holds the block or attribute, and Block the dotted path to it.
	Resource, Block string
	// Effect is what the provider plans when the blocks move: "none", "update", "new-version" or
	// "replace" as measured, "stateless" outside resources, "unmeasured", or "unknown" without a schema.
	Effect string
	Grade  Grade
	// Reason says why the fix is Declined.
	Reason string
	// Fixable means that Fix would try the fix, under the options that found the finding.
	Fixable bool
	// Disruptive means that moving the block needs Options.Unsafe, whatever the Grade.
	Disruptive bool
	// Ignorable means that an annotation can silence the finding.
	Ignorable bool

	// id names the block or argument in a way that fixes leave alone, and module is its folder.
	id, module string
	// inputs names those that the fix changes, if any.
	inputs string
	// cause is the rule that a sink would have if it were a block.
	cause string
	// fix is set if the options ask for it, whether or not they allow it.
	fix *rewrite.Fix
	// declined is the rewriter's answer, if it drafted no fix.
	declined error
	// checker has the state of the files that the fix is for.
	checker *checker
	// These answer for a fix of which only the edits are left: see detacher.
	summary        *applied
	hasSecretPatch bool
}

// Problem is a file or module that could not be checked. Start.Line is 0 if no line is to blame.
type Problem struct {
	Location Location
	Message  string
	// MayShowSecret means that the line may hold a sensitive value, so that hosts must not quote it.
	MayShowSecret bool
}

// Change is the old and the new text of one file.
type Change struct {
	File          string
	Before, After []byte
}

// InterfaceChange is a variable that a fix added or retyped.
type InterfaceChange struct {
	// Module is the module's folder, and Input the input's address, such as var.rules[*].ports.
	Module, Input string
	// Mode is OrderInputs if an order list was added, and ListInputs if the type changed.
	Mode InputMode
	// Callers are the module calls, tfvars files and tests that were updated.
	Callers []Location
}

// Unordered is a value that a caller gives to an input, and whose order a fix could not write down.
type Unordered struct {
	Input    string
	Location Location
}
