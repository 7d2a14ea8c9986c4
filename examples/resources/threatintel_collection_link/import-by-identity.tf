import {
  to = threatintel_collection_link.related
  identity = {
    collection_id        = "11111111111111111111111111111aaa"
    linked_collection_id = "22222222222222222222222222222bbb"
  }
}
