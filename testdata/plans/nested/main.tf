variable "rules" {
  type = list(object({
    name    = string
    ports   = list(number)
    enabled = optional(bool, true)
    tags    = optional(list(string), ["web", "edge"])
  }))

  validation {
    condition     = alltrue([for rule in var.rules : can(md5(rule.name))])
    error_message = "One of ${join(", ", var.rules[*].name)} is not valid."
  }
}

locals {
  zones = {
    dev  = ["a", "b"]
    prod = ["a", "b", "c"]
  }
  teams = [
    { name = "ops", members = ["ann", "bo"] },
    { name = "web", members = ["cy", "di", "ed"] },
  ]
}

resource "terraform_data" "rules" {
  input = [for rule in var.rules : { name = upper(rule.name), ports = rule.ports, tags = rule.tags } if rule.enabled]
}

resource "terraform_data" "switch" {
  for_each = { for rule in var.rules : rule.name => rule }
  input    = each.value.enabled
}

resource "terraform_data" "members" {
  triggers_replace = flatten([for team in local.teams : [for member in team.members : "${team.name}/${member}"]])
}

module "zone" {
  source   = "./zone"
  for_each = local.zones
  zones    = each.value
}

output "zones" {
  value = module.zone
}
