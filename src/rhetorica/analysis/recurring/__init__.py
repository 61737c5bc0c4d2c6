"""Matter that recurs across texts, such as a prompt, and so is none of their writers' prose."""
