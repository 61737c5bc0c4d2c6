"""The files of the DISRPT shared tasks. Each holds several documents and no constituents."""
