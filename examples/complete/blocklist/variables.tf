variable "categories" {
  description = "The feeds to block. The first run costs a record for every row in them."
  type        = list(string)
  default     = ["Botnet Command and Control Server", "Malware"]
}

variable "min_score" {
  description = "The score, from 1 to 10, at which an address is blocked."
  type        = number
  default     = 7
}

variable "never_block" {
  description = "Our own and our partners' addresses and blocks."
  type        = list(string)
  default     = []
}

variable "min_entries" {
  description = "The fewest blocks that are believable. Set it to about half the usual number, so that a faulty feed cannot empty the firewall."
  type        = number
  default     = 1
}

variable "max_entries" {
  description = "The most blocks that the firewall holds in one address set."
  type        = number
  default     = 10000
}

variable "allow_truncation" {
  description = "Whether a list that does not fit is cut to its highest scores. If not, the run fails and the firewall keeps its last list."
  type        = bool
  default     = true
}
