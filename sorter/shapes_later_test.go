package sorter_test

import (
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

// TestLaterEditShapes holds shapes whose fix must not trust the types that literals have today.
func TestLaterEditShapes(t *testing.T) {
	edit := func(old, with string) law.Edit { return law.Edit{File: "main.tf", Old: old, New: with} }
	holdShapes(t, map[string]shape{
		"keys become numbers": {
			beside: "locals {\nports = [\"443\", \"80\"]\n}", feed: `{ for p in local.ports : p => "x" }`,
			later: edit(`["443", "80"]`, "[443, 80]"), fixed: "tostring(",
		},
		"subtracted members become numbers": {
			beside: "locals {\ndeny = [\"22\"]\n}", feed: `setsubtract(concat(var.names, ["22"]), local.deny)`, content: valueOnly,
			later: edit(`deny = ["22"]`, "deny = [22]"), fixed: "setsubtract([",
		},
		"empty operand becomes a set": {
			beside: "locals {\nmore = []\n}", feed: "setunion(var.names, local.more)", content: valueOnly,
			later: edit("more = []", `more = toset(["q"])`), fixed: "tolist(local.more)",
		},
		"list in a data file becomes null": {
			sink:  network(`toset(yamldecode(file("${path.module}/n.yaml")).servers)`),
			files: map[string]string{"n.yaml": "servers: [z, a]"},
			later: law.Edit{File: "n.yaml", Old: "[z, a]", New: "null"}, fixed: "distinct(",
		},
		"element in a data file becomes null": {
			beside: stepsOf(`map(object({ dir = optional(string, "/") }))`), content: "name = step.key\ndir = step.value.dir",
			feed:    "{ for k, v in var.steps : k => v if v != null }",
			callers: calling(`steps = yamldecode(file("${path.module}/s.yaml"))`),
			files:   map[string]string{"s.yaml": "z: {dir: x}\na: {dir: w}"},
			later:   law.Edit{File: "s.yaml", Old: "{dir: w}", New: "null"},
			mode:    mode{inputs: sorter.ListInputs}, fixed: `["z", "a"]`,
		},
		"an entry joins the first operand": {
			beside: "locals {\nfirst = { z = \"1\", y = \"2\" }\nlast = { a = \"3\" }\n}", feed: "merge(local.first, local.last)",
			later: edit(`y = "2"`, `y = "2", x = "4"`), fixed: `["z", "y"], keys(local.first), ["a"]`,
		},
		"an operand comes to override": {
			feed:  `merge({ z = "1", a = "2" }, var.on ? { q = "3" } : {})`,
			later: edit(`q = "3"`, `a = "3"`), fixed: "merge(",
		},
		"a caller's operand comes to override": {
			beside: stepsOf("map(string)"), feed: "var.steps", callers: calling(`steps = merge({ z = "1", a = "2" }, { q = "3" })`),
			later: edit(`q = "3"`, `a = "3"`), mode: mode{inputs: sorter.ListInputs}, fixed: "local.c0_steps[name]",
		},
		"empty operand becomes null": {
			beside: "locals {\nmore = {}\n}", feed: `merge({ z = "1", a = "2" }, local.more)`,
			later: edit("more = {}", "more = null"), fixed: `"z", "a"`,
		},
	})
}

// TestQuietFailureShapes holds shapes in which a value that makes a fix fail would raise no error of its own.
func TestQuietFailureShapes(t *testing.T) {
	list, callers := mode{inputs: sorter.ListInputs}, calling(`steps = { z = { port = "1" }, a = { port = "2" } }`)
	const byPort = "name = step.key\ndir = jsonencode(step.value.port)"
	holdShapes(t, map[string]shape{
		"null passes tolist()": {sink: network("toset(tolist(var.none))"), fixed: "== null ? null"},
		"null passes it in a local": {
			beside: "locals {\nl = tolist(var.none)\n}", sink: network("toset(local.l)"), fixed: "== null ? null",
		},
		"an old map leaves numbers unconverted": {
			beside: stepsOf("any"), feed: "var.on ? { q = { port = 80 } } : var.steps", content: byPort,
			callers: callers, mode: list, declined: "other types in its other result",
		},
		"an old map leaves strings as they are": {
			beside: stepsOf("any"), feed: `var.on ? { q = { port = "80" } } : var.steps`, content: byPort,
			callers: callers, mode: list, fixed: `name = "z"`,
		},
	})
}

// A test for null would hide all the blocks of a caller that passes one sensitive value.
func TestCoalesceInOneResultAddsNoNullTestToTheOther(t *testing.T) {
	holdShapes(t, map[string]shape{
		"order list": {
			beside: "variable \"app\" {\ntype = object({ steps = map(string) })\n}\nlocals {\nsettings = { more = null }\n}\n",
			feed:   "var.on ? coalesce(local.settings.more, {}) : var.app.steps", callers: calling(`app = { steps = { z = "1", a = "2" } }`),
			mode: mode{inputs: sorter.OrderInputs}, fixed: "[], ) : [ for name in",
		},
	})
}

func TestKeepOrderMovesNoElementThatIsConvertedByPosition(t *testing.T) {
	holdShapes(t, map[string]shape{
		"any in a typed list": {
			beside:  "variable \"stages\" {\ntype = list(object({ jobs = any }))\n}\n",
			feed:    "{ for j in var.stages[0].jobs : j.name => j }",
			callers: calling(`stages = [{ jobs = [{ name = "z", port = 1 }, { name = "a", port = 2, dir = "/" }] }]`),
			mode:    mode{keepOrder: true}, declined: "by their positions",
		},
	})
}

// TestUntypedKeyInANestedSet holds a fix that verify sees with an unknown in the place of each key.
func TestUntypedKeyInANestedSet(t *testing.T) {
	const nested = "dynamic \"volumes\" {\n# tflint-ignore: unordered_literal\n" +
		"for_each = toset([\"out\", step.key])\ncontent {\nname = volumes.key\npath = \"/\"\n}\n}"
	holdShapes(t, map[string]shape{
		"order list": {
			beside: stepsOf("any"), feed: "var.steps", content: "name = step.value.dir\n" + nested,
			callers: calling(`steps = { z = { dir = "1" }, a = { dir = "2" } }`),
			mode:    mode{inputs: sorter.OrderInputs}, fixed: "steps_order",
		},
	})
}

// TestOneEntryInputShapes holds merges with an input of one entry, whose order list could place nothing.
func TestOneEntryInputShapes(t *testing.T) {
	const limited = "variable \"steps\" {\ntype = map(string)\n" +
		"validation {\ncondition = length(var.steps) <= 1\nerror_message = \"No.\"\n}\n}\n"
	const written, reason = `{ z = "1", b = "2" }`, "one member at most"
	order, callers := mode{inputs: sorter.OrderInputs}, calling(`steps = { y = "3" }`)
	holdShapes(t, map[string]shape{
		"by a validation": {
			beside: limited, feed: "merge(" + written + ", var.steps)", callers: callers, mode: order, declined: reason,
		},
		"by a filter": {
			beside: stepsOf("map(string)"), feed: "merge({ for k, v in var.steps : k => v if k == \"y\" }, " + written + ")",
			callers: callers, mode: order, declined: reason,
		},
	})
}

// TestComputedElementShapes holds callers whose elements would not survive taking their key with merge().
func TestComputedElementShapes(t *testing.T) {
	const byAttribute = "name = step.key\ndir = step.value.dir"
	const secret = "variable \"secret\" {\ndefault = { dir = \"s\" }\nsensitive = true\n}\n"
	records := stepsOf(`map(object({ dir = optional(string, "/") }))`)
	order, list := mode{inputs: sorter.OrderInputs}, mode{inputs: sorter.ListInputs}
	holdShapes(t, map[string]shape{
		"may be null": {
			beside: records, feed: "var.steps", content: "name = step.key\ndir = try(step.value.dir, \"none\")",
			callers: "locals {\nm = { dir = \"m\" }\n}\n" + calling(`steps = { z = { dir = "z" }, m = local.m }`),
			later:   law.Edit{File: "main.tf", Old: `m = { dir = "m" }`, New: "m = null"}, mode: list, fixed: "config = local.m",
		},
		"is unknown, and keys instances": {
			beside: records + "resource \"terraform_data\" \"d\" {\nfor_each = var.steps\n}", feed: "var.steps", content: byAttribute,
			callers: "resource \"terraform_data\" \"x\" {}\n" +
				calling(`steps = { z = terraform_data.x.id != "" ? { dir = "1" } : { dir = "0" }, a = { dir = "2" } }`),
			mode: list, fixed: "config =",
		},
		"is sensitive": {
			beside: records, feed: "var.steps", content: byAttribute,
			callers: secret + calling(`steps = { z = var.secret, a = { dir = "2" } }`), mode: order, fixed: `["z", "a"]`,
		},
		"has its own key already": {
			beside: records, feed: "var.steps", content: byAttribute,
			callers: stepsOf("map(object({ dir = string }))") +
				calling(`steps = { for k, v in var.steps : "x-${k}" => v }`, "steps = var.steps"),
			files: map[string]string{"terraform.tfvars": `steps = { z = { dir = "1" }, a = { dir = "2" } }`},
			mode:  list, declined: "would become a list at the same time",
		},
		"has a computed key": {
			beside: stepsOf("map(string)"), feed: "var.steps",
			callers: "variable \"n\" {\ndefault = \"q\"\n}\n" + calling(`steps = { z = "1", (var.n) = "2", a = "3" }`),
			mode:    order, fixed: `["z", tostring(var.n), "a"]`,
		},
		"replaces a default that has an order list": {
			beside: "variable \"app\" {\ntype = any\n}\nlocals {\napp = merge({ steps = { z = \"1\", a = \"2\" } }, var.app)\n}",
			feed:   "local.app.steps", callers: calling(`app = { steps = { a = "1", z = "2" } }`, "app = {}"),
			mode: order, declined: "would also reorder callers",
		},
		"is looked up with a default": {
			beside: "variable \"apps\" {\ntype = map(object({ steps = map(string), n = number }))\n}\n" +
				"output \"o\" {\nvalue = lookup(var.apps, \"x\", { steps = {}, n = 0 }).n\n}",
			feed: "var.apps.x.steps", callers: calling(`apps = { x = { steps = { z = "1", a = "2" }, n = 1 } }`),
			mode: list, declined: "unified or compared",
		},
		"may be a set of objects": {
			beside: stepsOf("any"), feed: "var.steps", content: "name = try(step.value.name, step.key)\ndir = step.value.dir",
			callers: calling(`steps = { z = { dir = "1" }, a = { dir = "2" } }`, `steps = toset([{ name = "q", dir = "3" }])`),
			mode:    order, declined: "whose members cannot be keys",
		},
		"may be a set of strings": {
			beside: stepsOf("any"), feed: "var.steps", content: "name = step.key\ndir = try(step.value.dir, step.value)",
			callers: calling(`steps = { z = { dir = "1" }, a = { dir = "2" } }`, `steps = toset(["q", "b"])`),
			mode:    order, fixed: "{ for k, v in var.steps : k => v }[name]",
		},
		"is partly unknown in an untyped input": {
			beside: stepsOf("any"), feed: "var.steps", content: "name = step.key\nargs = [for arg in step.value : arg]",
			callers: "resource \"random_password\" \"p\" {}\n" + calling(`steps = { z = ["1", random_password.p.result], a = ["2"] }`),
			mode:    order, fixed: "{ for k, v in var.steps : k => v }[name]",
		},
		"is null among inferred records": {
			beside: stepsOf("map(any)"), feed: "var.steps", callers: calling(`steps = { z = { dir = "1" }, a = null }`),
			mode: list, declined: "no longer take the type of the others",
		},
		"is keyed anew in an untyped input": {
			beside: stepsOf("any"), feed: "{ for k, v in var.steps : v.dir => v }", content: "name = step.key",
			callers: calling(`steps = { z = { dir = "1" }, a = { dir = "2" } }`), mode: order, declined: "sorted again by new keys",
		},
		"is absent, and falls back on a list": {
			beside: stepsOf("any"), feed: `toset(values({ for i, s in lookup(var.steps, "names", []) : i => s }))`,
			content: valueOnly, callers: calling("steps = {}"), mode: list, declined: "its fallback is a list",
		},
		"is an output without an order list": {
			beside: stepsOf("map(string)"), feed: "var.steps",
			callers: "module \"n\" {\nsource = \"./n\"\nsteps = { z = \"1\", a = \"2\" }\n}\n" + calling("steps = module.n.steps"),
			files:   map[string]string{"n/main.tf": "variable \"steps\" {\n  type = map(string)\n}\noutput \"steps\" {\n  value = var.steps\n}"},
			mode:    order, declined: "returns no order list",
		},
		"is merged with a typed output": {
			beside: stepsOf("map(string)") + "module \"n\" {\nsource = \"../n\"\n}", feed: "merge(var.steps, try(module.n.all, {}))",
			callers: calling(`steps = { z = "1", a = "2" }`),
			files:   map[string]string{"n/main.tf": "output \"all\" {\n  value = { y = 1, b = 2 }\n  type  = map(string)\n}"},
			mode:    order, declined: "returns no order list",
		},
		"is sensitive and null beside a literal": {
			beside: "variable \"more\" {\ntype = map(string)\ndefault = null\nsensitive = true\n}",
			sink:   network(`values(var.on ? { z = "1", a = "2" } : var.more)`), mode: order, declined: "sensitive",
		},
		"is a default that would need a function": {
			beside: "variable \"steps\" {\ndefault = { for e in [[\"z\", 1], [8, 2]] : e[0] => e[1] }\n}", feed: "var.steps",
			mode: list, declined: "takes a function",
		},
		"has keys that a loop replaces": {
			beside: stepsOf("map(object({ dir = string }))"), feed: "{ for k, v in var.steps : v.dir => k }",
			content: "dir = step.key\nid = step.value", callers: calling(`steps = { z = { dir = "2" }, a = { dir = "1" } }`),
			mode: list, fixed: `{ name = "z", dir = "2" }`,
		},
		"is converted on its way": {
			beside: stepsOf("set(number)"), feed: "var.steps", content: valueOnly,
			callers: stepsOf("set(string)") + calling("steps = var.steps"),
			files:   map[string]string{"terraform.tfvars": `steps = ["10", "9"]`}, mode: order, fixed: "steps_order",
		},
		"is tried in an untyped wrapper": {
			beside: stepsOf("map(string)"), feed: "var.steps",
			callers: "variable \"all\" {\ntype = any\n}\n" +
				calling(`steps = try({ for k, v in var.all.steps : k => upper(v) }, {})`),
			files: map[string]string{"terraform.tfvars": `all = { steps = { z = "x", a = "y" } }`},
			mode:  list, declined: "no written order",
		},
	})
}
