package rewrite

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/edit"
)

func comments(text string) (found []string) {
	if !strings.ContainsAny(text, "#/") {
		return nil
	}
	tokens, _ := hclsyntax.LexExpression([]byte(text), "", hcl.InitialPos)
	for _, t := range tokens {
		if t.Type == hclsyntax.TokenComment {
			found = append(found, strings.TrimSpace(string(t.Bytes)))
		}
	}
	return found
}

func losesComment(edits []edit.Edit) bool {
	balance := map[string]int{}
	for _, e := range edits {
		for _, comment := range comments(e.File.Text(e.Start, e.End)) {
			balance[comment]--
		}
		for _, comment := range comments(e.Text) {
			balance[comment]++
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(balance)), func(n int) bool { return n < 0 })
}
