package schema

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var patternSyntax = regexp.MustCompile(`^(\*\*|[\w*{},-]+(\.[\w*{},-]+)+)$`)

func checkPattern(pattern string) error {
	if !patternSyntax.MatchString(pattern) || !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("bad block pattern %q: write TYPE.BLOCK, such as \"aws_lb_listener_rule.action\", "+
			"with * inside a name and ** for any blocks between", pattern)
	}
	for _, kind := range kindNames {
		if strings.HasPrefix(pattern, kind+".") {
			return fmt.Errorf("bad block pattern %q: start with the type, without %q", pattern, kind+".")
		}
	}
	return nil
}

// matchName spells a target for matches. Patterns are file globs with dots for slashes.
func matchName(target Target) string {
	return target.Type + "/" + strings.Join(target.Path, "/")
}

func matches(pattern, name string) bool {
	// Most patterns are for another type, which shows at once.
	if plain := strings.IndexAny(pattern, "*{."); plain >= 0 && !strings.HasPrefix(name, pattern[:plain]) {
		return false
	}
	return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, ".", "/"), name)
}

func firstMatch(rows []Row, name string) (Row, bool) {
	for _, row := range rows {
		if matches(row.Pattern, name) {
			return row, true
		}
	}
	return Row{}, false
}
