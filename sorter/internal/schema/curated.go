package schema

// curatedWeights ranks the blocks and the lists of objects whose order matters more, or less, than a
// provider can tell. The first row that matches wins.
var curatedWeights = []Row{
	{"google_compute_{instance,instance_from_template}.network_interface", Disruptive, nicSlots},
	{"google_compute_{instance,instance_from_template}.{attached_disk,scratch_disk}", Disruptive, diskSlots},
	{"google_compute_{,region_}instance_template.{disk,network_interface}", Disruptive, fixedOnceMade},
	{"google_container_cluster.node_pool", Disruptive, fixedOnceMade},
	{"google_container_{cluster,node_pool}.**.additional_{node,pod}_network_configs", Disruptive, fixedOnceMade},
	{"google_secret_manager_secret.replication.user_managed.replicas", Disruptive,
		"a secret that is made anew loses its versions"},
	{"aws_launch_template.{block_device_mappings,network_interfaces}", Disruptive,
		"a changed template can roll the instances"},
	{"azurerm_network_interface.ip_configuration", Disruptive, primaryFirst},
	{"azurerm_*virtual_machine_scale_set.network_interface", Disruptive, nicSlots},
	{"azurerm_*virtual_machine_scale_set.network_interface.ip_configuration", Disruptive, addressSlots},
	{"azurerm_*virtual_machine_scale_set.data_disk", Disruptive, diskSlots},
	{"azurerm_virtual_machine.storage_data_disk", Disruptive, diskSlots},
	{"azurerm_{lb,application_gateway}.frontend_ip_configuration", Disruptive, addressSlots},
	{"azurerm_{firewall,virtual_network_gateway}.ip_configuration", Disruptive, addressSlots},
	{"azurerm_private_endpoint.ip_configuration", Disruptive, fixedOnceMade},
	{"azurerm_private_link_service.nat_ip_configuration", Disruptive, addressSlots},
	{"azurerm_container_group.{container,init_container}", Disruptive, fixedOnceMade},
	{"openstack_compute_instance_v2.{network,block_device}", Disruptive, fixedOnceMade},
	{"vsphere_virtual_machine.{network_interface,clone.customize.network_interface}", Disruptive, nicSlots},
	{"vsphere_virtual_machine.disk", Disruptive, "a clone matches its disks to those of its template by position"},

	{"aws_cloudfront_distribution.ordered_cache_behavior", Significant, "the first matching behaviour wins"},
	{"aws_cloudfront_distribution.origin_group.member", Significant, "the first member is the primary origin"},
	{"aws_ecs_service.ordered_placement_strategy", Significant, "strategies apply in sequence"},
	{"aws_autoscaling_group.mixed_instances_policy.launch_template.override", Significant,
		"a prioritized strategy prefers earlier instance types"},
	{"aws_glue_catalog_table.partition_keys", Significant, "a partition's values are matched to the keys by position"},
	{"aws_glue_catalog_table.storage_descriptor.columns", Significant,
		"SELECT * follows it, and CSV columns are read by position"},
	{"aws_glue_catalog_table.storage_descriptor.sort_columns", Significant, "rows are sorted by the earlier column first"},
	{"aws_s3tables_table.metadata.iceberg.schema.field", Significant, "SELECT * follows it"},
	{"aws_keyspaces_table.schema_definition.{partition_key,clustering_key}", Significant, indexOrder},
	{"aws_networkfirewall_rule_group.rule_group.rules_source.stateful_rule", Significant,
		"under strict order the first matching rule wins"},
	{"aws_s3_bucket_website_configuration.routing_rule", Significant, firstRule},
	{"aws_amplify_app.custom_rule", Significant, firstRule},
	{"aws_codepipeline.stage", Significant, stageOrder},
	{"aws_emr_cluster.{step,bootstrap_action}", Significant, stepOrder},
	{"aws_imagebuilder_{image,container}_recipe.component", Significant, "components run in sequence"},
	// The rules of any other collection share its one action, so any match gives the same verdict.
	{"azurerm_firewall_policy_rule_collection_group.nat_rule_collection.rule", Significant, firstRule},
	{"azurerm_firewall_nat_rule_collection.rule", Significant, firstRule},
	{"azurerm_application_gateway.url_path_map.path_rule", Significant, firstRule},
	{"azurerm_cosmosdb_sql_container.indexing_policy.composite_index.index", Significant, indexOrder},
	{"azurerm_cosmosdb_gremlin_graph.index_policy.composite_index.index", Significant, indexOrder},
	{"cloudflare_ruleset.rules", Significant, "rules are evaluated in sequence"},
	{"cloudflare_{,zero_trust_}tunnel_*config.config.ingress*", Significant, firstRule},
	{"cloudinit_config.part", Significant, "parts are merged and run in sequence"},
	{"google_compute_{,region_}url_map.path_matcher.route_rules", Significant,
		"rules must be listed by rising priority, and the first match wins"},
	{"google_clouddeploy_delivery_pipeline.serial_pipeline.stages", Significant, stageOrder},
	{"google_clouddeploy_delivery_pipeline.**.phase_configs", Significant, "phases run in sequence"},
	{"google_cloudbuild_trigger.build.step", Significant, stepOrder},
	{"google_dataproc_cluster.cluster_config.initialization_action", Significant, stepOrder},
	{"google_bigquery_routine.arguments", Significant, "arguments are passed by position"},
	{"google_firestore_index.fields", Significant, indexOrder},
	{"google_container_{cluster,node_pool}.**.registry_hosts.hosts", Significant, "mirrors are tried in sequence"},
	{"datadog_logs_custom_pipeline.processor", Significant, "processors run in sequence"},
	{"datadog_synthetics_test.{api_step,browser_step}", Significant, stepOrder},
	{"pagerduty_escalation_policy.rule", Significant, "incidents escalate from each rule to the next"},
	{"kubernetes_*.**.init_container", Significant, "init containers run in sequence"},

	{"aws_iam_policy_document.statement", Harmless, "statements apply whatever their order"},
	{"google_iam_deny_policy.rules", Harmless, "rules apply whatever their order"},
	{"*.**.tag*", Harmless, "tags apply whatever their order"},
	{"google_compute_*.**.{src,target}_secure_tag*", Harmless, "tags apply whatever their order"},
	// Plain names and values only. Lists of actions on headers, as in Front Door, apply in sequence.
	{"*.**.{http_header,http_headers,custom_header,custom_headers}", Harmless, plainHeaders},
	{"aws_{cloudwatch_event_connection,iot_topic_rule,pinpoint_email_template}.**.header", Harmless, plainHeaders},
	{"aws_wafv2_*.**.{insert,response}_header", Harmless, plainHeaders},
	{"azurerm_{api_management_api_operation,application_insights_*,container_app*}.**.header", Harmless, plainHeaders},
	{"google_*.**.{request,response}_header*_to_{add*,remove}", Harmless, plainHeaders},
	{"google_*.**.{bypass_cache_on_request_headers,header_overrides,hosts.header,test.headers}", Harmless,
		plainHeaders},
	{"oci_apm_synthetics_monitor.**.{auth,request}_headers", Harmless, plainHeaders},
}

