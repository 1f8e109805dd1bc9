variable "zones" {
  type = list(string)
}

variable "fallbacks" {
  default = ["x", "y"]
}

resource "terraform_data" "this" {
  input = concat(var.zones, var.fallbacks)
}

output "zones" {
  value = terraform_data.this.input
}
