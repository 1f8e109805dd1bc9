rules = [
  { name = "http", ports = [80, 8080, 8080] },     # public
  { name = "ftp", ports = [21], enabled = false }, # retired
  { name = "ssh", ports = [22, 2222] },            # admins
]
