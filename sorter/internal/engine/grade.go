package engine

import (
	"fmt"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/schema"
)

// A fix is safe only where a reordering is known to do no harm:
//
//	measured as an update in place, or a data source's list   the rule's severity   safe
//	measured to show no diff                                  notice                safe
//	measured to replace or make a new version, or disruptive  one up                unsafe
//	a list whose effect is not measured                       the rule's severity   unsafe
//	nesting unknown                                           notice                unsafe

// maxCauses is how many of the fields that force a replacement a message names.
const maxCauses = 5

var effectNames = map[schema.Effect]string{
	schema.NotMeasured: "unmeasured", schema.Stateless: "stateless", schema.NoDiff: "none",
	schema.Update: "update", schema.NewVersion: "new-version", schema.Replace: "replace",
}

// isUnsafe decides whether the fix of a finding waits for Options.Unsafe. It says why, unless the
// reason lies in the finding's own blocks, which its message describes.
func (c *checker) isUnsafe(f *Finding, v verdict, m *module.Module) (isUnsafe bool, why string) {
	switch {
	case v.dependence != nil:
		return true, v.dependence.explain(m)
	case v.unsafe == nil:
		return false, ""
	case v.unsafe.sink.Top().Address() == f.Resource && strings.Join(v.unsafe.sink.Path(), ".") == f.Block:
		return true, ""
	}
	return true, fmt.Sprintf("it also moves %s, where %s", v.unsafe, c.whyUnsafe(v.unsafe))
}

// whyUnsafe returns a clause that says why a list must not move unasked, or "" if it may.
func (c *checker) whyUnsafe(t *target) string {
	moving := "moving these " + t.sink.Members()
	switch facts := c.factsOf(t); {
	case facts.IsConfigured && facts.Weight == schema.Harmless:
		return ""
	case facts.Effect == schema.Replace:
		return moving + " can replace the resource" + listCauses(" (forced by a change of %s)", facts)
	case facts.Effect == schema.NewVersion:
		return moving + " updates the resource" + listCauses(" and recomputes its %s", facts) +
			", which others may follow"
	case facts.Weight == schema.Disruptive:
		return moving + " can be disruptive: " + facts.Reason
	case facts.Nesting == schema.Unknown:
		return "the nesting is unknown, as no schema has this block: if the provider keeps a set, order does not matter"
	case facts.MeasuredOn > 0 && facts.Effect == schema.NotMeasured:
		return "the effect of " + moving + " is not measured for the provider's version in use here"
	case facts.Effect == schema.NotMeasured:
		return "the effect of " + moving + " is not measured"
	}
	return ""
}

// needsUnsafe reports whether a fix of the blocks waits for Options.Unsafe. One that keeps today's
// order moves nothing.
func (c *checker) needsUnsafe(t *target) bool {
	return t.isListed && !c.opts.KeepOrder && c.whyUnsafe(t) != ""
}

func (c *checker) unsafeFlag(t *target) string {
	if c.needsUnsafe(t) {
		return " --unsafe"
	}
	return ""
}

// severity adjusts a rule's severity to what is known of a list.
func severity(ofRule Severity, facts schema.Facts) Severity {
	isRaised := facts.Weight == schema.Significant || facts.Weight == schema.Disruptive
	switch {
	case facts.Weight == schema.Harmless:
		return Notice
	case facts.Nesting == schema.Unknown && !facts.IsConfigured:
		return Notice
	case isRaised || facts.Effect.Disrupts():
		return min(ofRule+1, Error)
	case facts.Effect == schema.NoDiff:
		return Notice
	}
	return ofRule
}

// weigh completes a finding that has its advice with what moving the blocks does.
func (c *checker) weigh(f *Finding, t *target) {
	facts := c.factsOf(t)
	f.Severity, f.Effect = severity(f.Severity, facts), effectNames[facts.Effect]
	// A measured replacement depends on the fields that it names. What is curated holds without them too.
	addsToMeasurement := facts.Weight == schema.Disruptive && facts.Effect.Disrupts()
	if facts.Weight == schema.Significant || addsToMeasurement {
		f.Message += " Order matters here: " + facts.Reason + "."
	}
	why := c.whyUnsafe(t)
	switch {
	case facts.Nesting != schema.Unknown && isChangeIgnored(t.sink):
		f.Message += " Since ignore_changes covers these " + t.sink.Members() +
			", a move shows only in a resource that is created later."
	case why != "":
		f.Message += " " + strings.ToUpper(why[:1]) + why[1:] + "."
	case facts.Effect == schema.Update:
		f.Message += " Moving these " + t.sink.Members() + " updates the resource in place."
	case facts.Effect == schema.NoDiff:
		f.Message += " Moving these " + t.sink.Members() + " shows no diff, but a new one can still shift the rest."
	}
	if facts.Nesting == schema.Unknown {
		f.Effect = "unknown"
		if !facts.IsConfigured {
			f.Advice += " To learn the nesting, run `terraform providers schema -json > schema.json`" +
				" and then `unordered-fix --schema schema.json`."
		}
	}
	isOnlyUnproven := facts.Effect == schema.NotMeasured && facts.Weight != schema.Disruptive && !facts.IsConfigured
	if isOnlyUnproven {
		f.Advice += fmt.Sprintf(
			" If moving these %s does no harm, put `harmless = [%q]` in plugin \"unordered\" in .tflint.hcl.",
			t.sink.Members(), c.schemaTarget(t.sink).Type+"."+f.Block)
	}
}

// listCauses puts the fields of an effect into a phrase, which is left out if there are none.
func listCauses(phrase string, facts schema.Facts) string {
	switch causes := facts.Causes; {
	case len(causes) == 0:
		return ""
	case len(causes) > maxCauses:
		return fmt.Sprintf(phrase, strings.Join(causes[:maxCauses], ", ")+", …")
	default:
		return fmt.Sprintf(phrase, strings.Join(causes, ", "))
	}
}
