"""What commands print or write, for people and for other programs."""
