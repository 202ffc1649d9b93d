"""A text in another language: translating it, and comparing it with its original."""
