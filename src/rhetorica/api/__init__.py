"""A module for each function that matches a command, named as that function or command."""
