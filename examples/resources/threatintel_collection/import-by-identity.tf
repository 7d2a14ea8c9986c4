import {
  to       = threatintel_collection.invoice_fraud
  identity = { id = "11111111111111111111111111111aaa" }
}
