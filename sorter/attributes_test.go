package sorter_test

import (
	"testing"

	"tflint-ruleset-unordered/sorter"
)

// ruleset has a list of objects, network a list of plain values whose order matters, and tunnel a list
// inside an object.
func ruleset(rules string) string {
	return "resource \"cloudflare_ruleset\" \"r\" {\nrules = " + rules + "\n}\n"
}

func network(servers string) string {
	return "resource \"azurerm_virtual_network\" \"n\" {\ndns_servers = " + servers + "\n}\n"
}

func tunnel(config string) string {
	return "resource \"cloudflare_zero_trust_tunnel_cloudflared_config\" \"t\" {\nconfig = " + config + "\n}\n"
}

const (
	rulesByName = "{ for j in var.jobs : j.name => { ref = j.name } }"
	rulesLocal  = "locals {\nrules = values(" + rulesByName + ")\n}\n"
	ingress     = "[for name in toset(var.names) : { hostname = name }]"
)

func TestAttributeShapes(t *testing.T) {
	output := func(value string) string { return "output \"o\" {\nvalue = " + value + "\n}\n" }
	holdShapes(t, map[string]shape{
		"values of a keyed list": {
			sink: ruleset("values(" + rulesByName + ")"), fixed: "rules = [for j in var.jobs : { ref = j.name }]",
		},
		"loop over a literal": {
			beside: "locals {\nrules = { z = { action = \"skip\" }, a = { action = \"block\" } }\n}",
			sink:   ruleset("[for ref, r in local.rules : { ref = ref, action = r.action }]"),
			fixed:  "[for r in local.rules : { ref = r.name, action = r.action }]",
		},
		"numbers as keys": {
			sink: ruleset("[for j in { for i, j in var.jobs : i => j } : { ref = j.name }]"), fixed: "[for j in var.jobs :",
		},
		"parallel lists": {
			beside: "locals {\nhosts = { z = \"1\", a = \"2\" }\n}", declined: "paired by position",
			sink: network("values(local.hosts)\nname = join(\",\", keys(local.hosts))"),
		},
		"keys of a literal keep their values": {
			beside: "locals {\nhosts = { z = 1, a = 2 }\n}", sink: network("keys(local.hosts)"), fixed: "{ z = 1, a = 2 }",
		},
		"shared set that may be null": {
			beside: "locals {\nall = toset(var.names)\n}\n" + output("local.all"), sink: network("local.all"),
			fixed: "local.all == null ? null : distinct(var.names)",
		},
		"set written out": {sink: network(`toset(["z", "a"])`), fixed: `dns_servers = distinct(["z", "a"])`},
		"null stays null": {sink: network("toset(var.none)"), fixed: "var.none == null ? null : distinct(var.none)"},
		"null as an alternative": {
			sink: network(`var.on ? toset(["z", "a"]) : null`), fixed: `var.on ? distinct(["z", "a"]) : null`,
		},
		"instances": {
			beside: "resource \"terraform_data\" \"d\" {\nfor_each = toset(var.names)\ninput = each.key\n}",
			sink:   network("values(terraform_data.d)[*].input"),
			fixed:  "dns_servers = [for key in distinct(var.names) : terraform_data.d[key].input]",
		},
		"inside an object": {
			sink:  tunnel("{\ningress = concat(" + ingress + ", [{ service = \"http_status:404\" }])\n}"),
			fixed: "concat([for name in distinct(var.names)",
		},
		"inside an element that moves too": {
			sink: ruleset("[for n in toset(var.names) : {\nref = n\naction_parameters = { overrides = {\n" +
				"rules = [for id in toset(var.names) : { id = id }]\n} }\n}]"),
			fixed: "for id in distinct(var.names)",
		},
		"inside a dynamic block": {
			sink: "resource \"azurerm_container_group\" \"g\" {\ndynamic \"container\" {\nfor_each = var.jobs\ncontent {\n" +
				"name = container.value.name\n}\n}\n}\n" + network("keys("+rulesByName+")"),
			fixed: "dns_servers = [for j in var.jobs : j.name]",
		},
		"a local that a block reads too": {
			beside: rulesLocal + ruleset("local.rules"), feed: "local.rules", content: valueOnly,
			fixed: "locals { rules = [for j in var.jobs : { ref = j.name }] }",
		},
		"a local that an output reads too": {
			beside: rulesLocal + output("local.rules[*].ref"), sink: ruleset("local.rules"),
			fixed: `"r" { rules = [for j in var.jobs : { ref = j.name }]`,
		},

		"read back by index": {
			sink:     ruleset("values("+rulesByName+")") + output("cloudflare_ruleset.r.rules[1].ref"),
			declined: "the rules elements of cloudflare_ruleset.r are read by position",
		},
		"read back from an object": {
			sink: tunnel("{ ingress = "+ingress+" }") +
				output("cloudflare_zero_trust_tunnel_cloudflared_config.t.config.ingress[0].hostname"),
			declined: "are read by position",
		},
		"named in ignore_changes": {
			sink:     tunnel("{ ingress = " + ingress + " }\nlifecycle {\nignore_changes = [config.ingress[0].hostname]\n}"),
			declined: "named by index in ignore_changes",
		},
		"numbered": {
			sink:     ruleset("[for i, r in values(" + rulesByName + ") : { ref = r.ref, description = i }]"),
			declined: "the key is a position in sorted order",
		},

		"sorted on purpose": {sink: network("sort(toset(var.names))"), silent: true},
		"a list":            {sink: network("var.names"), silent: true},
		"ordinary values": {
			sink:   "resource \"azurerm_virtual_network_peering\" \"p\" {\nlocal_subnet_names = toset(var.names)\n}\n",
			silent: true,
		},
		"a set": {
			sink: "resource \"azurerm_virtual_network\" \"n\" {\nsubnet = values(" + rulesByName + ")\n}\n", silent: true,
		},
		"no schema": {sink: "resource \"acme_thing\" \"t\" {\nrules = values(" + rulesByName + ")\n}\n", silent: true},
		"ignored":   {sink: tunnel("{\n# tflint-ignore: unordered_attribute\ningress = " + ingress + "\n}"), silent: true},
	})
}

