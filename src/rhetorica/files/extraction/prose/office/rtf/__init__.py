"""Rich Text Format, which spells a Word document in another way."""
