"""A reader for each format of file, and the conversion of Word and HTML to Markdown."""