const (
	nicSlots      = "interfaces are attached by position, so moving one can rewire or replace the machine"
	diskSlots     = "disks are matched by position, so moving one can detach or replace it"
	addressSlots  = "configurations are matched by position, so moving one can reassign an address that it does not set itself"
	primaryFirst  = "the first configuration has to be the primary one, and addresses can move with their position"
	fixedOnceMade = "the resource cannot change them once it is made"
	plainHeaders  = "headers of different names apply whatever their order"
	indexOrder    = "the order of the fields defines the index"
	firstRule     = "the first matching rule wins"
	stageOrder    = "stages run in sequence"
	stepOrder     = "steps run in sequence"
)

// curatedSorted are the lists that a provider reads back sorted, so that any other order never plans clean.
var curatedSorted = []string{
	"azurerm_container_registry.georeplications", // by location
}

// exceptions are the settings under which a curated row does not hold.
var exceptions = []struct {
	pattern  string
	argument []string
	value    string
}{
	{
		"aws_networkfirewall_rule_group.rule_group.rules_source.stateful_rule",
		[]string{"rule_group", "stateful_rule_options", "rule_order"}, "DEFAULT_ACTION_ORDER",
	},
}

// curatedRow returns the row that holds for a target. A row never lowers what was measured, in any
// version: nothing is harmless that replaces a resource or makes a new version of it.
func curatedRow(target Target, form Form) (Row, bool) {
	name, rows := matchName(target), curatedWeights
	if form == Values {
		rows = curatedValues
	}
	row, found := firstMatch(rows, name)
	if !found {
		return Row{}, false
	}
	for _, e := range exceptions {
		if target.Argument != nil && matches(e.pattern, name) && target.Argument(e.argument...) == e.value {
			return Row{}, false
		}
	}
	if measured := editionsOf(target).measured(target); measured != nil && effects[measured.Effect].Disrupts() {
		return row, row.Weight != Harmless
	}
	return row, true
}
