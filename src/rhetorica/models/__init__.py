"""What a model stores, the settings that it is trained with, and the registry of architectures."""
