variable "columns" {
  type = list(object({ name = string, type = string }))
  default = [
    { name = "ride_id", type = "bigint" },
    { name = "started_at", type = "timestamp" },
    { name = "fare", type = "double" },
  ]
}

resource "aws_glue_catalog_table" "rides" {
  name          = "rides"
  database_name = "transit"

  storage_descriptor {
    dynamic "columns" {
      for_each = { for c in var.columns : c.name => c }
      content {
        name = columns.key
        type = columns.value.type
      }
    }
  }
}
