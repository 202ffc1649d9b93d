"""The rule pool: the manifest, the Markdown it points into, and which rules apply."""
