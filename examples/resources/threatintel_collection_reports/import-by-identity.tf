import {
  to       = threatintel_collection_reports.campaign
  identity = { collection_id = "11111111111111111111111111111aaa" }
}
