//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/testkit"
)

func TestPerimeterImportsCleanAfterEitherMode(t *testing.T) {
	for _, mode := range []string{"order", "list"} {
		t.Run(mode, func(t *testing.T) {
			d := importing(t, "testdata/live/perimeter", "api-as-written.json")
			d.Must(t, "unordered-fix", "-w", "--inputs="+mode, ".")
			if !d.plan(t) {
				t.Errorf("the import is not clean:\n%s", testkit.Read(t, d.Dir, "module/main.tf"))
			}
		})
	}
}

func TestKeepOrderLeavesThePerimeterPlanAlone(t *testing.T) {
	for _, mode := range []string{"order", "list"} {
		t.Run(mode, func(t *testing.T) {
			d := importing(t, "testdata/live/perimeter", "api-as-written.json")
			planned := func() string {
				_, changes, _ := strings.Cut(d.Must(t, "terraform", "plan", "-no-color"), "will perform")
				return changes
			}
			before := planned()
			d.Run(t, "unordered-fix", "-w", "--keep-order", "--inputs="+mode, ".")
			if after := planned(); after != before || before == "" || strings.Contains(testkit.Read(t, d.Dir, "module/main.tf"), "for_each = policy.value.operations\n            content {\n              service_name = operations.key") {
				t.Errorf("the plan changed, or the module did not:\n%s\n%s", before, after)
			}
		})
	}
}
