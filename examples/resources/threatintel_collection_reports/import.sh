# Adopts no keys: the next apply sends those that the collection does not show.
terraform import threatintel_collection_reports.campaign 11111111111111111111111111111aaa
