package sample

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/law"
)

const (
	stepBlock   = "build.step"
	volumeBlock = "build.step.volumes"
)

// resources declares the resource with the dynamic block or the list attribute, and all that feeds it.
func (g *generator) resources() Module {
	m := Module{Block: stepBlock, resource: "google_cloudbuild_trigger.ci"}
	var settings, pipelines, stages *carrier
	outer := pick(g, "step", "stage", "k", "item")
	if g.oneIn(8) {
		settings = g.carrier("var.settings")
	} else if g.oneIn(8) {
		settings, g.losesLocally = g.carrier("local.settings"), true
		settings.typed = false
	}
	if g.oneIn(8) {
		pipelines = g.carrier("each.value")
	}
	if g.oneIn(4) {
		stages, m.Block = g.carrier(outer+".value"), volumeBlock
	}
	hasRules := stages == nil && g.oneIn(8)
	if hasRules {
		m.Block, m.resource = rulesAttribute, rulesetType+".ci"
	}
	f := g.unordered()
	g.iterated = g.untyped[f.expr]

	var repeat, stagesExpr string
	var defaulted [3]bool
	if settings != nil {
		defaulted[0] = g.placeObject(settings, "settings")
	}
	if pipelines != nil {
		repeat, defaulted[1] = g.placeMany(pipelines, "pipelines", mapShape)
		repeat, m.resource = "for_each = "+repeat+"\n\n", m.resource+"["+strconv.Quote(worlds[0])+"]"
	}
	if stages != nil {
		stagesExpr, defaulted[2] = g.placeMany(stages, "stages", pick(g, listShape, listShape, listShape, mapShape))
	}
	m.ambiguous = f.ambiguous || defaulted != [3]bool{}

	// A second resource sometimes reads the same feed in its own way.
	for _, name := range []string{"ci", "nightly"}[:pick(g, 1, 1, 1, 2)] {
		if name != "ci" && f.shape == mapShape && f.of != instances && g.oneIn(2) {
			condition, _ := g.filter(f, "v")
			f = f.wrap("{ for k, v in %s : k => v%s }", cmp.Or(condition, ` if k != "test"`))
		}
		if hasRules && name == "ci" {
			m.written = g.ruleset(name, repeat, g.readBack(m.resource, m.Block), f)
			continue
		}
		if hasRules && g.oneIn(2) {
			g.ruleset(name, repeat, "", f)
			continue
		}
		var block, args string
		var written law.Order
		switch {
		case stages == nil && g.oneIn(4):
			args, written = g.args(f)
		case stages == nil:
			block, written = g.step(f)
		default:
			block, written = g.volumes(f)
			block = dynamic("step", stagesExpr, outer, "name = "+outer+".value.label\n"+block)
		}
		lifecycle := ""
		if name == "ci" && args != "" {
			m.Block = argsAttribute
		}
		if name == "ci" {
			m.written, lifecycle = written, g.readBack(m.resource, m.Block)
		}
		g.declare(fmt.Sprintf("resource \"google_cloudbuild_trigger\" %q {\n%s"+
			"pubsub_config {\ntopic = \"builds\"\n}\n"+
			"build {\nstep {\nname = \"checkout\"\n%s}\n%s%s}\n%s}",
			name, repeat, args, g.comment("# ", "\n"), block, lifecycle))
	}
	return m
}

func dynamic(blockType, forEach, iterator, content string) string {
	if iterator != blockType {
		forEach += "\niterator = " + iterator
	}
	return fmt.Sprintf("dynamic %q {\nfor_each = %s\ncontent {\n%s}\n}\n", blockType, forEach, content)
}

func (g *generator) volumes(f feed) (string, law.Order) {
	it := pick(g, "volumes", "volumes", "v", "item")
	name, written := g.label(f, it)
	content := fmt.Sprintf("name = %s\npath = %s\n", name, g.text(f, it))
	return dynamic("volumes", f.expr+g.comment(" # ", ""), it, content), written
}

