package schema

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"tflint-ruleset-unordered/sorter/internal/schema/index"
)

// target parses [KIND.]TYPE.block.path.
func target(address string) Target {
	names := strings.Split(address, ".")
	kind := slices.Index(kindNames[:], names[0])
	if kind < 0 {
		return Target{Type: names[0], Path: names[1:]}
	}
	return Target{Kind: Kind(kind), Type: names[1], Path: names[2:]}
}

type ranking struct {
	nesting Nesting
	weight  Weight
}

func checkLookups(t *testing.T, files []string, rows []Row, want map[string]ranking) {
	t.Helper()
	table, err := Load(files, rows)
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range want {
		got := table.Lookup(target(address))
		if (ranking{got.Nesting, got.Weight}) != want || got.Weight != Ordinary && got.Reason == "" {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
}

func TestEmbeddedTable(t *testing.T) {
	checkLookups(t, nil, nil, map[string]ranking{
		"aws_cloudfront_distribution.ordered_cache_behavior":                 {List, Significant},
		"aws_cloudfront_distribution.origin":                                 {Set, Ordinary},
		"aws_launch_template.tag_specifications":                             {List, Ordinary},
		"aws_s3_bucket_lifecycle_configuration.rule":                         {List, Ordinary},
		"aws_s3_bucket_lifecycle_configuration.rule.filter":                  {One, Ordinary},
		"aws_s3_bucket_lifecycle_configuration.rule.filter.tag":              {One, Harmless},
		"aws_s3_bucket_lifecycle_configuration.rule.transition":              {Set, Ordinary},
		"aws_security_group.ingress":                                         {Set, Ordinary},
		"aws_wafv2_web_acl.rule.statement.and_statement.statement":           {List, Ordinary},
		"azuread_application.optional_claims.id_token":                       {List, Ordinary},
		"azurerm_container_registry.identity":                                {One, Ordinary},
		"azurerm_container_registry.network_rule_set":                        {One, Ordinary},
		"provider.aws.default_tags":                                          {Limited, Ordinary},
		"azurerm_iothub.route":                                               {List, Ordinary},
		"azurerm_network_interface.ip_configuration":                         {List, Disruptive},
		"data.aws_iam_policy_document.statement":                             {List, Harmless},
		"data.cloudinit_config.part":                                         {List, Significant},
		"ephemeral.tls_private_key.nothing":                                  {Absent, Ordinary},
		"google_compute_instance.network_interface":                          {List, Disruptive},
		"google_compute_instance.network_interface.alias_ip_range":           {List, Ordinary},
		"google_compute_instance.timeouts":                                   {One, Ordinary},
		"datadog_role.permission":                                            {Set, Ordinary},
		"vsphere_virtual_machine.disk":                                       {List, Disruptive},
		"azurerm_virtual_network.dns_servers":                                {List, Significant},
		"aws_nothing.rule":                                                   {Unknown, Ordinary},
		"kubernetes_deployment_v1.spec.template.spec.init_container":         {List, Significant},
		"oci_core_security_list.ingress_security_rules":                      {Set, Ordinary},
		"openstack_networking_port_v2.allowed_address_pairs":                 {Set, Ordinary},
		"provider.aws.assume_role":                                           {List, Ordinary},
		"provider.google-beta.batching":                                      {List, Ordinary},
		"data.aws_iam_policy_document.statement.nothing":                     {Absent, Ordinary},
		"data.google_compute_instance.network_interface.alias_ip_range":      {Absent, Ordinary},
		"google_compute_instance.network":                                    {Absent, Ordinary},
		"google_compute_instance.timeouts.timeouts":                          {Absent, Ordinary},
		"google_compute_instance":                                            {Absent, Ordinary},
		"google_compute_network_firewall_policy_packet_mirroring_rule.match": {One, Ordinary},
		"zzz_thing.rule":                                                     {Unknown, Ordinary},
	})
}

func load(t *testing.T, files ...string) *Table {
	t.Helper()
	table, err := Load(files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestEffectsAndForms(t *testing.T) {
	for address, want := range map[string]Facts{
		"google_compute_instance_group.named_port":     {Nesting: List, Effect: Update},
		"google_compute_subnetwork.secondary_ip_range": {Nesting: List, Effect: NoDiff},
		"google_compute_external_vpn_gateway.interface": {
			Nesting: List, Effect: Replace, Causes: []string{"id", "ip_address", "ipv6_address"},
		},
		"aws_launch_template.tag_specifications":                       {Nesting: List, Effect: NewVersion, Causes: []string{"latest_version"}},
		"azurerm_eventgrid_topic.inbound_ip_rule":                      {Nesting: List, Form: Objects, Effect: Update},
		"google_access_context_manager_access_level_condition.members": {Nesting: List, Form: Values, Effect: Replace},
		"aws_db_subnet_group.subnet_ids":                               {Nesting: Set, Form: Values},
		"aws_db_subnet_group.name":                                     {Nesting: Absent},
		"datadog_synthetics_test.assertion":                            {Nesting: List},
		"data.google_iam_policy.binding.members":                       {Nesting: Set, Form: Values},
		"provider.aws.assume_role":                                     {Nesting: List, Effect: Stateless},
		"action.aws_cloudfront_create_invalidation.config.paths":       {Nesting: List, Form: Values, Effect: Stateless},
	} {
		if diff := cmp.Diff(want, load(t).Lookup(target(address))); diff != "" {
			t.Errorf("%s: %s", address, diff)
		}
	}
}

func TestVersions(t *testing.T) {
	major := func(n int) Requirement { return Requirement{From: n, Below: n + 1} }
	const (
		nowSet  = "aws_redshiftserverless_workgroup.config_parameter"
		nowList = "aws_ce_cost_category.rule"
		ports   = "google_compute_instance_group.named_port"
	)
	for _, c := range []struct {
		address  string
		provider Requirement
		want     Facts
	}{
		{nowSet, Requirement{}, Facts{Nesting: Set}},
		{nowSet, major(4), Facts{Nesting: List}},
		{nowSet, major(3), Facts{Nesting: List}},
		{nowList, major(4), Facts{Nesting: Set}},
		{nowList, Requirement{From: 4}, Facts{Nesting: List, Effect: Update}},
		{ports, Requirement{From: 5, Below: 20}, Facts{Nesting: List, Effect: Update}},
		{ports, Requirement{Below: 7}, Facts{Nesting: List, MeasuredOn: 7}},
		{ports, Requirement{From: 20}, Facts{Nesting: List, MeasuredOn: 7}},
		{ports, Requirement{Name: "google-beta"}, Facts{Nesting: List}},
		{ports, Requirement{Name: "googlish"}, Facts{}},
		{"google_tpu_v2_vm.data_disks", Requirement{}, Facts{Nesting: List}},
		// These are gone from the newest major, or are attributes there.
		{"aws_instance.ebs_block_device.nothing", major(4), Facts{Nesting: Absent}},
		{"azurerm_cdn_frontdoor_route.nothing", major(2), Facts{Nesting: Absent}},
		{"azurerm_monitor_action_rule_action_group.condition", Requirement{}, Facts{Nesting: One}},
		{"cloudflare_access_policy.include", Requirement{}, Facts{Nesting: List}},
		{"helm_release.set", major(2), Facts{Nesting: Absent}},
	} {
		block := target(c.address)
		block.IsBlock, block.Provider = true, c.provider
		if diff := cmp.Diff(c.want, load(t).Lookup(block)); diff != "" {
			t.Errorf("%s with %+v: %s", c.address, c.provider, diff)
		}
	}
	for address, want := range map[string]bool{nowSet: true, nowList: true, ports: false, "zzz_thing.rule": false} {
		if got := load(t).VariesByVersion(target(address)); got != want {
			t.Errorf("%s: varies by version is %t", address, got)
		}
	}
}

func TestBlocksAndAttributesOfOneName(t *testing.T) {
	rules := target("cloudflare_ruleset.rules")
	if got := load(t).Lookup(rules); got.Nesting != List || got.Form != Objects {
		t.Errorf("the attribute: got %+v", got)
	}
	rules.IsBlock = true
	if got := load(t).Lookup(rules); got.Nesting != List || got.Form != Blocks {
		t.Errorf("the block: got %+v", got)
	}
}

func TestSecrecy(t *testing.T) {
	table := load(t, writeFile(t, dump))
	for address, want := range map[string]Secrecy{
		"random_password.result":                               Sensitive,
		"random_password":                                      Sensitive,
		"random_password.length":                               NotSensitive,
		"random_pet":                                           NotSensitive,
		"tls_private_key.private_key_pem":                      Sensitive,
		"aws_db_instance.password":                             Sensitive,
		"azurerm_kubernetes_cluster.kube_config.host":          Sensitive,
		"aws_mq_broker.user":                                   Sensitive,
		"aws_mq_broker.user.username":                          NotSensitive,
		"data.aws_secretsmanager_secret_version.secret_string": Sensitive,
		"acme_thing.token":                                     Sensitive,
		"acme_thing.names":                                     NotSensitive,
		"data.vault_generic_secret.data":                       MaybeSensitive,
		"zzz_thing.password":                                   MaybeSensitive,
	} {
		if got := table.SecrecyOf(target(address)); got != want {
			t.Errorf("%s: got %d, want %d", address, got, want)
		}
	}
}

func TestDescribes(t *testing.T) {
	table := load(t, writeFile(t, dump))
	for provider, want := range map[string]bool{
		"aws": true, "google-beta": true, "vault": true, "acme": true, "terraform": true, "fastly": false, "": false,
	} {
		if got := table.Describes(provider); got != want {
			t.Errorf("%q: got %t", provider, got)
		}
	}
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

const dump = `{"format_version": "1.0", "provider_schemas": {
  "example.test/acme/acme": {
    "provider": {"block": {"block_types": {"login": {"nesting_mode": "list"}}}},
    "action_schemas": {"acme_run": {"block": {"block_types": {"step": {"nesting_mode": "list"}}}}},
    "ephemeral_resource_schemas": {"acme_token": {"block": {"block_types": {"scope": {"nesting_mode": "set"}}}}},
    "resource_schemas": {"acme_thing": {"block": {
      "attributes": {
        "route":  {"optional": true, "type": ["list", ["object", {"hop": ["set", ["object", {}]]}]]},
        "status": {"computed": true, "type": ["list", ["object", {}]]},
        "token":  {"computed": true, "type": "string", "sensitive": true},
        "names":  {"optional": true, "type": ["list", "string"]},
        "nested": {"optional": true, "nested_type": {"nesting_mode": "list"}}},
      "block_types": {
        "pair":     {"nesting_mode": "list", "max_items": 2},
        "only":     {"nesting_mode": "set", "max_items": 1},
        "group":    {"nesting_mode": "group"},
        "labelled": {"nesting_mode": "map"}}}}}},
  "example.test/hashicorp/aws": {"resource_schemas": {
    "aws_cloudfront_distribution": {"block": {"block_types": {"origin": {"nesting_mode": "list"}}}},
    "aws_s3_bucket_lifecycle_configuration": {"block": {"block_types": {"rule": {"nesting_mode": "list",
      "block": {"block_types": {"filter": {"nesting_mode": "list"}}}}}}}}}}}`

func TestSchemaFiles(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(dump)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{dump, "\uFEFF" + strings.ReplaceAll(dump, "\n", "\r\n"), utf16} {
		checkLookups(t, []string{writeFile(t, text)}, nil, map[string]ranking{
			"provider.acme.login":                {nesting: List},
			"ephemeral.acme_token.scope":         {nesting: Set},
			"action.acme_run.config.step":        {nesting: List},
			"acme_thing.route":                   {nesting: List},
			"acme_thing.route.hop":               {nesting: Set},
			"acme_thing.status":                  {nesting: Absent},
			"acme_thing.names":                   {nesting: List},
			"acme_thing.nested":                  {nesting: List},
			"acme_thing.pair":                    {nesting: List},
			"acme_thing.only":                    {nesting: One},
			"acme_thing.group":                   {nesting: One},
			"acme_thing.labelled":                {nesting: Map},
			"azurerm_iothub.route":               {nesting: List},
			"aws_cloudfront_distribution.origin": {nesting: List},

			"aws_s3_bucket_lifecycle_configuration.rule.filter": {nesting: One},
		})
	}
	later := writeFile(t, strings.Replace(dump, `"max_items": 2`, `"max_items": 1`, 1))
	checkLookups(t, []string{writeFile(t, dump), later}, nil, map[string]ranking{"acme_thing.pair": {nesting: One}})
}

func TestBadSchemaFilesAreNamed(t *testing.T) {
	for _, file := range []string{
		filepath.Join(t.TempDir(), "missing.json"),
		writeFile(t, ""),
		writeFile(t, "null"),
		writeFile(t, dump[:200]),
		writeFile(t, `{"format_version": "1.2", "resource_changes": []}`),
		writeFile(t, strings.Replace(dump, `"max_items": 2`, `"max_items": "two"`, 1)),
	} {
		if _, err := Load([]string{file}, nil); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("%s: got error %v", file, err)
		}
	}
}

func TestRows(t *testing.T) {
	checkLookups(t, nil, []Row{
		{"google_compute_instance.**", Harmless, "configured"},
		{"google_*.**.alias_*", Disruptive, "configured"},
		{"acme_thing.*", Significant, "configured"},
	}, map[string]ranking{
		"google_compute_instance.network_interface":                {List, Harmless},
		"google_compute_instance.network_interface.alias_ip_range": {List, Disruptive},
		"google_compute_instance_template.network_interface":       {List, Disruptive},
		"data.acme_thing.rule":                                     {Unknown, Significant},
		"acme_thing.rule.inner":                                    {Unknown, Ordinary},
	})
}

func TestBadPatternsAreNamed(t *testing.T) {
	for _, pattern := range []string{"", "aws_lb", "aws_lb.", "a..b", "a.b[0]", "a/b.c", "a.{b", "a. b", "data.a.b"} {
		_, err := Load(nil, []Row{{Pattern: pattern}})
		if err == nil || !strings.Contains(err.Error(), `"`+pattern+`"`) {
			t.Errorf("%q: got error %v", pattern, err)
		}
	}
}

var braces = regexp.MustCompile(`^(.*?)\{(.*?)\}(.*)$`)

// alternatives expands the braces of a pattern.
func alternatives(pattern string) []string {
	parts := braces.FindStringSubmatch(pattern)
	if parts == nil {
		return []string{pattern}
	}
	var all []string
	for choice := range strings.SplitSeq(parts[2], ",") {
		all = append(all, alternatives(parts[1]+choice+parts[3])...)
	}
	return all
}

// embeddedList is a list in the embedded table.
type embeddedList struct {
	Target
	*index.Field
}

// embeddedLists returns the lists of every version, down to a depth that spares the repeats of WAF.
func embeddedLists() (lists []embeddedList) {
	const maxDepth = 7
	var walk func(holder Target, body index.Body)
	walk = func(holder Target, body index.Body) {
		for name, f := range body {
			inner := holder
			inner.Path = append(slices.Clip(holder.Path), name)
			if f.Mode == index.List {
				lists = append(lists, embeddedList{inner, f})
			}
			if len(inner.Path) < maxDepth {
				walk(inner, f.Body)
			}
		}
	}
	for key, body := range embedded.Bodies() {
		key, _, _ = strings.Cut(key, "/")
		walk(target(key), body)
	}
	return lists
}

func TestCuratedRowsMatchLists(t *testing.T) {
	var ofObjects, ofValues []string
	for _, list := range embeddedLists() {
		if list.Form == index.Values {
			ofValues = append(ofValues, matchName(list.Target))
		} else {
			ofObjects = append(ofObjects, matchName(list.Target))
		}
	}
	check := func(pattern string, names []string) {
		for _, pattern := range alternatives(pattern) {
			if err := checkPattern(pattern); err != nil {
				t.Error(err)
			}
			if !slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) }) {
				t.Errorf("%s matches no list of its kind", pattern)
			}
		}
	}
	for _, row := range curatedWeights {
		check(row.Pattern, ofObjects)
	}
	for _, row := range curatedValues {
		check(row.Pattern, ofValues)
	}
	for _, pattern := range slices.Concat(curatedSingles, curatedSorted) {
		check(pattern, slices.Concat(ofObjects, ofValues))
	}
	for _, e := range exceptions {
		check(e.pattern, ofObjects)
	}
}

func TestListsOfOneItem(t *testing.T) {
	checkLookups(t, nil, nil, map[string]ranking{
		"azurerm_api_management.policy":                                      {Limited, Ordinary},
		"azurerm_container_app_job.template.container.liveness_probe":        {Limited, Ordinary},
		"azurerm_container_app_job.template.container.liveness_probe.header": {List, Harmless},
		"google_compute_instance_template.network_interface.access_config":   {Limited, Ordinary},
		"oci_budget_budget.targets":                                          {Limited, Ordinary},
	})
}

func TestNoCuratedRowLowersAMeasuredGrade(t *testing.T) {
	table, overruled := load(t), 0
	for _, list := range embeddedLists() {
		effect := effects[list.Effect]
		if !effect.Disrupts() {
			continue
		}
		got := table.Lookup(list.Target)
		if got.Nesting == List && got.Effect != effect || got.Weight == Harmless {
			t.Errorf("%s: got %+v", matchName(list.Target), got)
		}
		if row, _ := firstMatch(curatedWeights, matchName(list.Target)); row.Weight == Harmless {
			overruled++
		}
	}
	if overruled == 0 {
		t.Error("no harmless row meets a replacement, so the test shows nothing")
	}
}

func TestMostListBlocksAreMeasured(t *testing.T) {
	for _, provider := range []string{"aws", "azurerm", "google"} {
		_, stamp, _ := strings.Cut(string(embedded), "\n# "+provider+" ")
		var version string
		var answered, all int
		_, err := fmt.Sscanf(stamp, "%s measured %d of %d", &version, &answered, &all)
		if err != nil || answered*10 < all*9 {
			t.Errorf("%s: %d of %d, %v", provider, answered, all, err)
		}
	}
}

func TestTableStaysSmall(t *testing.T) {
	const budget = 2_000_000 // of each binary
	if len(embedded) > budget {
		t.Errorf("the table has %d bytes", len(embedded))
	}
}

func BenchmarkLoadAndLookup(b *testing.B) {
	deep := target("aws_wafv2_web_acl.rule.statement.and_statement.statement")
	for b.Loop() {
		if table, err := Load(nil, nil); err != nil || table.Lookup(deep).Nesting != List {
			b.Fatal("lookup failed", err)
		}
	}
}
