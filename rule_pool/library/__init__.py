"""The user's source documents: what they say about themselves, their index, and searching them."""
