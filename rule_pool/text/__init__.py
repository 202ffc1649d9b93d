"""Reading prose, whatever file it came from: folding, offsets, sentences, language and quantities."""
