package flow

import (
	"strings"
	"unicode"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file tells the positions in a sorted list that may shift without harm.

// labelsBlock reports whether a position only tells the blocks of a dynamic block apart, as in
// id = "step-${index(keys(m), step.key)}". Such a label is no priority or slot, and names no instance.
func labelsBlock(position *module.Expr) bool {
	text := position.Parent
	isWholeValue := text != nil && text.Op == module.Template && text.Parent == nil
	if !isWholeValue || text.Args[0].Op != module.Literal {
		return false
	}
	stem, _ := text.Args[0].AsKey()
	b := position.Attribute.Block
	isInContent := b != nil && b.Parent != nil && b.Parent.IsDynamic()
	isCounting := countingName.MatchString(position.Attribute.Name)
	return isInContent && strings.ContainsFunc(stem, unicode.IsLetter) && !isCounting
}
