variable "categories" {
  description = "The feeds to block. The first run costs a record for every row in them."
  type        = list(string)
  default     = ["Botnet Command and Control Server", "Malware"]
}

variable "feeds" {
  description = "The URL feeds for the DNS filter, such as [\"c2server\", \"mw\"]. Every run costs a record for every row in them."
  type        = list(string)
  default     = []
}

variable "min_score" {
  description = "The score, from 1 to 10, at which an address is blocked."
  type        = number
  default     = 7
}

variable "never_block" {
  description = "Our own and our partners' addresses, blocks and domains."
  type        = list(string)
  default     = []
}

variable "min_entries" {
  description = "The fewest blocks that are believable. Set it to about half the usual number."
  type        = number
  default     = 1
}

variable "max_shrink_percent" {
  description = "The most that a category or feed may shrink from one run to the next, if not half. Run once with 100 to accept any size."
  type        = number
  default     = null
}

variable "max_ipv4_addresses" {
  description = "The most IPv4 addresses that are believable. Set it to about twice the usual number."
  type        = number
  default     = 5000000
}

variable "shards" {
  description = "The number of files for each list. Changing it moves most entries."
  type        = number
  default     = 12
}

variable "max_entries" {
  description = "The most blocks of each address family that the firewall holds."
  type        = number
  default     = 10000
}

variable "allow_truncation" {
  description = "Whether a list that does not fit is cut to its highest scores. If not, the run fails and the firewall keeps its last list."
  type        = bool
  default     = true
}
