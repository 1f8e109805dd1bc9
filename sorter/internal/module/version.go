package module

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-version"
)

// AllowsBefore reports whether the module's required_version admits a Terraform older than 1.minor.
// Without a constraint, a module is taken to run on a current Terraform.
func (m *Module) AllowsBefore(minor int) bool {
	var constraints version.Constraints
	for _, b := range m.Blocks("terraform") {
		if e := b.Expr("required_version"); e != nil {
			text, _ := e.AsKey()
			parsed, _ := version.NewConstraint(text)
			constraints = append(constraints, parsed...)
		}
	}
	if len(constraints) == 0 {
		return false
	}
	series := []string{"0.12", "0.13", "0.14", "0.15"}
	for older := range minor {
		series = append(series, fmt.Sprint("1.", older))
	}
	for _, s := range series {
		for patch := range 32 {
			if constraints.Check(version.Must(version.NewVersion(fmt.Sprint(s, ".", patch)))) {
				return true
			}
		}
	}
	return false
}

// UsesOptional reports whether a variable has an optional attribute, which needs Terraform 1.3
// whatever required_version says.
func (m *Module) UsesOptional() bool {
	for _, item := range m.items {
		if item.Name == "variable" && item.Mentions("optional(") {
			if e := m.block(item).Expr("type"); e != nil && strings.Contains(e.Text(), "optional(") {
				return true
			}
		}
	}
	return false
}
