resource "threatintel_collection" "invoice_fraud" {
  title = "Invoice fraud campaign"
  wiki  = "Infrastructure behind the fake invoices. Managed in Git."
}
