"""What a model's folder holds, and the settings that it is trained with."""
