data "threatintel_collection_attachment" "notes" {
  collection_id = "66666666666666666666666666666fff"
  attachment_id = "88888888888888888888888888888def"
  download      = true
}

output "notes" {
  value = base64decode(data.threatintel_collection_attachment.notes.content_base64)
}
