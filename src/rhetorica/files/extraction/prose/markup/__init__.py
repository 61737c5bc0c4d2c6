"""What the readers of XML and HTML share."""
