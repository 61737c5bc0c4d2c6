"""What every torch network needs."""
