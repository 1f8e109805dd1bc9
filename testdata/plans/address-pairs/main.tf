terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

provider "google" {
  add_terraform_attribution_label = false
}

import {
  for_each = [0, 1]
  to       = google_compute_address.service[each.value]
  id       = "projects/demo/regions/us-central1/addresses/service-${each.value}"
}

import {
  for_each = [0, 1]
  to       = google_compute_address.backup[each.value]
  id       = "projects/demo/regions/us-central1/addresses/backup-${each.value}"
}

import {
  for_each = [0, 1]
  to       = google_compute_instance.vm[each.value]
  id       = "projects/demo/zones/us-central1-a/instances/vm-${each.value}"
}

resource "google_compute_address" "service" {
  count        = 2
  name         = "service-${count.index}"
  region       = "us-central1"
  address_type = "INTERNAL"
}

resource "google_compute_address" "backup" {
  count        = 2
  name         = "backup-${count.index}"
  region       = "us-central1"
  address_type = "INTERNAL"
}

resource "google_compute_instance" "vm" {
  count        = 2
  name         = "vm-${count.index}"
  machine_type = "e2-small"
  zone         = "us-central1-a"

  boot_disk {
    source = "projects/demo/zones/us-central1-a/disks/boot"
  }

  network_interface {
    subnetwork = "projects/demo/regions/us-central1/subnetworks/sub"

    # Clients connect here.
    alias_ip_range {
      ip_cidr_range = "${google_compute_address.service[count.index].address}/32"
    }

    # Only for backups.
    alias_ip_range {
      ip_cidr_range = "${element(google_compute_address.backup[*].address, count.index)}/32"
    }
  }
}
