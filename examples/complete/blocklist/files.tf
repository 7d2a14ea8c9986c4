locals {
  edge = data.threatintel_ip_blocklist.edge

  # One nftables set for each shard.
  sets = merge(
    { for i, blocks in local.edge.ipv4_shards : "ipv4_${i}" => { type = "ipv4_addr", match = "ip", blocks = blocks } },
    { for i, blocks in local.edge.ipv6_shards : "ipv6_${i}" => { type = "ipv6_addr", match = "ip6", blocks = blocks } },
  )

  domain_shards = concat([], data.threatintel_domain_blocklist.resolver[*].domain_shards...)

  files = merge(
    { "nftables/rules.nft" = templatefile("${path.module}/rules.nft.tftpl", { sets = local.sets }) },
    { for name, set in local.sets : "nftables/${name}.nft" => templatefile("${path.module}/set.nft.tftpl", { name = name, set = set }) },
    { for i, domains in local.domain_shards : "dnsmasq/domains_${i}.conf" => join("", formatlist("address=/%s/\n", domains)) },
  )

  # A file reaches the shell in environment variables, and Linux allows 128 kB in each.
  parts = {
    for name, text in local.files : name => { for at in range(0, length(text), 100000) : format("PART_%07d", at) => substr(text, at, 100000) }
  }
}

# A file is written only when its content changes, and is replaced in one step.
resource "terraform_data" "file" {
  for_each         = local.files
  triggers_replace = sha256(each.value)

  provisioner "local-exec" {
    command     = <<-SHELL
      mkdir -p "$(dirname "$FILE")" &&
        printf %s "${join("", formatlist("$%s", keys(local.parts[each.key])))}" > "$FILE.draft" && mv "$FILE.draft" "$FILE"
    SHELL
    environment = merge({ FILE = "${path.root}/out/${each.key}" }, local.parts[each.key])
  }
}
