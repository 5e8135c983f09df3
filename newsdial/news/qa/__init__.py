"""Question answering: finding the sentence that answers."""