func TestAttributeInputShapes(t *testing.T) {
	order, list := mode{inputs: sorter.OrderInputs}, mode{inputs: sorter.ListInputs}
	variable := func(name, typ string) string { return "variable \"" + name + "\" {\ntype = " + typ + "\n}\n" }
	servers, rules := variable("servers", "set(string)"), variable("rules", "map(object({ action = string }))")
	givenServers := calling(`servers = ["z", "a", "z"]`)
	givenRules := calling(`rules = { z = { action = "skip" }, a = { action = "block" } }`)
	loop := ruleset("[for ref, r in var.rules : { ref = ref, action = r.action }]")
	holdShapes(t, map[string]shape{
		"set to list": {
			beside: servers, sink: network("var.servers"), callers: givenServers,
			mode: list, fixed: "dns_servers = var.servers == null ? null : distinct(var.servers)",
		},
		"set with an order list": {
			beside: servers, sink: network("var.servers"), callers: givenServers, mode: order, fixed: `servers_order = ["z", "a"]`,
		},
		"set that is null": {
			beside: servers, sink: network("var.servers"), callers: calling("servers = null"), mode: order, fixed: "== null ? null",
		},
		"map to list": {
			beside: rules, sink: loop, callers: givenRules,
			mode: list, fixed: "[for r in var.rules : { ref = r.ref, action = r.action }]",
		},
		"map with an order list": {
			beside: rules, sink: loop, callers: givenRules, mode: order, fixed: `rules_order = ["z", "a"]`,
		},
		"values of a map": {
			beside: rules, sink: ruleset("values(var.rules)"), callers: givenRules, mode: list, fixed: "rules = var.rules }",
		},
		"an input that a block reads too": {
			beside: rules + loop, feed: "var.rules", callers: givenRules, mode: order, fixed: "var.rules_order",
		},
	})
}

func TestAttributesAreGradedLikeBlocks(t *testing.T) {
	for _, c := range []struct {
		text, message string
		severity      sorter.Severity
		grade         sorter.Grade
	}{
		{network("toset(var.names)"), "servers are tried in sequence", sorter.Error, sorter.Safe},
		{network("keys(var.hosts)"), "var.hosts: it is a map", sorter.Warning, sorter.Interface},
		{
			"resource \"azurerm_linux_virtual_machine\" \"v\" {\nnetwork_interface_ids = toset(var.names)\n}",
			"the first interface is the primary one", sorter.Error, sorter.Unsafe,
		},
		{
			"resource \"random_shuffle\" \"s\" {\ninput = toset(var.names)\n}",
			"Moving these elements can replace the resource", sorter.Error, sorter.Unsafe,
		},
		{tunnel("{ ingress = " + ingress + " }"), "is not measured", sorter.Error, sorter.Unsafe},
	} {
		t.Run(c.text, func(t *testing.T) {
			findings := checkTexts(t, "main.tf", hostsAndNames+c.text)
			wantOnly(t, findings, "unordered_attribute", c.message)
			if f := findings[0]; f.Severity != c.severity || f.Grade != c.grade {
				t.Errorf("got %s and %s, want %s and %s", f.Severity, f.Grade, c.severity, c.grade)
			}
		})
	}
}
