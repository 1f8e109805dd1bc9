package module

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// Release is a series of Terraform, counted from 0.12.
type Release int

// The releases that brought what generated code may use.
const (
	WithValidation Release = 1 // 0.13
	WithNullable   Release = 5 // 1.1
	WithOptional   Release = 7 // 1.3
)

func (r Release) version(patch int) *version.Version {
	const first = 4 // 1.0
	if r < first {
		return version.Must(version.NewVersion(fmt.Sprintf("0.%d.%d", r+12, patch)))
	}
	return version.Must(version.NewVersion(fmt.Sprintf("1.%d.%d", r-first, patch)))
}

// Requires reports whether the module cannot run on a Terraform older than a release. One without
// a required_version runs on whatever its callers allow, and, failing those, on a current one.
func (m *Module) Requires(release Release) bool {
	if _, ok := m.requires[release]; !ok {
		m.requires[release] = !m.runsBefore(release, map[*Module]bool{})
	}
	return m.requires[release]
}

func (m *Module) runsBefore(release Release, seen map[*Module]bool) bool {
	if seen[m] {
		return false
	}
	seen[m] = true
	// Callers can only narrow what the module's own constraints allow, so they need not be read.
	if constraints := m.requiredVersions(); len(constraints) > 0 {
		return allowsBefore(constraints, release) && !m.usesOptional()
	}
	isOld := func(call *Block) bool { return call.Module.runsBefore(release, seen) }
	return !m.usesOptional() && slices.ContainsFunc(m.CallsHere(), isOld)
}

func (m *Module) requiredVersions() (constraints version.Constraints) {
	for _, b := range m.Blocks("terraform") {
		parsed, _ := version.NewConstraint(textOf(b.Expr("required_version")))
		constraints = append(constraints, parsed...)
	}
	return constraints
}

func allowsBefore(constraints version.Constraints, release Release) bool {
	for older := range release {
		for patch := range 32 {
			if constraints.Check(older.version(patch)) {
				return true
			}
		}
	}
	return false
}

// usesOptional reports whether a variable needs Terraform 1.3, whatever required_version says.
func (m *Module) usesOptional() bool {
	for _, item := range m.items {
		if item.Name == "terraform" && item.Mentions("module_variable_optional_attrs") {
			return false
		}
	}
	for _, item := range m.items {
		if item.Name == "variable" && item.Mentions("optional(") {
			if e := m.block(item).Expr("type"); e != nil && strings.Contains(e.Text(), "optional(") {
				return true
			}
		}
	}
	return false
}
