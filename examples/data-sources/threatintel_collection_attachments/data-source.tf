data "threatintel_collection_attachments" "botnet" {
  collection_id = "66666666666666666666666666666fff"
}

output "file_names" {
  value = compact(data.threatintel_collection_attachments.botnet.attachments[*].alias_file_name)
}
