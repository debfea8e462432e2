"""Users' files: from bytes to cells, the header, and the columns by their meaning."""
