package schema

// curatedSingles are the lists that take one item, although neither their schema nor `terraform validate` says so.
var curatedSingles = []string{
	// The provider reads only the first.
	"aws.{default_tags,ignore_tags}",
	"aws_ecr_repository.encryption_configuration",
	"azurerm.features.**",
	"azurerm_automation_account.encryption",
	"azurerm_batch_pool.mount.{azure_file_share,cifs_mount,nfs_mount}",
	"azurerm_container_app{,_job}.template.container.{liveness,readiness,startup}_probe",
	"azurerm_container_app_job.event_trigger_config.scale",
	"azurerm_container_group.{container,init_container}.security",
	"azurerm_data_factory_linked_service_sftp.key_vault_password",
	"azurerm_datadog_monitor_tag_rule.{log,metric}",
	"azurerm_dynatrace_monitor.environment_properties",
	"azurerm_eventgrid_namespace.topic_spaces_configuration",
	"azurerm_hdinsight_*_cluster.disk_encryption", //nolint:misspell // HDInsight is the name of the service.
	"azurerm_linux_function_app{,_slot}.site_config.application_stack.docker",
	"azurerm_maintenance_configuration.install_patches.{linux,windows}",
	"azurerm_monitor_data_collection_rule.data_sources.data_import.event_hub_data_source",
	"azurerm_nginx_deployment.logging_storage_account",
	"azurerm_signalr_service.cors",
	"azurerm_vpn_server_configuration.azure_active_directory_authentication",

	// The provider validates the limit, but only in majors that are not measured.
	"azurerm_api_management.policy",
	"azurerm_container_registry.{retention,trust}_policy",
	"azurerm_{mssql,sql}_{database,server}.extended_auditing_policy",
	"azurerm_synapse_workspace.{aad_admin,sql_aad_admin}",

	// The API takes a single object.
	"azurerm_private_dns_resolver_inbound_endpoint.ip_configurations",
	"google_compute_*.scheduling.local_ssd_recovery_timeout",
	"google_container_cluster.addons_config.ray_operator_config",

	// The API takes a list, of which the provider's manual allows one item.
	"google_alloydb_cluster.maintenance_update_policy.maintenance_windows",
	"google_alloydb_instance.psc_instance_config.psc_interface_configs",
	"google_apigee_api_product.operation_group.operation_configs.operations",
	"google_cloud_run_v2_{job,service,worker_pool}.**.vpc_access.network_interfaces",
	"google_cloud_run_v2_job.template.template.containers.ports",
	"google_cloudfunctions2_function.service_config.direct_vpc_network_interface",
	"google_compute_{,region_}instance*.network_interface.{,ipv6_}access_config",
	"google_compute_service_attachment.domain_names",
	"google_container_{aws,azure}_cluster.networking.{pod,service}_address_cidr_blocks",
	"google_edgecontainer_cluster.networking.{cluster,services}_ipv{4,6}_cidr_blocks",
	"google_eventarc_pipeline.{destinations,mediations}",
	"google_filestore_instance.networks",
	"google_hypercomputecluster_cluster.storage_resources.config.new_filestore.file_shares",
	"google_kms_ekm_connection.service_resolvers",
	"google_{memcache_instance,memorystore_instance,redis_*}.maintenance_policy.weekly_maintenance_window",
	"google_monitoring_uptime_check_config.content_matchers",
	"google_netapp_volume.block_devices",
	"google_network_security_authz_policy.http_rules.from.{,not_}sources",
	"google_network_security_authz_policy.http_rules.to.{,not_}operations",
	"google_network_services_lb_route_extension.extension_chains.extensions",
	"google_privileged_access_manager_entitlement.eligible_users",
	"google_redis_cluster.psc_configs",
	"google_workbench_instance.gce_setup.{accelerator_configs,network_interfaces,service_accounts}",
	"google_workbench_instance.gce_setup.network_interfaces.access_configs",
	"google_workbench_instance.instance_owners",
	"oci_ai_language_job.{input_configuration.document_types,model_metadata_details}",
	"oci_apigateway_gateway.response_cache_details.servers",
	"oci_budget_budget.targets",
	"oci_metering_computation_*.**.group_by_tag",
	"oci_mysql_mysql_db_system.{backup_policy.copy_policies,maintenance.maintenance_disabled_windows}",
}
