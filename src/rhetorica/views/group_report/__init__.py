"""The report of a comparison of groups. `page` puts it together from the other modules."""