func (g *generator) step(f feed) (string, law.Order) {
	it := pick(g, "step", "step", "step", "step", "s", "k", "item", "key")
	name, written := g.label(f, it)
	content := "name = " + name + g.comment(" # ", "") + "\n"
	if g.oneIn(2) {
		content += "script = " + g.text(f, it) + "\n"
	}
	if g.oneIn(2) {
		content += "dir = " + g.text(f, it) + "\n"
	}
	if g.oneIn(8) {
		content += fmt.Sprintf("allow_failure = %s.%s == %s\n", it, g.side(f), pick(g, `"80"`, "80", `"0"`, "0"))
	}
	if g.oneIn(8) {
		// The variable of the `for` may hide the iterator, or be a name that a fix would like to use.
		v, inside := pick(g, it, "k", "x", "v"), it+"."+g.side(f)
		if v == it {
			inside = "0"
		}
		content += fmt.Sprintf("args = [for %s in [%s.%s] : jsonencode([%[1]s, %[4]s])]\n", v, it, g.side(f), inside)
	}
	if g.oneIn(8) {
		inner := pick(g, it, "volumes", "k")
		formats := []string{`[jsonencode(%s.%s), "/out"]`, `toset(["out", jsonencode(%s.%s)])`}
		if g.unknowns {
			// An unknown from a caller out of reach makes distinct() unknown, which the law allows.
			formats = formats[:1]
		}
		forEach := fmt.Sprintf(pick(g, formats...), it, g.side(f))
		g.nestsValue = true
		g.losesLocally = g.losesLocally || strings.HasPrefix(forEach, "toset")
		nested := fmt.Sprintf("name = \"v${%s.key}\"\npath = jsonencode(%s.%s)\n", inner, it, g.side(f))
		content += dynamic("volumes", forEach, inner, nested)
	}
	return dynamic("step", f.expr+g.comment(" # ", ""), it, content), written
}

// side chooses key or value. A list's key is a position, which no fix can keep, so it is rare.
func (g *generator) side(f feed) string {
	if f.of == instances || !g.ignoresKeys && g.oneIn(2) && (f.shape != listShape || g.oneIn(8)) {
		return "key"
	}
	return "value"
}

// label returns an expression that names each block, and those names in written order.
func (g *generator) label(f feed, it string) (string, law.Order) {
	side := "value"
	if f.of == groups || f.shape != listShape && !g.ignoresKeys && !g.oneIn(4) {
		side = "key"
	}
	expr, byKey := it+"."+side, f.shape == mapShape && side == "key"
	if !byKey {
		expr += map[element]string{records: "." + g.nameField, instances: ".input"}[f.of]
	}
	written := make(law.Order, len(f.items))
	for i, entry := range f.items {
		if written[i] = strconv.Quote(entry.label); byKey {
			written[i] = strconv.Quote(entry.key)
		}
	}
	return expr, written
}

// text returns a string that reads the iterator, most often so that types show.
func (g *generator) text(f feed, it string) string {
	side := it + "." + g.side(f)
	uses := []string{"jsonencode(" + side + ")", "jsonencode({ at = " + side + " })"}
	if f.of == records {
		uses = append(uses, "jsonencode(-"+it+".value.port)", "jsonencode(!"+it+".value.on)")
		uses = append(uses, it+".value.port", "jsonencode("+it+".value.port)",
			"coalesce(try("+it+`.value.dir, null), "none")`, "jsonencode(lookup("+it+`.value, "dir", 1))`)
	}
	if f.shape == mapShape && !g.ignoresKeys {
		uses = append(uses, `"id-${`+it+`.key}"`,
			strings.ReplaceAll("<<-EOT\n  echo ${IT.key} $${IT.key} > IT.key\n"+
				"  %{if IT.key == \"80\"~}\n  exit 0\n  %{endif~}\nEOT", "IT", it))
		if isReference(f.expr) && !strings.Contains(f.expr, " ") {
			uses = append(uses, fmt.Sprintf("index(keys(%s), %s.key)", f.expr, it),
				fmt.Sprintf("jsonencode(%s[%s.key])", f.expr, it))
		}
	}
	if f.shape != listShape && f.of != instances && !g.ignoresKeys && g.oneIn(8) {
		whole := pick(g, "%s", `%s["key"]`, "%s.*.key", `lookup(%s, "value")`)
		return "jsonencode(" + fmt.Sprintf(whole, it) + ")"
	}
	return pick(g, uses...)
}
