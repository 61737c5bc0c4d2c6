"""PDFs, which hold placed characters and no paragraphs. `file` lists the steps that find them."""
