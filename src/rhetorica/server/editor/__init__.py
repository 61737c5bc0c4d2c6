"""What the editor's page asks of the server, and the models that help to answer."""
